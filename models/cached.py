"""A network plus one run's KV cache, as the language model that `sim` expects."""

from collections.abc import Sequence
from typing import Any, Protocol

from sim.protocols import Logits


class Network(Protocol):
    """Weights only, so it can be shared. Everything that a run changes is in its cache."""

    @property
    def kernels(self) -> str: ...

    @property
    def context_length(self) -> int: ...

    @property
    def vocabulary_size(self) -> int: ...

    def new_cache(self) -> Any: ...

    def forward(self, cache: Any, start: int, tokens: Sequence[int], rows: int) -> Logits:
        """Forget the cache from `start` on, read `tokens` there and return the last logits."""


class CachedModel:
    """Remembers which tokens it has read, so a rejection needs no rollback arithmetic."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._cache = network.new_cache()
        self._read: list[int] = []
        self.context_length = network.context_length
        self.vocabulary_size = network.vocabulary_size

    def logits(self, tokens: Sequence[int], rows: int) -> Logits:
        reusable = min(len(self._read), len(tokens) - rows)
        start = next((i for i in range(reusable) if self._read[i] != tokens[i]), reusable)
        logits = self._network.forward(self._cache, start, tokens[start:], rows)
        self._read[start:] = tokens[start:]
        return logits
