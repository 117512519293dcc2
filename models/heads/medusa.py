"""Medusa (arXiv 2401.10774) in miniature: a head per position, all on the same hidden state."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from models.heads import base
from models.heads.base import DraftCache, Heads, Prediction, Prune, TrainingBatch
from sim.drafters.guesses import Guess, likeliest

_CHOICES = 8  # of each head
_BRANCHES = 3  # guesses per position that get children


class Medusa(Heads):
    shares = (1.0, 0.4, 0.2, 0.1)
    epochs = 2

    def __init__(self, width: int, draft_vocabulary: int) -> None:
        super().__init__(width, draft_vocabulary)
        sizes = (2 * width, width, width // 2, width // 2)
        self.heads = nn.ModuleList(base.bottleneck(width, size) for size in sizes)
        # The state itself names the token just written, so heads start by mostly ignoring it.
        self.carry = nn.Parameter(torch.full((base.POSITIONS,), 0.1))

    def training_forward(self, batch: TrainingBatch) -> list[Prediction]:
        states = [base.at(batch.states, self.anchors_for(p, batch)) for p in range(base.POSITIONS)]
        return [self.predict(self._ahead(position, each)) for position, each in enumerate(states)]

    def guess(
        self, states: Sequence[Tensor], tokens: Sequence[int], cache: DraftCache, prune: Prune
    ) -> list[Guess]:
        state = self.standardised(states[-1])[None]
        ahead = torch.cat([self._ahead(position, state) for position in range(base.POSITIONS)])
        guesses: list[Guess] = []
        parents: Sequence[Guess | None] = [None]
        # No head knows what the one before it chose, so every branch gets the same children.
        for choices in self.choices(self.logits(ahead), _CHOICES):
            level = [child for parent in parents for child in base.children(parent, choices)]
            guesses += level
            parents = likeliest(level, _BRANCHES)
        return guesses

    def _ahead(self, position: int, states: Tensor) -> Tensor:
        ahead: Tensor = self.carry[position] * states + self.heads[position](states)
        return ahead
