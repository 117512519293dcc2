"""Matrix products with 16-bit or 8-bit weights and float32 arithmetic."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.backends.cpu.compiler import LANES, Floats, Integers, compiled
from models.backends.cpu.team import Team, claim, finish, in_stages, split
from models.backends.cpu.tile import (
    BFLOAT16,
    BLOCK,
    FLOAT16,
    INT8,
    MOST_ROWS,
    PANEL,
    WEIGHT_BYTES,
    tile,
)

# How (panel, vector, lane, input) are nested in memory.
_ORDERS = {BFLOAT16: (0, 3, 2, 1), FLOAT16: (0, 3, 1, 2), INT8: (3, 0, 1, 2)}
_CACHE_LINE = 64
_TASK_BYTES = 100_000  # of weights. Less is not worth sharing out
_TASKS_A_THREAD = 4  # so that a slow core can take fewer


class Matrices(NamedTuple):
    """One for each layer, all of one shape."""

    kind: int  # how a weight is stored
    inputs: int
    outputs: int
    weights: NDArray[np.uint8]  # (layer, block, byte), in the order of tile.py
    scales: Floats  # (layer, output), like the biases padded to whole blocks
    biases: Floats


def empty_matrices(kind: int, layers: int, outputs: int, inputs: int) -> Matrices:
    blocks = -(-outputs // BLOCK)
    shape = (layers, blocks, BLOCK * inputs * WEIGHT_BYTES[kind])
    room = np.zeros(np.prod(shape) + _CACHE_LINE, np.uint8)
    weights = room[-room.ctypes.data % _CACHE_LINE :][: np.prod(shape)].reshape(shape)
    scales = np.ones((layers, blocks * BLOCK), np.float32)
    return Matrices(kind, inputs, outputs, weights, scales, np.zeros_like(scales))


def store(matrices: Matrices, layer: int, weight: NDArray[Any], bias: Floats | None = None) -> None:
    """`weight` is (output, input): the bits of 16-bit weights, or float32 to round to 8 bits."""
    if bias is not None:
        matrices.biases[layer, : len(bias)] = bias
    for block, packed in enumerate(matrices.weights[layer]):
        rows = weight[block * BLOCK :][:BLOCK]
        rows = np.pad(rows, ((0, BLOCK - len(rows)), (0, 0))) if len(rows) < BLOCK else rows
        if matrices.kind == INT8:
            scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / 127
            matrices.scales[layer, block * BLOCK :][:BLOCK] = scales
            with np.errstate(invalid="ignore"):  # a NaN lives on in its scale
                rows = np.rint(rows / scales[:, None]).astype(np.int8)
        arranged = rows.reshape(BLOCK // PANEL, 2, LANES, -1).transpose(_ORDERS[matrices.kind])
        packed.view(rows.dtype).reshape(arranged.shape)[:] = arranged


def shares(matrices: Matrices, threads: int) -> list[tuple[int, int]]:
    """Ranges of blocks, one for each task."""
    _, blocks, size = matrices.weights.shape
    return _shares(blocks, size, threads)


def _shares(blocks: int, size: int, threads: int) -> list[tuple[int, int]]:
    """As many for each thread, or one would be left to finish a stage alone."""
    if threads == 1:
        return split(blocks, 1)
    parts = blocks * size // _TASK_BYTES
    each = min(max(parts // (threads * _TASKS_A_THREAD), 1), _TASKS_A_THREAD)
    return split(blocks, min(max(parts, 1), threads * each))


def room_for(rows: int, width: int) -> Floats:
    """With whole blocks, and a stride that does not send every row to the same cache set."""
    return np.empty((rows, -(-width // BLOCK) * BLOCK + LANES), np.float32)


@compiled
def multiply(matrices: Matrices, layer: int, first: int, stop: int, x: Floats, out: Floats) -> None:
    """These blocks of x @ weights.T + biases."""
    batches = (len(x) + MOST_ROWS - 1) // MOST_ROWS
    for block in range(first, stop):
        output = 4 * (layer * matrices.scales.shape[1] + block * BLOCK)
        weights = matrices.weights.strides[0] * layer + matrices.weights.strides[1] * block
        for batch in range(batches):
            row, end = len(x) * batch // batches, len(x) * (batch + 1) // batches
            operands = (
                np.int64(x.ctypes.data) + row * 4 * x.shape[1],
                4 * x.shape[1],
                np.int64(matrices.weights.ctypes.data) + weights,
                matrices.inputs,
                np.int64(matrices.scales.ctypes.data) + output,
                np.int64(matrices.biases.ctypes.data) + output,
                np.int64(out.ctypes.data) + 4 * (row * out.shape[1] + block * BLOCK),
                4 * out.shape[1],
            )
            tile(matrices.kind, end - row, operands)


def product(team: Team, matrices: Matrices, x: Floats) -> Floats:
    """Of a single matrix, for callers whose other steps are in Python."""
    if x.shape[1] != matrices.inputs:  # the kernels check no bounds
        raise ValueError(f"{x.shape[1]} inputs for {matrices.inputs}")
    out = room_for(len(x), matrices.outputs)
    tasks = _tasks(*matrices.weights.shape[1:], team.size)
    team.run(_work, tasks, matrices, np.ascontiguousarray(x, np.float32), out)
    return np.ascontiguousarray(out[:, : matrices.outputs])


@cache
def _tasks(blocks: int, size: int, threads: int) -> Integers:
    return in_stages([_shares(blocks, size, threads)])


@compiled
def _work(
    board: Integers, tasks: Integers, leads: bool, matrices: Matrices, x: Floats, out: Floats
) -> None:
    while True:
        task = claim(board, tasks, leads)
        if task < 0:
            return
        multiply(matrices, len(matrices.weights) - 1, tasks[task, 1], tasks[task, 2], x, out)
        finish(board)
