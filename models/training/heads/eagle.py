"""How models/heads/eagle.py learns."""

import torch
from torch import Tensor

from models.heads.base import POSITIONS
from models.training.heads import base
from models.training.heads.base import Prediction, TrainingBatch
from models.training.heads.layer import LayerHeads, distances_from


class Eagle(LayerHeads):
    shares = (1.0, 0.3, 0.12, 0.04)
    epochs = 3

    def training_forward(self, batch: TrainingBatch) -> list[Prediction]:
        pairs, kv = self.prefill(batch.states, batch.tokens)
        distances = distances_from(batch.anchors, kv)
        states = self.layer(base.at(pairs, batch.anchors), kv, distances)
        predictions = [self.predict(states)]
        # As in EAGLE-3, later steps learn from the layer's own states, as they will meet them.
        for position in range(1, POSITIONS):
            anchors = self.anchors_for(position, batch)
            count, tokens = anchors.shape[1], base.at(batch.tokens, anchors + position + 1)
            states, kv, distances = self._step(states[:, :count], tokens, kv, distances[:, :count])
            predictions.append(self.predict(states))
        return predictions

    def _step(
        self, states: Tensor, tokens: Tensor, kv: Tensor, distances: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One token further along each row. A row sees what its parent saw, and itself."""
        pairs = self.paired(states, tokens)
        kv = torch.cat([kv, self.layer.project_kv(pairs)], 1)
        count = tokens.shape[1]
        itself = distances.new_full((count, count), torch.inf).fill_diagonal_(0)
        distances = torch.cat([distances + 1, itself.expand(len(tokens), -1, -1)], -1)
        return self.layer(pairs, kv, distances), kv, distances
