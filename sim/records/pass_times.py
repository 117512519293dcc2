"""How long passes take on one machine."""

from dataclasses import dataclass

import numpy as np

from .documents import Format
from .run import Origin


@dataclass(frozen=True)
class PassTimes:
    origin: Origin
    tokens: tuple[int, ...]  # tokens per target pass, rising from 1
    seconds: tuple[float, ...]  # for each of those
    draft_step_seconds: float

    @property
    def draft_cost(self) -> float:
        return self.draft_step_seconds / self.seconds[0]

    def relative_time(self, tokens: int) -> float:
        """A pass over `tokens` tokens, in passes over one."""
        return float(np.interp(tokens, self.tokens, self.seconds)) / self.seconds[0]


def _check(times: PassTimes) -> None:
    if times.tokens[:1] != (1,) or len(times.tokens) != len(times.seconds):
        raise ValueError("tokens")
    if min(times.seconds) <= 0:
        raise ValueError("seconds")


PASS_TIMES_FORMAT = Format("draftlab-pass-times", 1, PassTimes, 1_000_000, _check)
