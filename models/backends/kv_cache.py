"""The KV cache of our own forward passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

SPARE_TOKENS = 128  # of room that it takes each time that it grows


@dataclass
class KVCache:
    """Cropping is free: the next pass writes over the old tail."""

    stored: Any  # (layer, keys or values, head, position, size), in numpy or in torch

    def room_for(self, length: int) -> Any:
        *outer, capacity, size = self.stored.shape
        if length > capacity:
            # Growing copies it in the middle of a timed round, but every lane has one of its own.
            shape, in_numpy = (
                (*outer, length + SPARE_TOKENS, size),
                isinstance(self.stored, np.ndarray),
            )
            grown = np.zeros(shape, np.float32) if in_numpy else self.stored.new_zeros(shape)
            grown[..., :capacity, :] = self.stored
            self.stored = grown
        return self.stored

    def gather(self, start: int, sources: Sequence[int]) -> None:
        self.stored[..., start : start + len(sources), :] = self.stored[..., list(sources), :]
