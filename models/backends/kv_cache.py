"""The KV cache of our own forward passes."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch


@dataclass
class KVCache:
    """Cropping is free: the next pass writes over the old tail."""

    stored: torch.Tensor  # (layer, keys or values, head, position, size)

    @torch.inference_mode()
    def room_for(self, length: int) -> torch.Tensor:
        *outer, capacity, size = self.stored.shape
        if length > capacity:
            # Growing copies it in the middle of a timed round, but every lane has one of its own.
            grown = self.stored.new_zeros((*outer, length + 128, size))
            grown[..., :capacity, :] = self.stored
            self.stored = grown
        return self.stored

    @torch.inference_mode()
    def gather(self, start: int, sources: Sequence[int]) -> None:
        self.stored[..., start : start + len(sources), :] = self.stored[..., list(sources), :]
