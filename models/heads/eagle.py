"""EAGLE (arXiv 2401.15077) in miniature, with EAGLE-2's tree: one layer predicts the next state.

Where the text repeats, lookup's guesses join the tree, and the layer goes on from them too.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from models.heads.base import DraftCache, Floats, Prune, Stored, best_choices, children
from models.heads.layer import LayerHeads
from sim.drafters.guesses import Guess, spelled
from sim.drafters.lookup import with_copy

_CHOICES = 6  # after each guess
_CHILD_CHANCE = 0.55  # assumed of a guess's best child, in deciding whether to look for it


class Eagle(LayerHeads):
    def _build(self, stored: Stored, head: Floats) -> None:
        super()._build(stored, head)
        self._common = set(self.vocabulary.tolist())

    def guess(
        self, states: Sequence[Floats], tokens: Sequence[int], cache: DraftCache, prune: Prune
    ) -> list[Guess]:
        draftable = self._with_rare_tokens(tokens, cache)
        pair, query, distances = self.extend_cache(states, tokens, cache)
        predicted = self.layer(pair, query, cache, distances)
        guesses: list[Guess] = []
        parents: list[Guess | None] = [None]
        while True:
            logits = self.logits(predicted)
            if cache.rare_rows:
                weights, biases = cache.rare_rows
                # Not `@`, whose own threads would take the cores from the target's.
                logits = np.concatenate(
                    [logits, np.vecdot(predicted[:, None], weights) + biases], 1
                )
            options = zip(parents, best_choices(logits, draftable, _CHOICES), strict=True)
            level = [
                child
                for parent, choices in options
                for child in children(parent, with_copy(choices, [*tokens, *spelled(parent)]))
            ]
            guesses += level
            assumed = [Guess(0, guess, _CHILD_CHANCE * guess.chance) for guess in level]
            growing = [g.parent for g in prune(guesses + assumed) if g.parent and g in assumed]
            if not growing:
                return guesses
            rows = [parents.index(guess.parent) for guess in growing]
            chosen = [guess.token for guess in growing]
            predicted, distances = self._step(predicted[rows], chosen, cache, distances[rows])
            parents = [*growing]

    def _with_rare_tokens(self, tokens: Sequence[int], cache: DraftCache) -> NDArray[np.int64]:
        """A name or a term that is in the text may come again, so it can be drafted too."""
        if (rare := sorted(set(tokens) - self._common)) != cache.rare:
            cache.rare, cache.rare_rows = rare, self.output_rows(rare) if rare else None
        return np.concatenate([self.vocabulary, np.array(rare, np.int64)])

    def _step(
        self, states: Floats, tokens: Sequence[int], cache: DraftCache, distances: Floats
    ) -> tuple[Floats, Floats]:
        """One token further along each row. A row sees what its parent saw, and itself."""
        pairs = self.paired(states, tokens)
        qkv = self.projected(pairs)
        cache.write(
            distances.shape[1], qkv[:, 1:]
        )  # past the text, so the next round overwrites it
        itself = np.where(np.eye(len(tokens)), np.float32(0), np.float32(np.inf))
        distances = np.concatenate([distances + 1, itself], 1)
        return self.layer(pairs, qkv[:, 0], cache, distances), distances
