"""DSpark (DeepSeek, 2026) in miniature: a block in one pass, a Markov and a confidence head."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from models.heads import base
from models.heads.base import DraftCache, Prediction, Prune, TrainingBatch
from models.heads.layer import LayerHeads, distances_from
from sim.drafters.guesses import Guess
from sim.sampling import TOP_K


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
        for position in range(base.POSITIONS):
            anchors = self.anchors_for(position, batch)
            slot = self._slot(position, base.at(pairs, anchors))
            states = self.layer(slot, kv, distances_from(anchors, kv))
            code = self._code(states, base.at(batch.tokens, anchors + position + 1))
            states = states + self.markov_out(code)
            logits = self.logits(states)
            confidence = self._log_odds(code.detach(), logits.detach())
            predictions.append(Prediction(states, logits, confidence))
        return predictions

    def prepare_for_inference(self) -> None:
        """Folds the Markov head's output layer into the output head, to save a product a token."""
        self._markov_table = nn.Linear(self.markov_out.in_features, len(self.vocabulary), False)
        table = self.sharpness * self.lm_head.weight @ self.markov_out.weight
        self._markov_table.weight = nn.Parameter(table)

    def guess(
        self, states: Sequence[Tensor], tokens: Sequence[int], cache: DraftCache, prune: Prune
    ) -> list[Guess]:
        pair, kv, distances = self.extend_cache(states, tokens, cache)
        slots = torch.cat([self._slot(position, pair) for position in range(base.POSITIONS)], 1)
        (block,) = self.layer(slots, kv, distances)
        guesses: list[Guess] = []
        token, chance = tokens[-1], 1.0
        # The block is drafted. All that goes token by token is this low-rank correction.
        for state, logits in zip(block.split(1), self.logits(block).split(1), strict=True):
            code = self._code(state, self.integers([token]))
            logits = logits + self._markov_table(code)
            (choices,) = self.choices(logits, TOP_K)
            token = choices[0].token
            chance *= float(self._log_odds(code, logits).sigmoid())
            guesses.append(Guess(token, guesses[-1] if guesses else None, chance, tuple(choices)))
        return guesses

    def _slot(self, position: int, pairs: Tensor) -> Tensor:
        slot: Tensor = pairs + self.slots[position](pairs)
        return slot

    def _code(self, states: Tensor, previous: Tensor) -> Tensor:
        both = torch.cat([states, self.embedded(previous)], -1)
        return nn.functional.silu(self.markov_in(both))

    def _log_odds(self, code: Tensor, logits: Tensor) -> Tensor:
        own_odds = logits.softmax(-1).amax(-1, keepdim=True).float().logit(1e-2)
        log_odds: Tensor = own_odds + self.confidence(torch.cat([code, own_odds], -1))
        return log_odds[..., 0]
