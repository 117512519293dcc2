"""Heads as safetensors files. Matrices are stored in 8 bits, since a guess need not be exact."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from models import heads_store
from models.heads import target_parts
from models.heads.base import Heads
from models.heads.kinds import KINDS
from models.spec import ModelSpec
from sim.errors import DraftlabError

_SCALE = ".scale"


def locate(drafter: str, target: ModelSpec) -> Path:
    target_parts.check_suitable(target)
    fingerprint = None if target.source.missing else target_parts.fingerprint(target)
    return heads_store.find_heads(drafter, target.source.name, fingerprint)


def load(drafter: str, target: ModelSpec, device: str, *, packed: bool) -> Heads:
    file = locate(drafter, target)
    embeddings, head = target_parts.embeddings_and_head(target)
    try:
        weights = dequantise(load_file(file))
        heads = KINDS[drafter](head.shape[1], len(weights["vocabulary"]))
        heads.load_state_dict(weights)
        heads.tie_to_target(embeddings, head)
        heads.prepare_for_inference()
        if heads.vocabulary.min() < 0 or not all(w.isfinite().all() for w in weights.values()):
            raise ValueError(file)
    except (SafetensorError, OSError, LookupError, RuntimeError, ValueError) as error:
        raise DraftlabError("heads_damaged", path=file) from error
    if packed:
        from models.backends.packing import swap_linear_layers

        swap_linear_layers(heads, None)
    return heads.to(device).eval().requires_grad_(False)


def quantise(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    stored = {}
    for name, tensor in weights.items():
        stored[name] = tensor = tensor.detach().cpu().clone()
        if tensor.ndim == 2:
            stored[name + _SCALE] = scale = tensor.abs().amax(1, keepdim=True).clamp(1e-12) / 127
            stored[name] = (tensor / scale).round().to(torch.int8)
    return stored


def dequantise(stored: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {
        name: tensor * stored[name + _SCALE] if tensor.dtype == torch.int8 else tensor
        for name, tensor in stored.items()
        if not name.endswith(_SCALE)
    }
