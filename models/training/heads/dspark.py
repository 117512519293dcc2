"""How models/heads/dspark.py learns."""

import torch
from torch import Tensor, nn

from models.heads.base import POSITIONS
from models.heads.dspark import SUREST
from models.training.heads import base
from models.training.heads.base import Prediction, TrainingBatch
from models.training.heads.layer import LayerHeads, distances_from


class DSpark(LayerHeads):
    shares = (0.6, 0.6, 0.4, 0.25)
    epochs = 1
    starts_from = "eagle"  # they share a layer

    def __init__(self, width: int, draft_vocabulary: int) -> None:
        super().__init__(width, draft_vocabulary)
        rank = width * 2 // 5
        self.slots = nn.ModuleList(base.bottleneck(width, width // 4) for _ in self.shares)
        self.markov_in = nn.Linear(2 * width, rank)
        self.markov_out = base.zero_linear(rank, width)
        self.confidence = nn.Linear(rank + 1, 1)

    def training_forward(self, batch: TrainingBatch) -> list[Prediction]:
        pairs, kv = self.prefill(batch.states, batch.tokens)
        predictions = []
        for position in range(POSITIONS):
            anchors = self.anchors_for(position, batch)
            slot = self._slot(position, base.at(pairs, anchors))
            states = self.layer(slot, kv, distances_from(anchors, kv))
            code = self._code(states, base.at(batch.tokens, anchors + position + 1))
            states = states + self.markov_out(code)
            logits = self.logits(states)
            confidence = self._log_odds(code.detach(), logits.detach())
            predictions.append(Prediction(states, logits, confidence))
        return predictions

    def _slot(self, position: int, pairs: Tensor) -> Tensor:
        slot: Tensor = pairs + self.slots[position](pairs)
        return slot

    def _code(self, states: Tensor, previous: Tensor) -> Tensor:
        both = torch.cat([states, self.embedded(previous)], -1)
        return nn.functional.silu(self.markov_in(both))

    def _log_odds(self, code: Tensor, logits: Tensor) -> Tensor:
        own_odds = logits.softmax(-1).amax(-1, keepdim=True).float().logit(1 - SUREST)
        log_odds: Tensor = own_odds + self.confidence(torch.cat([code, own_odds], -1))
        return log_odds[..., 0]
