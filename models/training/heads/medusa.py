"""How models/heads/medusa.py learns."""

import torch
from torch import Tensor, nn

from models.heads.base import POSITIONS
from models.training.heads import base
from models.training.heads.base import Heads, Prediction, TrainingBatch


class Medusa(Heads):
    shares = (1.0, 0.4, 0.2, 0.1)
    epochs = 2

    def __init__(self, width: int, draft_vocabulary: int) -> None:
        super().__init__(width, draft_vocabulary)
        sizes = (2 * width, width, width // 2, width // 2)
        self.heads = nn.ModuleList(base.bottleneck(width, size) for size in sizes)
        # The state itself names the token just written, so heads start by mostly ignoring it.
        self.carry = nn.Parameter(torch.full((POSITIONS,), 0.1))

    def training_forward(self, batch: TrainingBatch) -> list[Prediction]:
        states = [base.at(batch.states, self.anchors_for(p, batch)) for p in range(POSITIONS)]
        return [self.predict(self._ahead(position, each)) for position, each in enumerate(states)]

    def _ahead(self, position: int, states: Tensor) -> Tensor:
        ahead: Tensor = self.carry[position] * states + self.heads[position](states)
        return ahead
