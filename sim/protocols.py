"""What the decode loop asks of a target and of a drafter."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .rule import Coin, Distributions
from .trace import TopK
from .tree import Parents

Logits = NDArray[np.floating]


class Scores(NamedTuple):
    """One next-token distribution per position. `favourites` is for display only."""

    distributions: Distributions
    favourites: tuple[TopK, ...] = ()


class Draft(NamedTuple):
    """Proposed tokens, each with the distribution that it was really drawn from."""

    tokens: Sequence[int] = ()
    distributions: Distributions = ()
    favourites: tuple[TopK, ...] = ()
    parents: Parents = ()


class Target(Protocol):
    @property
    def context_length(self) -> int: ...

    def score(self, tokens: Sequence[int], rows: int, parents: Parents = ()) -> Scores:
        """In one pass, say what follows each of the last `rows` tokens.

        With `parents`, the last tokens are a tree, and each sees only the text and its ancestors.
        """


class Drafter(Protocol):
    def propose(self, tokens: Sequence[int], limit: int, coin: Coin) -> Draft:
        """Guess up to `limit` tokens that follow `tokens`."""


class LanguageModel(Protocol):
    """Anything that gives logits. `Tempered` makes a target of it, `ModelDrafter` a drafter."""

    @property
    def context_length(self) -> int: ...

    @property
    def vocabulary_size(self) -> int: ...

    def logits(self, tokens: Sequence[int], rows: int, parents: Parents = ()) -> Logits:
        """Logits after each of the last `rows` tokens, shaped (rows, vocabulary)."""
