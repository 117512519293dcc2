"""Everything between the matrix products, compiled by numba.

As torch operators these small steps would cost the drafter about as much as its weights do.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., object])


def _compiled(function: Function) -> Function:
    # Sums may be reordered so that they vectorise, but a NaN must still come out as a NaN.
    options: dict[str, Any] = {
        "fastmath": {"reassoc", "contract", "nsz"},
        "nogil": True,
        "error_model": "numpy",
    }
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # nowhere to write the cache
        return cast(Function, numba.njit(**options)(function))


@_compiled
def _exp(x: np.float32) -> np.float32:
    """e^x for x <= 0, to float32 precision. Unlike the C library's, it vectorises."""
    x = np.float32(-87) if x < np.float32(-87) else x
    twos = np.floor(x * np.float32(1.442695041) + np.float32(0.5))
    rest = np.float32(np.float64(x) - np.float64(twos) * 0.6931471805599453)
    series = np.float32(1)
    for order in (7, 6, 5, 4, 3, 2, 1):
        series = np.float32(1) + series * rest * np.float32(1 / order)
    power_of_two = np.int32((np.int32(twos) + 127) << 23).view(np.float32)
    return np.float32(series * power_of_two)


@_compiled
def add_and_normalise(hidden: Floats, update: Floats, weight: Floats, epsilon: float) -> Floats:
    """Add `update` to `hidden` in place, and return the sum's RMS normalisation."""
    rows, width = hidden.shape
    out = np.empty((rows, width), np.float32)
    for row in range(rows):
        squares = np.float32(0)
        for i in range(width):
            hidden[row, i] += update[row, i]
            squares += hidden[row, i] * hidden[row, i]
        scale = np.float32(1 / np.sqrt(squares / width + epsilon))
        for i in range(width):
            out[row, i] = hidden[row, i] * scale * weight[i]
    return out


@_compiled
def gated_silu(gate_and_up: Floats) -> Floats:
    rows, width = gate_and_up.shape[0], gate_and_up.shape[1] // 2
    out = np.empty((rows, width), np.float32)
    one = np.float32(1)
    for row in range(rows):
        gates, ups = gate_and_up[row, :width], gate_and_up[row, width:]
        for i in range(width):
            small = _exp(-abs(gates[i]))
            out[row, i] = gates[i] * (one if gates[i] > 0 else small) / (one + small) * ups[i]
    return out


@_compiled
def rotate_and_cache(qkv: Floats, cos: Floats, sin: Floats, cache: Floats, start: int) -> None:
    """Give queries and keys their positions, in place, and store the keys and values."""
    rows, slots, size = qkv.shape
    kv_heads, half = cache.shape[1], size // 2
    for row in range(rows):
        for slot in range(slots - kv_heads):
            for i in range(half):
                a, b = qkv[row, slot, i], qkv[row, slot, half + i]
                qkv[row, slot, i] = a * cos[row, i] - b * sin[row, i]
                qkv[row, slot, half + i] = b * cos[row, i] + a * sin[row, i]
        for head in range(kv_heads):
            for i in range(size):
                cache[0, head, start + row, i] = qkv[row, slots - 2 * kv_heads + head, i]
                cache[1, head, start + row, i] = qkv[row, slots - kv_heads + head, i]


@_compiled
def attend(qkv: Floats, cache: Floats, start: int, tree: NDArray[np.bool_]) -> Floats:
    """Causal attention. `cache` is (keys or values, head, position, size), with 3 spare positions.

    Among the last rows, one sees another only where `tree` allows it.
    Four positions go through each inner loop, which is what keeps a long text from slowing down.
    """
    rows, slots, size = qkv.shape
    kv_heads = cache.shape[1]
    heads = slots - 2 * kv_heads
    out = np.zeros((rows, heads, size), np.float32)
    weights = np.empty(start + rows + 3, np.float32)
    scale = np.float32(size**-0.5)
    for head in range(heads):
        keys, values = cache[0, head * kv_heads // heads], cache[1, head * kv_heads // heads]
        for row in range(rows):
            query, mixed, seen = qkv[row, head], out[row, head], start + row + 1
            best = np.float32(-np.inf)
            for block in range((seen + 3) // 4):
                t = 4 * block
                a = b = c = d = np.float32(0)
                for i in range(size):
                    a += query[i] * keys[t, i]
                    b += query[i] * keys[t + 1, i]
                    c += query[i] * keys[t + 2, i]
                    d += query[i] * keys[t + 3, i]
                weights[t], weights[t + 1], weights[t + 2], weights[t + 3] = a, b, c, d
            trunk = rows - len(tree)
            for other in range(row - trunk):
                if not tree[row - trunk, other]:
                    weights[start + trunk + other] = -np.inf
            for t in range(seen):
                best = weights[t] if weights[t] > best else best
            total = np.float32(0)
            for t in range(seen):
                weights[t] = _exp((weights[t] - best) * scale)
                total += weights[t]
            for t in range(seen, seen + 3):
                weights[t] = 0
            for block in range((seen + 3) // 4):
                t = 4 * block
                a, b, c, d = weights[t], weights[t + 1], weights[t + 2], weights[t + 3]
                for i in range(size):
                    first = a * values[t, i] + b * values[t + 1, i]
                    mixed[i] += first + c * values[t + 2, i] + d * values[t + 3, i]
            for i in range(size):
                mixed[i] /= total
    return out


@_compiled
def int8_product(x: Floats, weights: NDArray[np.int8], scales: Floats) -> Floats:
    """x @ (weights * scales).T for a row or two. The number of outputs must divide by 4."""
    outputs, width = weights.shape
    out = np.empty((x.shape[0], outputs), np.float32)
    step = outputs // 4  # four distant streams keep the memory system busier than one
    for o in range(step):
        for row in range(x.shape[0]):
            a = b = c = d = np.float32(0)
            for i in range(width):
                a += x[row, i] * np.float32(weights[o, i])
                b += x[row, i] * np.float32(weights[o + step, i])
                c += x[row, i] * np.float32(weights[o + 2 * step, i])
                d += x[row, i] * np.float32(weights[o + 3 * step, i])
            for index, total in enumerate((a, b, c, d)):
                out[row, o + index * step] = total * scales[o + index * step]
    return out
