"""One model's records, added up since its last change of setting."""

from collections import Counter
from dataclasses import dataclass, field

from lesson.serving.log_formats import ROUNDING, Reading, Setting
from lesson.serving.log_summary import EngineName, Series, Summary, Windows, windows_within
from sim import limits

_USUAL_SECONDS = 10  # between vLLM's lines
_LONGEST_INTERVAL = 600


@dataclass
class Session:
    engine: EngineName
    series: Series | None = None
    setting: Setting | None = None
    _written: Reading | None = None  # a count of tokens, which comes before its draft's line
    _intervals: Counter[float] = field(default_factory=Counter)
    _time: int | None = None
    _restarted: bool = False

    def add(self, reading: Reading, time: int | None = None) -> bool:
        """Returns whether it had speculation metrics. `time` is its second of the day."""
        if reading.setting:
            self._restarted |= self.setting != reading.setting
            self.setting, self._written = reading.setting, None
            return False
        if reading.drafted and reading.accepted is not None:
            summary = self._add_counts(reading, reading.accepted, reading.drafted)
        elif reading.accepted is None and reading.length and 1 <= reading.length < 1000:
            summary = self._add_length(reading, reading.length)  # an idle server logs 0
        else:
            return self._add_written(reading, time)
        if summary is None:
            return False
        written, self._written = reading if reading.tokens else self._written, None
        if written and reading.accepted is not None:
            summary.tokens += written.tokens
            summary.throughput += written.throughput
            summary.accepted_of_tokens += reading.accepted
        if users := reading.users or (written and written.users):
            summary.users_sum += users
            summary.lines_with_users += 1
        if reading.rate is not None:
            summary.rate_sum += reading.rate * reading.weight
            summary.rate_weight += reading.weight
        if reading.seconds and len(self._intervals) < 1000:
            self._intervals[round(reading.seconds, 1)] += 2
        return True

    def total(self) -> Summary | None:
        if not self.series:
            return None
        total = self.series.total()
        total.seconds = max(
            self._intervals, key=self._intervals.__getitem__, default=_USUAL_SECONDS
        )
        if self.setting and not self._restarted:
            total.tree, total.sparse = self.setting.tree, self.setting.sparse
        return total

    def _add_written(self, reading: Reading, time: int | None) -> bool:
        if reading.throughput and time is not None:
            if self._time is not None and 0 < time - self._time <= _LONGEST_INTERVAL:
                self._intervals[time - self._time] += 1
            self._time = time
        if reading.tokens or reading.throughput:
            # No draft's line came for the count before this one, so none of its passes had a draft.
            if self._written and self.series and not self._restarted:
                self.series.recent.tokens += self._written.tokens
                self.series.recent.throughput += self._written.throughput
            self._written = reading
        return False

    def _add_counts(self, reading: Reading, accepted: float, drafted: float) -> Summary | None:
        if not 0 <= accepted <= drafted:
            return None
        length, window, rounds = reading.length, reading.window, reading.rounds
        windows: Windows = None
        if rounds:
            low = high = drafted / rounds
        elif length and length > 1 and accepted:
            # The mean draft lies between these.
            low, high = (drafted / accepted * (length - 1 + off) for off in (-ROUNDING, ROUNDING))
        if rounds or (length and length > 1 and accepted):
            about = rounds or accepted / ((length or 0) - 1)
            # Only a text's last round may be cut short.
            windows = windows_within((low, high * about / max(about - 1, 1e-9)))
            window *= window >= low  # or the line lost its last few rates, which were zero
            # A known window gives the rounds exactly, where the length was rounded.
            whole = window or (len(windows) == 1 and windows[0])
            rounds = drafted / whole if whole and low <= whole <= high else about
        summary = self._line(reading, window, windows)
        summary.rounds += rounds or 0
        summary.drafted_in_unknown_rounds += 0 if rounds else drafted
        summary.accepted += accepted
        summary.drafted += drafted
        summary.unverified += reading.unverified
        return summary

    def _add_length(self, reading: Reading, length: float) -> Summary:
        depth, windows = self.setting.depth if self.setting else 0, None
        if reading.rate is not None and not depth:
            # The rate was length / (window + 1) up to 0.5.10, and is (length - 1) / window since.
            most, least = reading.rate + ROUNDING, max(reading.rate - ROUNDING, 1e-9)
            shortest, longest = length - ROUNDING, length + ROUNDING
            old = (shortest / most - 1, longest / least - 1)
            windows = windows_within(old, ((shortest - 1) / most, (longest - 1) / least))
        summary = self._line(reading, depth, windows)
        summary.length_sum += length * reading.weight
        summary.length_weight += reading.weight
        return summary

    def _line(self, reading: Reading, window: int, windows: Windows) -> Summary:
        """A line that states no window belongs with the one before it."""
        window *= window in limits.LOGGED_WINDOW
        series = self.series
        if not series or self._restarted or reading.cumulative or window not in (0, series.window):
            series = self.series = Series(self.engine, window)
        self._restarted = False
        return series.line_fitting(windows)
