"""The one decoder layer that EAGLE and DSpark put on top of the target."""

from collections.abc import Sequence

import numpy as np

from models.heads.base import DraftCache, Floats, Heads, Stored, linear, matrix, rms_norm, silu
from sim.prefix import shared_length


class LayerHeads(Heads):
    """Heads that read the text as pairs: the target's state, and the token that came next."""

    def _build(self, stored: Stored, head: Floats) -> None:
        self._fuse, self._mix, self._gate_and_up, self._down = (
            linear(stored, name, self._pack)
            for name in ("fuse", "layer.mix", "layer.gate_and_up", "layer.down")
        )
        self._qkv = self._pack(matrix(stored, "layer.query", "layer.key_and_value"))
        self._slopes = stored["layer.slopes"]  # one for each attention head

    def paired(self, states: Floats, next_tokens: Sequence[int]) -> Floats:
        return self._fuse(np.concatenate([states, self.embedded(next_tokens)], 1))

    def projected(self, pairs: Floats) -> Floats:
        """As (row, query or key or value, attention head, size)."""
        return self._qkv(rms_norm(pairs)).reshape(len(pairs), 3, len(self._slopes), -1)

    def extend_cache(
        self, states: Sequence[Floats], tokens: Sequence[int], cache: DraftCache
    ) -> tuple[Floats, Floats, Floats]:
        """The last pair, its query, and its distance from every pair."""
        start = max(min(shared_length(cache.tokens, tokens), len(states)) - 1, 0)
        pairs = self.paired(self.standardised(states[start:]), tokens[start + 1 :])
        qkv = self.projected(pairs)
        cache.tokens = list(tokens)
        cache.write(start, qkv[:, 1:])
        return pairs[-1:], qkv[-1:, 0], np.arange(len(states), dtype=np.float32)[None, ::-1]

    def layer(self, x: Floats, queries: Floats, cache: DraftCache, distances: Floats) -> Floats:
        """`distances` is (row of x, place in the cache), and infinite where a row may not look.

        Attention fades with distance (ALiBi), so that training on short texts serves long ones.
        """
        keys, values = cache.kv[: distances.shape[1]].transpose(1, 2, 0, 3)
        scores = (queries * queries.shape[-1] ** -0.5).transpose(1, 0, 2) @ keys.mT
        scores -= self._slopes * distances
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = weights @ values / weights.sum(-1, keepdims=True)
        x = x + self._mix(mixed.transpose(1, 0, 2).reshape(len(x), -1))
        both = self._gate_and_up(rms_norm(x))
        wide = both.shape[1] // 2
        return x + self._down(silu(both[:, :wide]) * both[:, wide:])
