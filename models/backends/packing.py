"""torch's weights in the CPU kernels' product, also inside a torch model."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import torch

from models.backends.cpu.compiler import CONVERTS_FLOAT16, Floats
from models.backends.cpu.product import Matrices, empty_matrices, product, store
from models.backends.cpu.team import team_of
from models.backends.cpu.tile import BFLOAT16, FLOAT16, INT8

KINDS = {torch.bfloat16: BFLOAT16} | ({torch.float16: FLOAT16} if CONVERTS_FLOAT16 else {})


def pack(matrices: Matrices, layer: int, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
    values = weight.float() if matrices.kind == INT8 else weight.view(torch.int16)
    store(matrices, layer, values.numpy(), None if bias is None else bias.float().numpy())


def rounded_product(weight: Floats) -> Callable[[Floats], Floats]:
    """With the weights rounded to 8 bits, which only a drafter's may be."""
    matrices = empty_matrices(INT8, 1, *weight.shape)
    store(matrices, 0, weight)
    return partial(product, team_of(torch.get_num_threads()), matrices)


class _PackedLinear(torch.nn.Module):
    def __init__(self, original: torch.nn.Linear, precision: torch.dtype) -> None:
        super().__init__()
        weight, bias = original.weight.detach(), original.bias
        self._matrices = empty_matrices(KINDS[precision], 1, *weight.shape)
        self._team = team_of(torch.get_num_threads())
        pack(self._matrices, 0, weight.to(precision), None if bias is None else bias.detach())

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows = product(self._team, self._matrices, x.numpy().reshape(-1, x.shape[-1]))
        return torch.from_numpy(rows.reshape(*x.shape[:-1], -1))


def swap_linear_layers(model: torch.nn.Module, precision: torch.dtype) -> None:
    for name, child in model.named_children():
        if type(child) is torch.nn.Linear:
            setattr(model, name, _PackedLinear(child, precision))
        else:
            swap_linear_layers(child, precision)


@cache
def works() -> bool:
    """Whether the product, as compiled for this processor, gives the right answer."""
    generator = torch.Generator().manual_seed(0)
    layer = torch.nn.Linear(64, 48, bias=False, device="meta")
    weight = torch.randint(-8, 8, (48, 64), generator=generator).float()
    layer.weight, x = torch.nn.Parameter(weight), torch.randn(7, 64, generator=generator)
    return all(np.allclose(_PackedLinear(layer, p)(x), x @ weight.T, atol=1e-3) for p in KINDS)
