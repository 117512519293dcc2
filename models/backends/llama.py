"""A lean forward pass for Llama-style models, tested against transformers' logits."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open

from models import hub
from models.backends import kernels, linear
from models.backends.kernels import Floats
from models.backends.linear import Linear
from models.spec import ModelSpec
from sim import tree
from sim.tree import Parents

_EMBEDDINGS = "model.embed_tokens.weight"


@dataclass(frozen=True)
class _Layer:
    attention_norm: Floats
    query_key_value: Linear
    attention_out: Linear
    mlp_norm: Floats
    gate_and_up: Linear
    down: Linear


class LeanLlama:
    kernels: str

    def __init__(self, spec: ModelSpec, *, exact: bool) -> None:
        config, checkpoint = spec.config, _Checkpoint(hub.weight_files(spec.source.folder))
        pack = linear.packed if exact else linear.quantised

        def fused(prefix: str, *names: str) -> Linear:
            return pack(checkpoint.stacked([f"{prefix}.{name}_proj.weight" for name in names]))

        def layer(index: int) -> _Layer:
            at = f"model.layers.{index}"
            return _Layer(
                checkpoint.tensor(f"{at}.input_layernorm.weight").float().numpy(),
                fused(f"{at}.self_attn", "q", "k", "v"),
                fused(f"{at}.self_attn", "o"),
                checkpoint.tensor(f"{at}.post_attention_layernorm.weight").float().numpy(),
                fused(f"{at}.mlp", "gate", "up"),
                fused(f"{at}.mlp", "down"),
            )

        def head() -> Linear:
            name = _EMBEDDINGS if config.tie_word_embeddings else "lm_head.weight"
            weight = checkpoint.tensor(name).float()
            return linear.packed(weight) if exact else linear.quantised(weight, reads_prompts=False)

        self._config = config
        self.context_length: int = config.max_position_embeddings
        self.vocabulary_size: int = config.vocab_size
        with _workers() as pool:
            packed_head = pool.submit(head)
            self._layers = list(pool.map(layer, range(config.num_hidden_layers)))
            self._head = packed_head.result()
        self._embeddings = checkpoint.tensor(_EMBEDDINGS).clone()
        self._final_norm = checkpoint.tensor("model.norm.weight").float().numpy()
        exponents = torch.arange(0, config.head_dim, 2).float() / config.head_dim
        self._frequencies = (1.0 / config.rope_parameters["rope_theta"] ** exponents).numpy()

    def new_cache(self) -> "_Cache":
        config = self._config
        shape = (config.num_hidden_layers, 2, config.num_key_value_heads, 0, config.head_dim)
        return _Cache(np.zeros(shape, np.float32))

    def forward(
        self, cache: "_Cache", start: int, tokens: Sequence[int], rows: int, parents: Parents
    ) -> tuple[Floats, torch.Tensor]:
        count, epsilon = len(tokens), self._config.rms_norm_eps
        positions = np.array(tree.positions(start, count, parents), np.float32)
        mask = tree.mask(parents)
        angles = (positions[:, None] * self._frequencies).astype(np.float64)
        cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
        update = self._embeddings[list(tokens)].float().numpy()
        hidden = np.zeros_like(update)
        size = 2 * len(self._frequencies)
        for layer, stored in zip(self._layers, cache.room_for(start + count), strict=True):
            x = kernels.add_and_normalise(hidden, update, layer.attention_norm, epsilon)
            qkv = layer.query_key_value(x).reshape(count, -1, size)
            kernels.rotate_and_cache(qkv, cos, sin, stored, start)
            mixed = kernels.attend(qkv, stored, start, mask)
            update = layer.attention_out(mixed.reshape(count, -1))
            x = kernels.add_and_normalise(hidden, update, layer.mlp_norm, epsilon)
            update = layer.down(kernels.gated_silu(layer.gate_and_up(x)))
        states = kernels.add_and_normalise(hidden, update, self._final_norm, epsilon)
        return self._head(states[-rows:]), torch.from_numpy(states)

    def gather(self, cache: "_Cache", start: int, sources: Sequence[int]) -> None:
        cache.stored[..., start : start + len(sources), :] = cache.stored[..., sources, :]


@dataclass
class _Cache:
    """Keys and values by position. Cropping is free: the next pass writes over the old tail."""

    stored: Floats

    def room_for(self, length: int) -> Floats:
        *outer, capacity, size = self.stored.shape
        if length + 3 > capacity:  # `attend` reads whole blocks of four positions
            # Pages that are never written cost no memory, so grow generously and seldom.
            grown = np.zeros((*outer, 2 * length + 64, size), np.float32)
            grown[..., :capacity, :] = self.stored
            self.stored = grown
        return self.stored


@contextmanager
def _workers() -> Iterator[ThreadPoolExecutor]:
    """Packing is slow and uses one core, so it is shared out, with torch's threads held back."""
    threads = torch.get_num_threads()
    try:
        # No more than four, since each needs scratch memory.
        with ThreadPoolExecutor(min(threads, 4), "packing", torch.set_num_threads, (1,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(threads)


class _Checkpoint:
    def __init__(self, files: Sequence[Path]) -> None:
        self._file_of = {name: f for f in files for name in safe_open(f, "pt").offset_keys()}
        self._scratch = threading.local()

    def tensor(self, name: str) -> torch.Tensor:
        # A file kept open would stay mapped, and double the peak memory.
        with safe_open(self._file_of[name], "pt") as tensors:
            tensor: torch.Tensor = tensors.get_tensor(name)
        return tensor

    def stacked(self, names: Sequence[str]) -> torch.Tensor:
        """Matrices one below the other in float32, valid until this thread's next call.

        Fresh temporaries between the packed weights would leave holes all over the heap.
        """
        parts = [self.tensor(name) for name in names]
        size = sum(part.numel() for part in parts)
        if len(getattr(self._scratch, "floats", ())) < size:
            self._scratch.floats = torch.from_numpy(np.empty(size, np.float32))
        matrix: torch.Tensor = self._scratch.floats[:size].view(-1, parts[0].shape[1])
        return torch.cat(parts, out=matrix)
