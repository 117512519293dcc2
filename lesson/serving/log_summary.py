"""A log's lines, added up for as long as they come from one setting of the server."""

import math
from dataclasses import dataclass, fields
from typing import Literal

from sim import limits
from sim.records.documents import Format

EngineName = Literal["vllm", "sglang", "llama.cpp", "lmstudio", "tensorrt-llm"]
Windows = tuple[int, ...] | None  # the fixed windows that fit; None: any
_LINES_FOR_A_RESTART = 3  # fewer that agree on another window may be chance
_FULL_ENOUGH = 0.98  # a text's last round drafts less, which lowers the mean draft a little


@dataclass
class Summary:
    engine: EngineName
    positions: int = 0  # the window, where the log states it
    windows: Windows = None
    tree: bool = False
    block: bool = False  # one pass drafts the whole window
    sparse: bool | None = None  # whether many passes have no draft; None if unknown
    seconds: float = 0.0  # that each throughput covers
    # From here on, sums.
    lines: int = 0
    other_lines: int = 0  # of another model or setting
    accepted: float = 0
    drafted: float = 0
    unverified: float = 0
    emitted: float = 0
    rounds: float = 0.0  # passes with a draft, behind the lines that tell them
    drafted_in_unknown_rounds: float = 0
    tokens: float = 0  # of all passes, where the log counts them
    throughput: float = 0  # or gives them per second
    accepted_of_tokens: float = 0  # among those
    length_sum: float = 0.0  # SGLang gives no counts, so its means are weighted by its requests
    length_weight: float = 0.0
    rate_sum: float = 0.0
    rate_weight: float = 0.0
    users_sum: float = 0.0
    lines_with_users: int = 0

    @property
    def window(self) -> int | None:
        fitting = self.windows or ()
        return self.positions or (fitting[0] if len(fitting) == 1 else None)

    @property
    def logged_rate(self) -> float | None:
        if self.rate_weight:
            return self.rate_sum / self.rate_weight
        return self.accepted / self.drafted if self.drafted else None

    @property
    def users(self) -> float | None:
        return self.users_sum / self.lines_with_users if self.lines_with_users else None

    @property
    def counted_per_pass(self) -> float | None:
        """Every pass adds one token of its own, with a draft or without."""
        tokens = self.tokens + self.throughput * self.seconds
        covered = self.accepted_of_tokens >= self.accepted / 2 and tokens > self.accepted_of_tokens
        return tokens / (tokens - self.accepted_of_tokens) if covered and not self.emitted else None

    def fits(self, window: int) -> bool:
        """Whether the log bears out that nearly every round drafted and verified this many."""
        if self.unverified or self.tree or self.positions not in (0, window):
            return False
        known = self.drafted - self.drafted_in_unknown_rounds
        nearly_full = _FULL_ENOUGH * window * self.rounds < known <= window * self.rounds
        return nearly_full or self.windows is None or window in self.windows

    def rounds_at(self, window: int) -> float:
        return self.rounds + self.drafted_in_unknown_rounds / window

    def tokens_per_round(self, window: int) -> float:
        """Of the passes that had a draft."""
        if not self.drafted:
            return self.length_sum / self.length_weight
        rounds = self.rounds_at(window)
        return max(self.emitted / rounds, 1) if self.emitted else 1 + self.accepted / rounds

    def add(self, other: "Summary") -> None:
        self.windows = _common(self.windows, other.windows)
        ours, theirs = vars(self), vars(other)
        for name in _SUMS:
            ours[name] += theirs[name]


_SUMS = [each.name for each in fields(Summary)][7:]


class Series:
    """One engine's lines in order. A restart with another window sets aside what came before."""

    def __init__(self, engine: EngineName, positions: int) -> None:
        self._earlier, self.recent = Summary(engine, positions), Summary(engine, positions)
        self.window = positions

    def line_fitting(self, windows: Windows) -> Summary:
        """Counts a line, and returns the summary that its figures should be added to."""
        earlier, recent = self._earlier, self.recent
        common = _common(recent.windows, windows)
        if common == () and (windows or recent.windows):
            earlier.add(recent)
            self.recent = recent = Summary(earlier.engine, earlier.positions)
            common = windows
        recent.windows = common
        recent.lines += 1
        settled = recent.lines >= _LINES_FOR_A_RESTART and common and not earlier.positions
        if settled and earlier.windows and not _common(earlier.windows, common):
            self._earlier = Summary(earlier.engine)
        return recent

    def total(self) -> Summary:
        total = Summary(self.recent.engine, self.recent.positions)
        total.add(self._earlier)
        total.add(self.recent)
        return total


def windows_within(*spans: tuple[float, float]) -> tuple[int, ...]:
    longest = limits.LOGGED_WINDOW.high
    whole = (range(max(math.ceil(low), 1), int(min(high, longest)) + 1) for low, high in spans)
    return tuple(sorted(set().union(*whole)))


def _common(ours: Windows, theirs: Windows) -> Windows:
    if ours is None or theirs is None or ours == theirs:
        return theirs if ours is None else ours
    return tuple(window for window in ours if window in theirs)


def _check(summary: Summary) -> None:
    """The browser carries a summary from the route that read the log to the page."""
    possible = (
        min(vars(summary)[name] for name in _SUMS) >= 0
        and summary.lines
        and summary.accepted <= summary.drafted
        and (summary.rounds_at(1) if summary.drafted else summary.length_weight)
        and summary.window in (None, *range(1, int(limits.LOGGED_WINDOW.high) + 1))
    )
    if not possible:
        raise ValueError("counts")


SUMMARY_FORMAT = Format("draftlab-log-summary", 1, Summary, 1_000_000, _check)
