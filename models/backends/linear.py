"""Matrix products that cost little more for six rows than for one, which the lesson relies on."""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch

from models.backends.kernels import Floats, int8_product
from sim.errors import DraftlabError

Linear = Callable[[Floats], Floats]


def packed(weight: torch.Tensor) -> Linear:
    """16-bit weights, float32 arithmetic. These torch operators are private: see `works`."""
    lowest, highest = torch.aminmax(weight)
    if not max(-lowest, highest) <= torch.finfo(torch.float16).max:  # packing would hide a NaN
        raise DraftlabError("bad_logits")
    weights = torch.ops.quantized.linear_prepack_fp16(weight, None)
    product = torch.ops.quantized.linear_dynamic_fp16.default
    return lambda x: product(torch.from_numpy(x), weights).numpy()


def quantised(weight: torch.Tensor, *, reads_prompts: bool = True) -> Linear:
    """8-bit weights, for drafters only: a worse guess can cost speed but never changes the text.

    `weight` is overwritten.
    """
    if len(weight) % 4:
        return packed(weight)
    # Many rows are bound by arithmetic, not by memory, and there the packed product is faster.
    many_rows = packed(weight) if reads_prompts else None
    values = weight.numpy()
    scales = np.maximum(np.maximum(values.max(axis=1), -values.min(axis=1)), 1e-12) / 127
    values /= scales[:, None]
    weights = np.rint(values, out=values).astype(np.int8)
    return lambda x: many_rows(x) if many_rows and len(x) > 2 else int8_product(x, weights, scales)


@cache
def works() -> bool:
    """Whether this machine has the packed product, and gets the right answer from it."""
    generator = torch.Generator().manual_seed(0)
    weight = torch.randn(48, 64, generator=generator).half().float()
    x = torch.randn(7, 64, generator=generator).numpy()
    try:
        product = packed(weight)(x)
    except (AttributeError, RuntimeError):
        return False
    return bool(np.allclose(product, x @ weight.numpy().T, atol=1e-4))
