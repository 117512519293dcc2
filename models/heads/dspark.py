"""DSpark (DeepSeek, 2026) in miniature: a block in one pass, a Markov and a confidence head."""

import math
from collections.abc import Sequence

import numpy as np

from models.heads import base
from models.heads.base import POSITIONS, DraftCache, Floats, Prune, Stored
from models.heads.layer import LayerHeads
from sim.drafters.guesses import Guess
from sim.sampling import TOP_K

SUREST = 0.99  # keeps the log-odds of a token's own probability finite


class DSpark(LayerHeads):
    def _build(self, stored: Stored, head: Floats) -> None:
        super()._build(stored, head)
        self._slots = [base.bottleneck(stored, f"slots.{p}", self._pack) for p in range(POSITIONS)]
        self._markov_in = base.linear(stored, "markov_in", self._pack)
        # Its output layer is folded into the output head, which saves a product for each token.
        self._markov_table = self._pack(head @ base.matrix(stored, "markov_out"))
        self._confidence = base.matrix(stored, "confidence")[0], stored["confidence.bias"][0]

    def guess(
        self, states: Sequence[Floats], tokens: Sequence[int], cache: DraftCache, prune: Prune
    ) -> list[Guess]:
        pair, _, distances = self.extend_cache(states, tokens, cache)
        slots = pair + np.concatenate([slot(pair) for slot in self._slots])
        block = self.layer(slots, self.projected(slots)[:, 0], cache, distances)
        guesses: list[Guess] = []
        token, chance = tokens[-1], 1.0
        # The block is drafted. All that goes token by token is this low-rank correction.
        for state, logits in zip(block, self.logits(block), strict=True):
            both = np.concatenate([state[None], self.embedded([token])], 1)
            code = base.silu(self._markov_in(both))
            (choices,) = base.best_choices(
                logits + self._markov_table(code), self.vocabulary, TOP_K
            )
            token = choices[0].token
            chance *= self._chance(code[0], choices[0].probability)
            guesses.append(Guess(token, guesses[-1] if guesses else None, chance, tuple(choices)))
        return guesses

    def _chance(self, code: Floats, probability: float) -> float:
        """That a token is kept: its own probability, as the confidence head corrects it."""
        own, (weights, bias) = min(max(probability, 1 - SUREST), SUREST), self._confidence
        log_odds = math.log(own / (1 - own))
        log_odds += float(weights[:-1] @ code + weights[-1] * log_odds + bias)
        return (1 + math.tanh(log_odds / 2)) / 2
