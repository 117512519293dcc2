"""The decoder as a `Network`, through graphs where the device has them."""

from collections.abc import Sequence
from typing import Any

import torch

from models.backends.kv_cache import KVCache
from models.backends.static import graphs
from models.backends.static.decoder import Decoder, Inputs
from sim import tree
from sim.tree import Parents

CAPTURES = {"cuda": graphs.CudaCapture}  # by device


class StaticLlama:
    kernels: str

    def __init__(self, model: Any, device: str) -> None:
        self._decoder, self.device = Decoder(model, device), device
        capture = CAPTURES.get(device)
        self._graphs = graphs.Graphs(self._decoder, capture()) if capture else None
        self.context_length: int = model.config.max_position_embeddings
        self.vocabulary_size: int = model.config.vocab_size

    def new_cache(self) -> KVCache:
        return KVCache(self._decoder.empty_cache(0))

    @torch.inference_mode()
    def forward(
        self, cache: KVCache, start: int, tokens: Sequence[int], rows: int, parents: Parents
    ) -> tuple[torch.Tensor, torch.Tensor]:
        count, stored = len(tokens), cache.room_for(start + len(tokens))
        places = [list(tokens), tree.positions(start, count, parents), range(start, start + count)]
        visible = torch.from_numpy(tree.visible(start, count, parents))
        inputs = Inputs(torch.tensor(places, device="cpu"), visible)
        if self._graphs and self._graphs.fit(inputs):
            return self._graphs.forward(stored, inputs, rows)
        on_device = Inputs(*(each.to(self.device) for each in inputs))
        return self._decoder.forward(stored, on_device, rows)

    @torch.inference_mode()
    def gather(self, cache: KVCache, start: int, sources: Sequence[int]) -> None:
        cache.gather(start, sources)
