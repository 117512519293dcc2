"""Packed matrix products inside a transformers model, for architectures without a lean pass."""

import torch

from models.backends import linear


class _PackedLinear(torch.nn.Module):
    def __init__(self, original: torch.nn.Linear) -> None:
        super().__init__()
        self._product = linear.packed(original.weight.detach())
        self.bias = original.bias

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        product = torch.from_numpy(self._product(x.numpy()))
        return product if self.bias is None else product + self.bias


def swap_linear_layers(model: torch.nn.Module) -> None:
    for name, child in model.named_children():
        if type(child) is torch.nn.Linear:
            setattr(model, name, _PackedLinear(child))
        else:
            swap_linear_layers(child)
