"""The model's tensors, which stay in the memory of export/kernel/product.ts."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from models.heads.base import SCALE, Floats, Product

Index = Mapping[str, tuple[int, str, Sequence[int]]]  # each tensor's address, type and shape


class Memory(Protocol):
    """web/host/site/model.js is this object."""

    def read(self, address: int, rows: list[int], into: NDArray[Any]) -> None:
        """These rows of the table that begins there."""

    def add(self, tensor: NDArray[Any]) -> int:
        """Returns its address."""

    def multiply(self, weights: int, scales: int, x: Floats, out: Floats) -> None: ...


class Weights:
    def __init__(self, memory: Memory, index: Index) -> None:
        self._memory, self._index = memory, index

    def tensor(self, name: str) -> NDArray[Any]:
        address, kind, shape = self._index[name]
        self._memory.read(address, [0], tensor := np.empty(shape, kind))
        return tensor

    def rows(self, name: str, numbers: Sequence[int]) -> Floats:
        """Of an 8-bit matrix, without a copy of the others."""
        parts = []
        for address, kind, (_, width) in (self._index[name], self._index[name + SCALE]):
            parts.append(np.empty((len(numbers), width), kind))
            self._memory.read(address, list(numbers), parts[-1])
        rows: Floats = parts[0] * parts[1]
        return rows

    def below(self, prefix: str) -> dict[str, NDArray[Any]]:
        names = (name for name in self._index if name.startswith(prefix))
        return {name.removeprefix(prefix): self.tensor(name) for name in names}

    def product(self, name: str) -> Product:
        address, _, shape = self._index[name]
        return self._product(address, self._index[name + SCALE][0], shape[0])

    def pack(self, matrix: Floats) -> Product:
        """For a matrix that is made at load, as some of the heads' are."""
        weights, scales = rounded(matrix)
        return self._product(self._memory.add(weights), self._memory.add(scales), len(matrix))

    def _product(self, weights: int, scales: int, outputs: int) -> Product:
        multiply = self._memory.multiply

        def product(x: Floats) -> Floats:
            out = np.empty((len(x), outputs), np.float32)
            multiply(weights, scales, np.ascontiguousarray(x, np.float32), out)
            return out

        return product


def rounded(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """In 8 bits, with a scale for each row."""
    largest = np.maximum(matrix.max(1, keepdims=True), -matrix.min(1, keepdims=True))
    scales = np.maximum(largest, 1e-12) / np.float32(127)
    scaled = matrix / scales
    return np.rint(scaled, out=scaled).astype(np.int8), scales
