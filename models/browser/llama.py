"""A Llama model's forward pass.

No row's arithmetic depends on the other rows of its pass. So a token gets the same logits, bit for
bit, whether it is written alone or verified in a tree, and greedy lanes cannot differ.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from models.backends.kv_cache import KVCache
from models.browser.weights import Weights
from models.heads.base import Floats, silu
from sim import tree
from sim.tree import Parents

PRODUCTS = ("qkv", "mix", "gate_and_up", "down")  # of each layer


class Llama:
    kernels, device = "browser", "cpu"
    context_length = 512  # attention in numpy would make a longer text a long wait

    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        layers, self._epsilon = config["num_hidden_layers"], config["rms_norm_eps"]
        self._heads, self._kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
        self._size = size = config["hidden_size"] // self._heads
        self._layers = [
            [weights.product(f"{name}.{n}") for name in PRODUCTS] for n in range(layers)
        ]
        self._norms = weights.tensor("norms")  # two for each layer, and the final one
        self.embedded = partial(weights.rows, "embeddings")
        self._output_head = weights.product("embeddings")  # one matrix does both jobs
        self.vocabulary_size: int = config["vocab_size"]
        frequencies = config["rope_theta"] ** -(np.arange(0, size, 2) / size)
        angles = np.arange(self.context_length)[:, None, None] * frequencies
        self._cos = np.concatenate([np.cos(angles), np.cos(angles)], -1, dtype=np.float32)
        self._sin = np.concatenate([-np.sin(angles), np.sin(angles)], -1, dtype=np.float32)

    def new_cache(self) -> KVCache:
        return KVCache(np.zeros((len(self._layers), 2, self._kv_heads, 0, self._size), np.float32))

    def forward(
        self, cache: KVCache, start: int, tokens: Sequence[int], rows: int, parents: Parents
    ) -> tuple[Floats, Floats]:
        """The logits of the last `rows` tokens, and the last hidden state of all."""
        count, end = len(tokens), start + len(tokens)
        positions = tree.positions(start, count, parents)
        cos, sin = self._cos[positions], self._sin[positions]
        seen = [_places(row) for row in tree.visible(start, count, parents)]
        x, norms = self.embedded(tokens), iter(self._norms)
        for layer, (keys, values) in zip(self._layers, cache.room_for(end), strict=True):
            qkv, mix, gate_and_up, down = layer
            # Each token makes queries, keys and values. The first two are turned by its position.
            heads = qkv(self._normalised(x, next(norms))).reshape(count, -1, self._size)
            turned = _rotated(heads[:, : -self._kv_heads], cos, sin)
            keys[:, start:end] = turned[:, self._heads :].swapaxes(0, 1)
            values[:, start:end] = heads[:, -self._kv_heads :].swapaxes(0, 1)
            # Each reads the text before it. A guess in a tree sees its own branch alone.
            queries = zip(turned[:, : self._heads], seen, strict=True)
            x += mix(np.array([_attend(q, keys[:, at], values[:, at]) for q, at in queries]))
            # Then each is worked on by itself.
            both = gate_and_up(self._normalised(x, next(norms))).reshape(count, 2, -1)
            x += down(silu(both[:, 0]) * both[:, 1])
        states = self._normalised(x, next(norms))
        return self._output_head(states[-rows:]), states

    def gather(self, cache: KVCache, start: int, sources: Sequence[int]) -> None:
        cache.gather(start, sources)

    def _normalised(self, x: Floats, weight: Floats) -> Floats:
        size = np.sqrt(np.vecdot(x, x)[:, None] / x.shape[1] + self._epsilon)
        normalised: Floats = x / size * weight
        return normalised


def _places(visible: Any) -> Any:
    """A slice where it can be, since that takes no copy."""
    places = np.flatnonzero(visible)
    return slice(len(places)) if places[-1] == len(places) - 1 else places


def _rotated(heads: Floats, cos: Floats, sin: Floats) -> Floats:
    half = heads.shape[-1] // 2
    swapped: Floats = np.concatenate([heads[..., half:], heads[..., :half]], -1)
    return heads * cos + swapped * sin


def _attend(queries: Floats, keys: Floats, values: Floats) -> Floats:
    """For one token. Several heads of queries share each head of keys and values."""
    size = queries.shape[-1]
    scores = queries.reshape(len(keys), -1, size) * size**-0.5 @ keys.mT
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    mixed: Floats = weights @ values / weights.sum(-1, keepdims=True)
    return mixed.ravel()
