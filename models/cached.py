"""A network plus one run's KV cache, as the language model that `sim` expects."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sim import tree
from sim.prefix import shared_length
from sim.protocols import Logits
from sim.tree import Parents

Array = Any  # of numpy, or of torch on the network's device


class Network(Protocol):
    """Weights only, so it can be shared. Everything that a run changes is in its cache."""

    kernels: str  # the name of the back end that loaded it, set by `load_network`
    device: str
    context_length: int
    vocabulary_size: int

    def new_cache(self) -> Any: ...

    def forward(
        self, cache: Any, start: int, tokens: Sequence[int], rows: int, parents: Parents
    ) -> tuple[Array, Array]:
        """Forget the cache from `start` on and read `tokens` there.

        Returns the logits of the last `rows` of them, and the last hidden state of each.
        """

    def gather(self, cache: Any, start: int, sources: Sequence[int]) -> None:
        """Copy these entries of the cache to `start` and onwards."""


class CachedModel:
    """Remembers which tokens it has read, so a rejection needs no rollback arithmetic."""

    def __init__(self, network: Network, *, keeps_states: bool = False) -> None:
        self._network = network
        self._cache = network.new_cache()
        self._read: list[int] = []
        self._parents: Parents = ()  # of the last tokens read, if they were a tree
        self._states: list[NDArray[np.float32]] = []
        self._keeps_states = keeps_states
        self.context_length = network.context_length
        self.vocabulary_size = network.vocabulary_size

    def copy(self, *, keeps_states: bool) -> "CachedModel":
        other = CachedModel(self._network, keeps_states=keeps_states)
        other._cache, other._parents = deepcopy(self._cache), self._parents
        other._read, other._states = [*self._read], [*self._states] * keeps_states
        return other

    def logits(self, tokens: Sequence[int], rows: int, parents: Parents = ()) -> Logits:
        # The copy to the host waits for the device, so the loop's clock sees finished work.
        return _on_host(self.logits_on_device(tokens, rows, parents))

    def logits_on_device(self, tokens: Sequence[int], rows: int, parents: Parents) -> Array:
        start = self._already_read(tokens[: len(tokens) - rows])
        logits, states = self._network.forward(self._cache, start, tokens[start:], rows, parents)
        self._read[start:], self._parents = tokens[start:], parents
        if self._keeps_states:
            self._states[start:] = _on_host(states)
        return logits

    def states(self, tokens: Sequence[int]) -> list[NDArray[np.float32]]:
        """The last hidden state after each of `tokens`, as far as they have been read."""
        return self._states[: self._already_read(tokens)]

    def _already_read(self, tokens: Sequence[int]) -> int:
        if self._parents:
            self._keep_one_path(tokens)
        return shared_length(self._read, tokens)

    def _keep_one_path(self, tokens: Sequence[int]) -> None:
        """Of the tree just read, keep the path that the text took, so that none is read twice."""
        trunk = len(self._read) - len(self._parents)
        path = tree.follow(self._read[trunk:], self._parents, tokens[trunk:])
        sources = [trunk + index for index in path]
        if path != list(range(len(path))):
            self._network.gather(self._cache, trunk, sources)
        self._read[trunk:], self._parents = [self._read[source] for source in sources], ()
        if self._keeps_states:
            self._states[trunk:] = [self._states[source] for source in sources]


def _on_host(values: Array) -> NDArray[np.float32]:
    return values if isinstance(values, np.ndarray) else np.asarray(values.cpu())
