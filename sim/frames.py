"""Every run that the simulator's sliders can reach, worked out before they move."""

from functools import lru_cache
from typing import TypedDict

from . import theory
from .simulator import guesses, play
from .trace import Trace

PERCENTS = range(101)


class Frames(TypedDict):
    """Neighbouring rates often make the same guesses, and then share a pattern."""

    plain: str  # the frame of plain decoding
    pattern_at: list[int]  # by percent
    guesses: list[str]  # by pattern: per position, 0 for the right word and 1 for the wrong one
    rounds: list[list[str]]  # by pattern and window - 1: a frame
    expected_tokens_per_pass: list[list[float]]  # by percent and window - 1


def frame(trace: Trace) -> str:
    """Two hexadecimal digits per round: tokens drafted, tokens accepted."""
    return "".join(f"{len(round_.drafted):x}{round_.accepted:x}" for round_ in trace.rounds)


@lru_cache(maxsize=256)  # a class that opens one link shares one computation
def frames(length: int, seed: int) -> Frames:
    by_percent = [guesses(percent / 100, length, seed) for percent in PERCENTS]
    patterns = list(dict.fromkeys(by_percent))
    return Frames(
        plain=frame(play(patterns[0], 0)),
        pattern_at=[patterns.index(pattern) for pattern in by_percent],
        guesses=["".join(map(str, pattern)) for pattern in patterns],
        rounds=[[frame(play(pattern, w)) for w in theory.WINDOWS] for pattern in patterns],
        expected_tokens_per_pass=[
            [round(theory.tokens_per_pass(percent / 100, w), 6) for w in theory.WINDOWS]
            for percent in PERCENTS
        ],
    )
