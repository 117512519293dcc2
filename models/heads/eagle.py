"""EAGLE (arXiv 2401.15077) in miniature, with EAGLE-2's tree: one layer predicts the next state."""

from collections.abc import Sequence

import torch
from torch import Tensor

from models.heads import base
from models.heads.base import Attempt, DraftCache, Prune, TrainingBatch
from models.heads.layer import LayerHeads, distances_from
from sim.drafters.guesses import Guess

_CHOICES = 6  # after each guess
_HOPE = 0.75  # what is assumed of a guess's best child, in deciding whether to look for it


class Eagle(LayerHeads):
    shares = (1.0, 0.3, 0.12, 0.04)
    epochs = 3

    def training_forward(self, texts: TrainingBatch) -> list[Attempt]:
        pairs, entries = self.read_all(texts.states, texts.tokens)
        distances = distances_from(texts.anchors, entries)
        states = self.layer(base.at(pairs, texts.anchors), entries, distances)
        attempts = [self.attempt(states)]
        # As in EAGLE-3, later steps learn from the layer's own states, as they will meet them.
        for position in range(1, base.POSITIONS):
            anchors = self.anchors_for(position, texts)
            count, tokens = anchors.shape[1], base.at(texts.tokens, anchors + position + 1)
            states, entries, distances = self._step(
                states[:, :count], tokens, entries, distances[:, :count]
            )
            attempts.append(self.attempt(states))
        return attempts

    def guess(
        self, states: Sequence[Tensor], tokens: Sequence[int], memory: DraftCache, prune: Prune
    ) -> list[Guess]:
        pair, entries, distances = self.read_on(states, tokens, memory)
        predicted = self.layer(pair, entries, distances)
        guesses: list[Guess] = []
        parents: list[Guess | None] = [None]
        while True:
            options = zip(parents, self.choices(self.logits(predicted[0]), _CHOICES), strict=True)
            level = [child for option in options for child in base.children(*option)]
            guesses += level
            hoped = [Guess(0, guess, _HOPE * guess.chance) for guess in level]
            growing = [g.parent for g in prune(guesses + hoped) if g.parent and g in hoped]
            if not growing:
                return guesses
            rows = [parents.index(guess.parent) for guess in growing]
            chosen = torch.tensor([[guess.token for guess in growing]])
            predicted, entries, distances = self._step(
                predicted[:, rows], chosen, entries, distances[:, rows]
            )
            parents = [*growing]

    def _step(
        self, states: Tensor, tokens: Tensor, entries: Tensor, distances: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One token further along each row. A row sees what its parent saw, and itself."""
        pairs = self.paired(states, tokens)
        entries = torch.cat([entries, self.layer.remember(pairs)], 1)
        count = tokens.shape[1]
        itself = distances.new_full((count, count), torch.inf).fill_diagonal_(0)
        distances = torch.cat([distances + 1, itself.expand(len(tokens), -1, -1)], -1)
        return self.layer(pairs, entries, distances), entries, distances
