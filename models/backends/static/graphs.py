"""Short passes as CUDA graphs: one launch in place of several hundred."""

import gc
from collections.abc import Callable
from functools import partial
from itertools import product

import torch
from torch import Tensor

from models.backends.static.decoder import Decoder, Inputs
from sim import limits

Pass = Callable[[], tuple[Tensor, Tensor]]
_COUNTS = range(1, int(limits.WINDOW.high) + 2)
_SPANS = (256, 1024)  # a graph attends over all its span, so most texts get a short one


class CudaCapture:
    """One network's graphs share a stream and a pool, since each more of either takes memory."""

    def __init__(self) -> None:
        gc.collect()  # an old graph that is freed during a capture would spoil it
        self._stream, self._pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()

    def __call__(self, run: Pass) -> Pass:
        """The result repeats its kernels, on the same memory, without running its Python."""
        graph, stream = torch.cuda.CUDAGraph(), self._stream
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            run()  # libraries set themselves up at first use, which cannot be captured
            with torch.cuda.graph(graph, self._pool, stream, capture_error_mode="thread_local"):
                outputs = run()
        torch.cuda.current_stream().wait_stream(stream)

        def replay() -> tuple[Tensor, Tensor]:
            graph.replay()
            return outputs

        return replay


class Graphs:
    """All are captured at load, on one cache, so that no lane pays for a capture on its clock."""

    @torch.inference_mode()
    def __init__(self, decoder: Decoder, capture: Callable[[Pass], Pass]) -> None:
        self._cache = cache = decoder.empty_cache(_SPANS[-1])
        self._graphs: dict[tuple[int, int], tuple[Inputs, Pass]] = {}
        for count, span in product(_COUNTS, _SPANS):
            places = torch.arange(count, device=cache.device).repeat(3, 1)
            fixed = Inputs(places, cache.new_ones(count, span, dtype=torch.bool))
            self._graphs[count, span] = (
                fixed,
                capture(partial(decoder.forward, cache, fixed, count)),
            )

    @staticmethod
    def fit(inputs: Inputs) -> bool:
        count, length = inputs.visible.shape
        return count in _COUNTS and length <= _SPANS[-1]

    def forward(self, cache: Tensor, inputs: Inputs, rows: int) -> tuple[Tensor, Tensor]:
        """As `Decoder.forward`. A lane's cache is copied in, and what is new copied back."""
        count, length = inputs.visible.shape
        span, start = next(each for each in _SPANS if each >= length), length - count
        fixed, replay = self._graphs[count, span]
        fixed.places.copy_(inputs.places)
        fixed.visible.copy_(torch.nn.functional.pad(inputs.visible, (0, span - length)))
        self._cache[..., :start, :] = cache[..., :start, :]
        logits, states = replay()
        cache[..., start:length, :] = self._cache[..., start:length, :]
        return logits[-rows:].clone(), states.clone()  # the next replay writes over them
