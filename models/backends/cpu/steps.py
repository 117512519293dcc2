"""Everything between the matrix products. Each step works on one row, so rows cannot differ."""

import numpy as np

from models.backends.cpu.compiler import Floats, Integers, compiled


@compiled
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


@compiled
def add_and_normalise(
    hidden: Floats, update: Floats, weight: Floats, epsilon: float, out: Floats
) -> None:
    """Add `update` to `hidden` in place, and write the sum's RMS normalisation."""
    width, squares = len(weight), np.float32(0)
    for i in range(width):
        hidden[i] += update[i]
    for i in range(width):
        squares += hidden[i] * hidden[i]
    scale = np.float32(1 / np.sqrt(squares / width + epsilon))
    for i in range(width):
        out[i] = hidden[i] * scale * weight[i]


@compiled
def gated_silu(gates: Floats, ups: Floats, out: Floats) -> None:
    one = np.float32(1)
    for i in range(len(gates)):
        small = _exp(-abs(gates[i]))
        out[i] = gates[i] * (one if gates[i] > 0 else small) / (one + small) * ups[i]


@compiled
def rotate_and_cache(
    qkv: Floats, heads: int, cos: Floats, sin: Floats, cache: Floats, place: int
) -> None:
    """Give queries and keys their position, in place, and store the keys and values.

    `cache` is (keys or values, head, place, size).
    """
    _, kv_heads, _, size = cache.shape
    for slot in range(heads + kv_heads):
        firsts, seconds = qkv[slot * size :], qkv[slot * size + len(cos) :]
        for i in range(len(cos)):
            a, b = firsts[i], seconds[i]
            firsts[i], seconds[i] = a * cos[i] - b * sin[i], b * cos[i] + a * sin[i]
    for slot in range(2 * kv_heads):
        source, stored = (
            qkv[(heads + slot) * size :],
            cache[slot // kv_heads, slot % kv_heads, place],
        )
        for i in range(size):
            stored[i] = source[i]


@compiled
def attend(
    query: Floats, keys: Floats, values: Floats, places: Integers, weights: Floats, out: Floats
) -> None:
    """One head, over these `places` of the cache. `weights` is room for 3 more than them.

    Four places go through each inner loop, which is what keeps a long text from slowing down.
    """
    size, seen = keys.shape[1], len(places)
    for t in range(0, seen, 4):
        p, q, r, s = _four(places, t)
        a = b = c = d = np.float32(0)
        for i in range(size):
            a += query[i] * keys[p, i]
            b += query[i] * keys[q, i]
            c += query[i] * keys[r, i]
            d += query[i] * keys[s, i]
        weights[t], weights[t + 1], weights[t + 2], weights[t + 3] = a, b, c, d
    best, total, scale = np.float32(-np.inf), np.float32(0), np.float32(1 / np.sqrt(size))
    for t in range(seen):
        best = weights[t] if weights[t] > best else best
    for t in range(seen):
        weights[t] = _exp((weights[t] - best) * scale)
        total += weights[t]
    for t in range(seen, seen + 3):
        weights[t] = 0
    for i in range(size):
        out[i] = 0
    for t in range(0, seen, 4):
        p, q, r, s = _four(places, t)
        a, b, c, d = weights[t], weights[t + 1], weights[t + 2], weights[t + 3]
        for i in range(size):
            out[i] += a * values[p, i] + b * values[q, i] + c * values[r, i] + d * values[s, i]
    for i in range(size):
        out[i] /= total


@compiled
def _four(places: Integers, t: int) -> tuple[np.uint64, np.uint64, np.uint64, np.uint64]:
    """From `t` on, with the last repeated where there are no more."""
    last = len(places) - 1
    return (
        np.uint64(places[t]),
        np.uint64(places[min(t + 1, last)]),
        np.uint64(places[min(t + 2, last)]),
        np.uint64(places[min(t + 3, last)]),
    )
