"""Llama-style checkpoints on the CPU kernels, tested against transformers' logits."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from safetensors import safe_open
from transformers import PreTrainedConfig
from transformers.modeling_rope_utils import ROPE_INIT_FUNCTIONS

from models import hub
from models.backends import packing
from models.backends.cpu.compiler import Floats
from models.backends.cpu.decoder import Decoder, Weights
from models.backends.cpu.product import Matrices, empty_matrices
from models.backends.cpu.team import team_of
from models.backends.cpu.tile import INT8
from models.backends.kv_cache import KVCache
from models.spec import ModelSpec
from sim.tree import Parents

_EMBEDDINGS = "model.embed_tokens"
# What each of a layer's products is made of, one below the other.
_FUSED = (
    ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    ("self_attn.o_proj",),
    ("mlp.gate_proj", "mlp.up_proj"),
    ("mlp.down_proj",),
)
_NORMS = ("input_layernorm", "post_attention_layernorm")


class LeanLlama:
    kernels: str
    device = "cpu"

    def __init__(self, spec: ModelSpec, *, exact: bool) -> None:
        config, checkpoint = spec.config, _Checkpoint(spec)
        layers = [f"model.layers.{index}" for index in range(config.num_hidden_layers)]
        modules = [[[f"{at}.{name}" for name in names] for at in layers] for names in _FUSED]
        modules.append([[_EMBEDDINGS if config.tie_word_embeddings else "lm_head"]])
        norms = [f"{at}.{name}" for at in layers for name in _NORMS] + ["model.norm"]
        size = spec.shapes[f"{layers[0]}.self_attn.q_proj.weight"][0] // config.num_attention_heads
        weights = Weights(
            tuple(checkpoint.matrices(each, exact) for each in modules),
            torch.stack([checkpoint.tensor(f"{name}.weight").float() for name in norms]).numpy(),
            _frequencies(config, size),
            config.num_attention_heads,
            float(config.rms_norm_eps),
        )
        self._decoder = Decoder(weights, team_of(torch.get_num_threads()))
        self._embeddings = checkpoint.tensor(f"{_EMBEDDINGS}.weight").clone()
        self._cache_shape = (len(layers), 2, config.num_key_value_heads, 0, size)
        self.context_length: int = config.max_position_embeddings
        self.vocabulary_size: int = config.vocab_size

    def new_cache(self) -> KVCache:
        return KVCache(np.zeros(self._cache_shape, np.float32))

    def forward(
        self, cache: KVCache, start: int, tokens: Sequence[int], rows: int, parents: Parents
    ) -> tuple[Floats, Floats]:
        embedded = self._embeddings.index_select(0, torch.tensor(tokens)).float().numpy()
        stored = cache.room_for(start + len(tokens))
        return self._decoder.forward(stored, start, embedded, rows, parents)

    def gather(self, cache: KVCache, start: int, sources: Sequence[int]) -> None:
        cache.gather(start, sources)


def _frequencies(config: PreTrainedConfig, size: int) -> Floats:
    rope = config.rope_parameters
    if rope["rope_type"] != "default":
        return np.asarray(ROPE_INIT_FUNCTIONS[rope["rope_type"]](config)[0])
    return np.asarray(1.0 / rope["rope_theta"] ** (torch.arange(0, size, 2).float() / size))


class _Checkpoint:
    def __init__(self, spec: ModelSpec) -> None:
        files = hub.weight_files(spec.source.folder)
        self._file_of = {name: f for f in files for name in safe_open(f, "pt").offset_keys()}
        self._shapes = spec.shapes

    def tensor(self, name: str) -> torch.Tensor:
        # A file kept open would stay mapped, and double the peak memory.
        with safe_open(self._file_of[name], "pt") as tensors:
            tensor: torch.Tensor = tensors.get_tensor(name)
        return tensor

    def matrices(self, layers: list[list[str]], exact: bool) -> Matrices:
        """Each layer names the modules that are stacked in its matrix."""
        outputs, inputs = zip(*(self._shapes[f"{name}.weight"] for name in layers[0]), strict=True)
        kind = packing.KINDS[self.tensor(f"{layers[0][0]}.weight").dtype] if exact else INT8
        matrices = empty_matrices(kind, len(layers), sum(outputs), inputs[0])

        def pack(layer: int) -> None:
            weight, bias = (self._stacked(layers[layer], part) for part in ("weight", "bias"))
            assert weight is not None
            packing.pack(matrices, layer, weight, bias)

        with ThreadPoolExecutor(min(torch.get_num_threads(), 4)) as pool:  # each needs memory
            list(pool.map(pack, range(len(layers))))
        return matrices

    def _stacked(self, modules: list[str], part: str) -> torch.Tensor | None:
        if f"{modules[0]}.{part}" not in self._shapes:
            return None
        tensors = [self.tensor(f"{name}.{part}") for name in modules]
        return torch.cat(tensors) if tensors[1:] else tensors[0]
