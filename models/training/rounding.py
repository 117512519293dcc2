"""Heads' matrices are stored in 8 bits, since a guess need not be exact."""

import torch

from models.heads.base import SCALE


def quantise(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    stored = {}
    for name, tensor in weights.items():
        stored[name] = tensor = tensor.detach().cpu().clone()
        if tensor.ndim == 2:
            stored[name + SCALE] = scale = tensor.abs().amax(1, keepdim=True).clamp(1e-12) / 127
            stored[name] = (tensor / scale).round().to(torch.int8)
    return stored


def dequantise(stored: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {
        name: tensor * stored[name + SCALE] if tensor.dtype == torch.int8 else tensor
        for name, tensor in stored.items()
        if not name.endswith(SCALE)
    }
