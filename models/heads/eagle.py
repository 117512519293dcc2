"""EAGLE (arXiv 2401.15077) in miniature, with EAGLE-2's tree: one layer predicts the next state."""

from collections.abc import Sequence

import torch
from torch import Tensor

from models.heads import base
from models.heads.base import Attempt, Memory, Texts
from models.heads.layer import LayerHeads, distances_from
from sim.guesses import Guess

_DEEPEST = 7
_CHOICES = 6  # after each guess
_BRANCHES = 3  # guesses per position that get children
_WORTH_A_STEP = 0.2  # the least chance, summed over the branches, that pays for growing them


class Eagle(LayerHeads):
    shares = (1.0, 0.3, 0.12, 0.04)

    def rehearse(self, texts: Texts) -> list[Attempt]:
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

    def guess(self, states: Sequence[Tensor], tokens: Sequence[int], memory: Memory) -> list[Guess]:
        pair, entries, distances = self.read_on(states, tokens, memory)
        predicted = self.layer(pair, entries, distances)
        guesses: list[Guess] = []
        parents: list[Guess | None] = [None]
        for depth in range(1, _DEEPEST + 1):
            options = zip(parents, self.choices(self.logits(predicted[0]), _CHOICES), strict=True)
            level = [child for option in options for child in base.children(*option)]
            guesses += level
            growing = base.likeliest(level, _BRANCHES)
            if depth == _DEEPEST or sum(guess.chance for guess in growing) < _WORTH_A_STEP:
                break
            rows = [parents.index(guess.parent) for guess in growing]
            chosen = torch.tensor([[guess.token for guess in growing]])
            predicted, entries, distances = self._step(
                predicted[:, rows], chosen, entries, distances[:, rows]
            )
            parents = [*growing]
        return guesses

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
