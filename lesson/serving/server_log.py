"""Reading the speculation metrics out of an engine's log, a piece at a time.

The metrics are ASCII, so dropping the zero bytes reads UTF-8, -16 and -32 alike, even mixed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lesson.serving.log_summary import EngineName, Series, Summary, Windows, windows_within
from sim import limits
from sim.errors import DraftlabError

MAX_BYTES = 128_000_000
EXAMPLE = (
    "SpecDecoding metrics: Mean acceptance length: 3.69, Accepted: 2689 tokens, "
    "Drafted: 5000 tokens, Per-position acceptance rate: 0.800, 0.640, 0.512, 0.410, 0.327, "
    "Avg Draft acceptance rate: 53.8%"
)
_LONGEST_RECORD = 2500  # bytes; it may be wrapped over several lines
_ROUNDING = 0.00501  # lengths and SGLang's rates have two decimals
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")

# Colours, raw or as JSON, a shell, syslog or a pager spells them.
_COLOUR = re.compile(rb"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033|#033|\^\[)\[[0-9;?]{0,40}[A-Za-z]")
_TO_SPACES = bytes.maketrans(b"\xc2\xa0\t\r\n", b"     ")
_START = re.compile(rb"SpecDecoding +metrics|accept +len *:|draft +acceptance(?: +rate)? *=")
_NUMBER, _COUNT = rb"(\d{1,4}\.\d{2,9})", rb"(\d{1,9})"
_LENGTH = re.compile(rb"ean +(?:acceptance +length|len) *[:=] *(\d{1,4}\.\d\d)")
_POSITIONS = re.compile(rb"position(?: +acceptance +rate)? *[:=] *\(?((?:[01]\.\d{1,9}[, ]*)+)")
_ACCEPTED, _DRAFTED, _VERIFIED = (
    re.compile(name + rb": *" + _COUNT + rb" +tokens")
    for name in (b"Accepted", b"Drafted", b"Verified")
)
_GENERATED = re.compile(rb"\( *" + _COUNT + rb" +accepted */ *" + _COUNT + rb" +generated")
_LENGTH_AND_RATE = re.compile(rb" *" + _NUMBER + rb"(?:, *accept +rate *: *(\d\.\d\d))?")


@dataclass
class LogReader:
    _size: int = 0
    _tail: bytes = b""
    _series: dict[tuple[EngineName, int], Series] = field(default_factory=dict)
    _latest: tuple[EngineName, int] | None = None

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
        summary = self._series[self._latest].total()
        summary.other_lines = sum(each.lines for each in self._series.values()) - summary.lines
        return summary

    def _read(self, text: bytes, complete: int) -> None:
        for start, record in _records(text, complete):
            if start.startswith(b"accept"):
                self._add_length(record)
            elif start.startswith(b"draft"):
                if counts := _GENERATED.search(record, 0, 80):
                    self._add_counts("llama.cpp", int(counts[1]), int(counts[2]), record)
            elif (accepted := _ACCEPTED.search(record)) and (drafted := _DRAFTED.search(record)):
                self._add_counts("vllm", int(accepted[1]), int(drafted[1]), record)

    def _add_counts(self, engine: EngineName, accepted: int, drafted: int, record: bytes) -> None:
        if accepted > drafted or not drafted:
            return
        length = float(found[1]) if (found := _LENGTH.search(record)) else None
        positions = _positions(record, length)
        if length is None or length <= 1 or not accepted:
            summary = self._line(engine, positions, None)
            summary.drafted_in_unknown_rounds += drafted
        else:
            rounds = accepted / (length - 1)
            # The mean draft lies between these, and only a text's last round may be cut short.
            low, high = (drafted / accepted * (length - 1 + off) for off in (-_ROUNDING, _ROUNDING))
            windows = windows_within((low, high * rounds / max(rounds - 1, 1e-9)))
            positions *= positions >= low  # or the line lost its last few, which were zero
            summary = self._line(engine, positions, windows)
            # A known window gives the rounds exactly, where the length was rounded.
            whole = positions or (len(windows) == 1 and windows[0])
            summary.rounds += drafted / whole if low <= whole <= high else rounds
        summary.accepted += accepted
        summary.drafted += drafted
        if verified := _VERIFIED.search(record):
            summary.unverified += max(drafted - int(verified[1]), 0)

    def _add_length(self, record: bytes) -> None:
        found = _LENGTH_AND_RATE.match(record)
        if not found or (length := float(found[1])) < 1:  # an idle server logs a length of 0
            return
        rate, windows = float(found[2] or 0), None
        if found[2]:
            # The rate was length / (window + 1) up to 0.5.10, and is (length - 1) / window since.
            most, least = rate + _ROUNDING, max(rate - _ROUNDING, 1e-9)
            shortest, longest = length - _ROUNDING, length + _ROUNDING
            old = (shortest / most - 1, longest / least - 1)
            windows = windows_within(old, ((shortest - 1) / most, (longest - 1) / least))
        summary = self._line("sglang", 0, windows)
        summary.length_sum += length
        summary.rate_sum += rate
        summary.rates += bool(found[2])

    def _line(self, engine: EngineName, positions: int, windows: Windows) -> Summary:
        """A line without per-position rates belongs with its engine's line before it."""
        if positions or not self._latest or self._latest[0] != engine:
            self._latest = (engine, positions)
            if self._latest not in self._series:
                self._series[self._latest] = Series(engine, positions)
        return self._series[self._latest].line_fitting(windows)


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
