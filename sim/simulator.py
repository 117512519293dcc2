"""The acceptance-rate simulator: a toy target and drafter for the real loop.

At each position of the text there are two tokens, the word the target wants and a wrong one. One
coin per position, not per attempt, decides which the drafter guesses. Raising the acceptance rate
therefore only turns misses into hits, and the count of passes can only fall.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import theory
from .loop import decode
from .protocols import Draft, Scores
from .rule import Coin
from .trace import Trace
from .tree import Parents

RIGHT, WRONG = 0, 1
TYPICAL = 0.02  # how far a typical run's speedup may be from the expected one
_ONE_HOT = np.eye(2)
_PROMPT = (RIGHT,)


@dataclass(frozen=True)
class Setting:
    acceptance: float = 0.7
    window: int = 4
    draft_cost: float = 0.1
    verify_cost: float = 1.0

    @property
    def expected_speedup(self) -> float:
        return theory.speedup(self.acceptance, self.window, self.draft_cost, self.verify_cost)

    def speedup_of(self, trace: Trace) -> float:
        """What one simulated run gained at these costs."""
        cost = trace.drafted * self.draft_cost + trace.target_passes * self.verify_cost
        return len(trace.tokens) / cost


class _Target:
    context_length = sys.maxsize

    def __init__(self, window: int) -> None:
        self._always_right = [_ONE_HOT[RIGHT]] * (window + 1)

    def score(self, tokens: Sequence[int], rows: int, parents: Parents = ()) -> Scores:
        return Scores(self._always_right[:rows])


class _Drafter:
    def __init__(self, guessed: Sequence[int], window: int) -> None:
        self._guessed = guessed
        self._distributions = _ONE_HOT[list(guessed)]
        self._window = window

    def propose(self, tokens: Sequence[int], limit: int, coin: Coin) -> Draft:
        start = len(tokens) - len(_PROMPT)
        stop = start + min(self._window, limit)
        return Draft(self._guessed[start:stop], self._distributions[start:stop])


def guesses(acceptance: float, length: int, seed: int) -> tuple[int, ...]:
    """The drafter's guess at each position of the text."""
    coins = np.random.default_rng(seed).random(length)
    return tuple(np.where(coins < acceptance, RIGHT, WRONG).tolist())


def play(guessed: Sequence[int], window: int) -> Trace:
    """Write a text as long as `guessed`. Window 0 is plain decoding."""
    return decode(
        _Target(window),
        _Drafter(guessed, window),
        _PROMPT,
        max_new_tokens=len(guessed),
        coin=lambda: 0.5,  # between one-hot distributions every coin gives the same verdict
        clock=lambda: 0.0,  # simulated time comes from the costs
    )


def simulate(acceptance: float, window: int, length: int, seed: int) -> Trace:
    return play(guesses(acceptance, length, seed), window)


def typical_seed(setting: Setting, length: int, seeds: Sequence[int]) -> int:
    """The first of `seeds` whose run is typical, or else the closest."""
    errors = {}
    for seed in seeds:
        trace = simulate(setting.acceptance, setting.window, length, seed)
        errors[seed] = abs(setting.speedup_of(trace) / setting.expected_speedup - 1)
        if errors[seed] <= TYPICAL:
            break
    return min(errors, key=errors.__getitem__)
