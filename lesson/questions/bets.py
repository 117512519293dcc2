"""The bets that recordings settle, shared by the self-study pages and the class."""

from lesson.recordings import recorded_run
from sim.records.pass_times import PassTimes

OPENING = {"speed": ("slower", "same", "faster"), "quality": ("worse", "same", "better")}
TRUTH = {"speed": "faster", "quality": "same"}

TOKENS_CHECKED = 5
TENTHS = range(10, 61)  # guesses at how long that pass takes, in tenths of a pass over one token
_CLOSE_ENOUGH = 0.5

_CONTENDERS = ("story", "code", "spanish")


def is_close(tenths: int, times: PassTimes) -> bool:
    truth = round(times.relative_time(TOKENS_CHECKED), 1)
    return abs(tenths / 10 - truth) <= _CLOSE_ENOUGH + 1e-9


def acceptance_by_prompt() -> dict[str, float]:
    return {name: recorded_run(name).speculative.acceptance or 0 for name in _CONTENDERS}
