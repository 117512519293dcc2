"""Tiny pairs of models, whose odds depend on every token before, and what a rule does on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from random import Random

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Odds = Sequence[float]


@dataclass(frozen=True)
class Case:
    # p[k] and q[k] have a row for each text of k tokens, in the order of `itertools.product`.
    p: list[Array]
    q: list[Array]
    runs: int

    @property
    def window(self) -> int:
        return len(self.p) - 1

    @property
    def vocabulary(self) -> int:
        return int(self.p[0].shape[1])

    @cached_property
    def drafts(self) -> NDArray[np.int64]:
        """Every draft that there could be, one to a row."""
        return np.array([*product(range(self.vocabulary), repeat=self.window)], np.int64)

    @cached_property
    def p_rows(self) -> Array:
        """For each draft, the `p` that a rule is given."""
        return self._along_drafts(self.p)

    @cached_property
    def q_rows(self) -> Array:
        return self._along_drafts(self.q)[:, :-1]

    def of_guesses(self, rows: Array) -> Array:
        """By draft and position: the guess's probability in these rows."""
        return np.take_along_axis(rows[:, : self.window], self.drafts[..., None], 2)[..., 0]

    def _along_drafts(self, levels: list[Array]) -> Array:
        return np.stack([np.repeat(x, len(self.drafts) // len(x), 0) for x in levels], 1)


def cases(random: Random) -> Iterator[Case]:
    """The first shows most mistakes clearly, whatever the seed. The others are the edges."""
    yield _case(random, 2, 5000, (0.6, 0.3, 0.1), (0.2, 0.25, 0.55))
    yield _case(random, 1, 3000, (0.45, 0.35, 0.15, 0.05, 0), (0, 0.1, 0.4, 0.2, 0.3))
    yield _case(random, 4, 3000, (0.7, 0.3), (0.4, 0.6))
    yield _case(random, 2, 1000, (0.5, 0.35, 0.15), (1, 0, 0))  # a drafter that does not sample
    yield _case(random, 0, 500, (0.6, 0.3, 0.1), (0.6, 0.3, 0.1))  # the last round of a text
    same = _case(random, 3, 200, (0.7, 0.3), (0.7, 0.3))
    yield Case(same.p, same.p, same.runs)
    for miss in range(4):  # greedy, with a miss at each position, and with none
        greedy = _case(random, 3, 20, (1, 0, 0), (1, 0, 0))
        q = [np.roll(level, k == miss, 1) for k, level in enumerate(greedy.p)]
        yield Case(greedy.p, q, greedy.runs)


def _case(random: Random, window: int, runs: int, p: Odds, q: Odds) -> Case:
    """Each position has these odds, a little changed, on other tokens than the ones before it."""
    size = len(p)
    order, turns = random.sample(range(size), size), [0]
    levels: tuple[list[Array], list[Array]] = ([], [])
    for _ in range(window + 1):
        for odds, model in zip((p, q), levels, strict=True):
            rows = np.array([np.roll(odds, turn)[order] for turn in turns], float)
            rows *= [[random.uniform(0.9, 1.1) for _ in row] for row in rows]
            model.append(rows / rows.sum(1, keepdims=True))
        turns = [turn + 1 + (token == 1) * (size > 2) for turn in turns for token in range(size)]
    return Case(*levels, runs)
