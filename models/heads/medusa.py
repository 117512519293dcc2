"""Medusa (arXiv 2401.10774) in miniature: a head per position, all on the same hidden state."""

from collections.abc import Sequence

import numpy as np

from models.heads import base
from models.heads.base import POSITIONS, DraftCache, Floats, Heads, Prune, Stored
from sim.drafters.guesses import Guess, likeliest

_CHOICES = 8  # of each head
_BRANCHES = 3  # guesses per position that get children


class Medusa(Heads):
    def _build(self, stored: Stored, head: Floats) -> None:
        self._heads = [base.bottleneck(stored, f"heads.{p}", self._pack) for p in range(POSITIONS)]
        self._carry = stored["carry"][:, None]

    def guess(
        self, states: Sequence[Floats], tokens: Sequence[int], cache: DraftCache, prune: Prune
    ) -> list[Guess]:
        state = self.standardised(states[-1:])
        ahead = self._carry * state + np.concatenate([head(state) for head in self._heads])
        guesses: list[Guess] = []
        parents: Sequence[Guess | None] = [None]
        # No head knows what the one before it chose, so every branch gets the same children.
        for choices in base.best_choices(self.logits(ahead), self.vocabulary, _CHOICES):
            level = [child for parent in parents for child in base.children(parent, choices)]
            guesses += level
            parents = likeliest(level, _BRANCHES)
        return guesses
