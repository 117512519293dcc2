"""The smallest model that the loop can run, for exercises."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .protocols import Draft, Scores
from .rule import Coin, Distribution, draw
from .tree import Parents


@dataclass(frozen=True)
class Table:
    """A target or a drafter whose odds depend only on the position. The rows repeat."""

    rows: Sequence[Sequence[float]]  # the first is for the token after a prompt of one token
    window: int = 4  # as a drafter
    context_length: int = 1_000_000

    def score(self, tokens: Sequence[int], rows: int, parents: Parents = ()) -> Scores:
        return Scores([self._after(len(tokens) - back) for back in reversed(range(rows))])

    def propose(self, tokens: Sequence[int], limit: int, coin: Coin) -> Draft:
        q = [self._after(len(tokens) + ahead) for ahead in range(min(self.window, limit))]
        return Draft([draw(row, coin) for row in q], q)

    def _after(self, length: int) -> Distribution:
        return np.array(self.rows[(length - 1) % len(self.rows)], float)
