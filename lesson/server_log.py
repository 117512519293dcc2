"""Reading the speculation metrics out of an engine's log, a piece at a time.

The metrics are ASCII, so dropping the zero bytes reads UTF-8, -16 and -32 alike, even mixed.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from sim import limits
from sim.documents import Format
from sim.errors import DraftlabError

Engine = Literal["vllm", "sglang", "llama.cpp"]
MAX_BYTES = 128_000_000
EXAMPLE = (
    "SpecDecoding metrics: Mean acceptance length: 3.69, Accepted: 2689 tokens, "
    "Drafted: 5000 tokens, Per-position acceptance rate: 0.800, 0.640, 0.512, 0.410, 0.327, "
    "Avg Draft acceptance rate: 53.8%"
)
_LONGEST_RECORD = 2500  # bytes; it may be wrapped over several lines
_ROUNDING = 0.00501  # lengths and SGLang's rates have two decimals
_CUT_SHORT = 1.04  # a text's last round drafts less, which lowers the mean draft a little
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")

# Colours, raw or as JSON, a shell, syslog or a pager spells them.
_COLOUR = re.compile(rb"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033|#033|\^\[)\[[0-9;?]{0,40}[A-Za-z]")
_TO_SPACES = bytes.maketrans(b"\xc2\xa0\t\r\n", b"     ")
_START = re.compile(rb"SpecDecoding +metrics|accept +len *:|draft +acceptance(?: +rate)? *=")
_NUMBER, _COUNT = rb"(\d{1,4}\.\d{1,9})", rb"(\d{1,15})"
_LENGTH = re.compile(rb"ean +(?:acceptance +length|len) *[:=] *(\d{1,4}\.\d\d)")
_POSITIONS = re.compile(rb"position(?: +acceptance +rate)? *[:=] *\(?((?:[01]\.\d{1,9}[, ]*)+)")
_ACCEPTED, _DRAFTED, _VERIFIED = (
    re.compile(name + rb": *" + _COUNT + rb" +tokens")
    for name in (b"Accepted", b"Drafted", b"Verified")
)
_GENERATED = re.compile(rb"\( *" + _COUNT + rb" +accepted */ *" + _COUNT + rb" +generated")
_LENGTH_AND_RATE = re.compile(rb" *" + _NUMBER + rb"(?:, *accept +rate *: *(\d\.\d\d))?")


@dataclass
class Summary:
    """The lines of one engine at one setting, added up."""

    engine: Engine
    lines: int = 0
    other_lines: int = 0  # of another engine or window, earlier in the log
    accepted: int = 0
    drafted: int = 0
    unverified: int = 0
    rounds: float = 0.0  # behind the lines that give a length
    drafted_in_unknown_rounds: int = 0
    length_sum: float = 0.0  # SGLang gives no counts
    rate_sum: float = 0.0
    rates: int = 0
    positions: int = 0
    windows: tuple[int, ...] | None = None  # the fixed windows that fit every line; None: any

    @property
    def window(self) -> int | None:
        fitting = self.windows or ()
        return self.positions or (fitting[0] if len(fitting) == 1 else None)

    def fits(self, window: int) -> bool:
        return not self.unverified and (self.windows is None or window in self.windows)

    @property
    def logged_rate(self) -> float | None:
        if self.drafted:
            return self.accepted / self.drafted
        return self.rate_sum / self.rates if self.rates else None

    def tokens_per_pass(self, window: int) -> float:
        if not self.drafted:
            return self.length_sum / max(self.lines, 1)
        return 1 + self.accepted / (self.rounds + self.drafted_in_unknown_rounds / window)

    def narrow(self, *spans: tuple[float, float]) -> None:
        """Keep the windows that lie in one of these spans."""
        known = self.windows
        if known is None:
            known = tuple(range(1, int(limits.LOGGED_WINDOW.high) + 1))
        self.windows = tuple(w for w in known if any(low <= w <= high for low, high in spans))


def _check(summary: Summary) -> None:
    numbers = (value for value in vars(summary).values() if isinstance(value, int | float))
    if min(numbers) < 0 or summary.accepted > summary.drafted or summary.tokens_per_pass(1) < 1:
        raise ValueError("counts")


SUMMARY_FORMAT = Format("draftlab-log-summary", 1, Summary, 1_000_000, _check)


@dataclass
class LogReader:
    _size: int = 0
    _tail: bytes = b""
    _summaries: dict[tuple[Engine, int], Summary] = field(default_factory=dict)
    _latest: Summary | None = None

    def feed(self, piece: bytes) -> None:
        if not self._size and piece.startswith(_ARCHIVES):
            raise DraftlabError("log_compressed")
        self._size += len(piece)
        check_size(self._size)
        text = _COLOUR.sub(b"", self._tail + piece.translate(_TO_SPACES, b"\0"))
        complete = max(len(text) - _LONGEST_RECORD, 0)
        self._read(text, complete)
        self._tail = text[complete:]

    def finish(self) -> Summary:
        """Of the last setting in the log: a restart with another window cannot be added to it."""
        self._read(self._tail, len(self._tail))
        if self._latest is None:
            raise DraftlabError("log_without_metrics")
        in_all = sum(summary.lines for summary in self._summaries.values())
        self._latest.other_lines = in_all - self._latest.lines
        return self._latest

    def _read(self, text: bytes, complete: int) -> None:
        for start, record in _records(text, complete):
            if start.startswith(b"accept"):
                self._add_length(record)
            elif start.startswith(b"draft"):
                if counts := _GENERATED.search(record, 0, 80):
                    self._add_counts("llama.cpp", int(counts[1]), int(counts[2]), record)
            elif (accepted := _ACCEPTED.search(record)) and (drafted := _DRAFTED.search(record)):
                self._add_counts("vllm", int(accepted[1]), int(drafted[1]), record)

    def _add_counts(self, engine: Engine, accepted: int, drafted: int, record: bytes) -> None:
        if accepted > drafted or not drafted:
            return
        length = float(found[1]) if (found := _LENGTH.search(record)) else None
        positions = _positions(record, length)
        summary = self._line_of(engine, positions)
        summary.accepted += accepted
        summary.drafted += drafted
        if verified := _VERIFIED.search(record):
            summary.unverified += max(drafted - int(verified[1]), 0)
        if length is None or length <= 1 or not accepted:
            summary.drafted_in_unknown_rounds += drafted
            return
        # Drafted per round is drafted / accepted times accepted per round.
        low, high = ((length - 1 + error) * drafted / accepted for error in (-_ROUNDING, _ROUNDING))
        summary.narrow((low, high * _CUT_SHORT))
        whole = positions or math.ceil(low)
        is_exact = low <= whole <= high and (positions or high < whole + 1)
        summary.rounds += drafted / whole if is_exact else accepted / (length - 1)

    def _add_length(self, record: bytes) -> None:
        found = _LENGTH_AND_RATE.match(record)
        if not found or (length := float(found[1])) < 1:  # an idle server logs a length of 0
            return
        summary = self._line_of("sglang", 0)
        summary.length_sum += length
        if found[2]:
            rate = float(found[2])
            summary.rate_sum += rate
            summary.rates += 1
            # The rate was length / (window + 1) up to 0.5.10, and is (length - 1) / window since.
            most, least = rate + _ROUNDING, max(rate - _ROUNDING, 1e-9)
            shortest, longest = length - _ROUNDING, length + _ROUNDING
            old = (shortest / most - 1, longest / least - 1)
            summary.narrow(old, ((shortest - 1) / most, (longest - 1) / least))

    def _line_of(self, engine: Engine, positions: int) -> Summary:
        latest = self._latest
        if latest is None or latest.engine != engine or positions not in (0, latest.positions):
            fresh = Summary(engine, positions=positions)
            self._latest = latest = self._summaries.setdefault((engine, positions), fresh)
        latest.lines += 1
        return latest


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise DraftlabError("file_too_large", limit=MAX_BYTES // 1_000_000)


def _records(text: bytes, complete: int) -> Iterator[tuple[bytes, bytes]]:
    """Each start that lies before `complete`, and what follows it up to the next."""
    found = _START.search(text)
    while found and found.start() < complete:
        following = _START.search(text, found.end())
        end = min(found.start() + _LONGEST_RECORD, following.start() if following else len(text))
        yield found[0], text[found.end() : end]
        found = following


def _positions(record: bytes, length: float | None) -> int:
    """How many per-position rates there are, or 0 if they do not add up, as in a line cut short."""
    found = _POSITIONS.search(record)
    rates = [float(rate) for rate in re.findall(rb"[01]\.\d+", found[1])] if found else []
    whole = length is None or abs(1 + sum(rates) - length) <= _ROUNDING + 0.0005 * len(rates)
    return len(rates) if whole and len(rates) in limits.LOGGED_WINDOW else 0
