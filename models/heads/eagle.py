"""EAGLE (arXiv 2401.15077) in miniature, with EAGLE-2's tree: one layer predicts the next state.

Where the text repeats, lookup's guesses join the tree, and the layer goes on from them too.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from models.heads import base
from models.heads.base import DraftCache, Prediction, Prune, TrainingBatch
from models.heads.layer import LayerHeads, distances_from
from sim.drafters.guesses import Guess, spelled
from sim.drafters.lookup import with_copy

_CHOICES = 6  # after each guess
_CHILD_CHANCE = 0.75  # assumed of a guess's best child, in deciding whether to look for it


class Eagle(LayerHeads):
    shares = (1.0, 0.3, 0.12, 0.04)
    epochs = 3

    def training_forward(self, batch: TrainingBatch) -> list[Prediction]:
        pairs, kv = self.prefill(batch.states, batch.tokens)
        distances = distances_from(batch.anchors, kv)
        states = self.layer(base.at(pairs, batch.anchors), kv, distances)
        predictions = [self.predict(states)]
        # As in EAGLE-3, later steps learn from the layer's own states, as they will meet them.
        for position in range(1, base.POSITIONS):
            anchors = self.anchors_for(position, batch)
            count, tokens = anchors.shape[1], base.at(batch.tokens, anchors + position + 1)
            states, kv, distances = self._step(states[:, :count], tokens, kv, distances[:, :count])
            predictions.append(self.predict(states))
        return predictions

    def guess(
        self, states: Sequence[Tensor], tokens: Sequence[int], cache: DraftCache, prune: Prune
    ) -> list[Guess]:
        pair, kv, distances = self.extend_cache(states, tokens, cache)
        predicted = self.layer(pair, kv, distances)
        guesses: list[Guess] = []
        parents: list[Guess | None] = [None]
        while True:
            options = zip(parents, self.choices(self.logits(predicted[0]), _CHOICES), strict=True)
            level = [
                child
                for parent, choices in options
                for child in base.children(parent, with_copy(choices, [*tokens, *spelled(parent)]))
            ]
            guesses += level
            assumed = [Guess(0, guess, _CHILD_CHANCE * guess.chance) for guess in level]
            growing = [g.parent for g in prune(guesses + assumed) if g.parent and g in assumed]
            if not growing:
                return guesses
            rows = [parents.index(guess.parent) for guess in growing]
            chosen = self.integers([[guess.token for guess in growing]])
            predicted, kv, distances = self._step(
                predicted[:, rows], chosen, kv, distances[:, rows]
            )
            parents = [*growing]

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
