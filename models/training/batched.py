"""The target, stepping many texts at once. Its weights are read once for all of them."""

from typing import Any

import torch
from transformers import AttentionInterface

from models.backends.portable import load_model
from models.spec import ModelSpec


def fastest_precision(device: str) -> torch.dtype:
    """bfloat16 where the hardware has it. It flips near-ties, which training can live with."""
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if native else torch.float32


class BatchedTarget:
    """transformers' own cache copies itself at every step, so attention here keeps a fixed one."""

    def __init__(self, spec: ModelSpec, device: str) -> None:
        self._model = load_model(spec, device, fastest_precision(device))
        AttentionInterface.register("draftlab_batched", _attend)
        self._model.set_attn_implementation("draftlab_batched")
        self._model.get_output_embeddings().register_forward_pre_hook(self._keep_states)

    @torch.inference_mode()
    def step(self, cache: "BatchCache", tokens: list[int]) -> tuple[torch.Tensor, torch.Tensor]:
        """Read one more token of each text. Returns the last hidden states and the logits."""
        ids = torch.tensor(tokens, device=self._model.device)[:, None]
        positions = torch.full_like(ids, cache.length)
        output = self._model(ids, position_ids=positions, use_cache=False, batch_cache=cache)
        cache.length += 1
        return self._states[:, 0], output.logits[:, 0]

    def _keep_states(self, _: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        self._states = inputs[0]


class BatchCache:
    """Products over a whole, tight buffer are three times as quick as over part of a roomy one."""

    def __init__(self) -> None:
        self.length = self.capacity = 0
        self.layers: dict[torch.nn.Module, list[torch.Tensor]] = {}  # keys and values

    def keep(self, texts: list[int], steps: int) -> None:
        """Go on with these texts only, for `steps` more. One that is named twice is copied."""
        more = self.length + steps - self.capacity
        self.capacity += more
        for layer in self.layers.values():
            layer[:] = [torch.nn.functional.pad(part[texts], (0, 0, 0, more)) for part in layer]


def _attend(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: None,
    *,
    batch_cache: BatchCache,
    scaling: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    texts, kv_heads, _one, size = key.shape
    if module not in batch_cache.layers:
        shape = (texts, kv_heads, batch_cache.capacity, size)
        batch_cache.layers[module] = [key.new_zeros(shape), key.new_zeros(shape)]
    (keys, values), at = batch_cache.layers[module], batch_cache.length
    keys[:, :, at : at + 1], values[:, :, at : at + 1] = key, value
    # Heads that share their keys go in as rows of one query.
    scores = query.reshape(texts, kv_heads, -1, size) * (scaling or size**-0.5) @ keys.mT
    scores[..., at + 1 :] = -torch.inf
    mixed = scores.softmax(-1) @ values
    return mixed.reshape(texts, 1, -1, size), None
