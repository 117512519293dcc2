"""Every run that the simulator's sliders can reach, worked out before they move."""

from functools import cache, lru_cache
from typing import TypedDict

from . import theory
from .simulator import guesses, play

PERCENTS = range(101)


class Frames(TypedDict):
    """Neighbouring rates often make the same guesses, and then share a pattern."""

    plain: str  # the frame of plain decoding
    pattern_at: list[int]  # by percent
    guesses: list[str]  # by pattern: per position, 0 for the right word and 1 for the wrong one
    rounds: list[list[str]]  # by pattern and window - 1: a frame
    expected_tokens_per_pass: list[list[float]]  # by percent and window - 1


def frame(guessed: tuple[int, ...], window: int) -> str:
    """Two hexadecimal digits per round: tokens drafted, tokens accepted."""
    digits, written = "", 0
    while written < len(guessed):
        drafted, accepted = _first_round(guessed[written : written + window + 1])
        digits += f"{drafted:x}{accepted:x}"
        written += accepted + 1
    return digits


@cache  # a round depends only on the guesses within its reach, and those recur
def _first_round(within_reach: tuple[int, ...]) -> tuple[int, int]:
    first = play(within_reach, len(within_reach) - 1).rounds[0]
    return len(first.drafted), first.accepted


@lru_cache(maxsize=256)  # a class that opens one link shares one computation
def frames(length: int, seed: int) -> Frames:
    by_percent = [guesses(percent / 100, length, seed) for percent in PERCENTS]
    patterns = list(dict.fromkeys(by_percent))
    return Frames(
        plain=frame(patterns[0], 0),
        pattern_at=[patterns.index(pattern) for pattern in by_percent],
        guesses=["".join(map(str, pattern)) for pattern in patterns],
        rounds=[[frame(pattern, w) for w in theory.WINDOWS] for pattern in patterns],
        expected_tokens_per_pass=[
            [round(theory.tokens_per_pass(percent / 100, w), 6) for w in theory.WINDOWS]
            for percent in PERCENTS
        ],
    )
