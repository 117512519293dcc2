"""A Llama-style decoder's whole forward pass, as tasks for a team."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from models.backends.cpu import steps
from models.backends.cpu.compiler import Floats, Integers, compiled
from models.backends.cpu.product import Matrices, multiply, room_for, shares
from models.backends.cpu.team import Team, claim, finish, in_stages, split
from sim import tree
from sim.tree import Parents

# What a task does. The products come first, in the order of `Weights.matrices`.
QKV, ATTENTION_OUT, GATE_AND_UP, DOWN, HEAD, _NORMALISE, _ROTATE, _ATTEND, _ACTIVATE = range(9)


class Weights(NamedTuple):
    matrices: tuple[Matrices, ...]
    norms: Floats  # two for each layer, and the final one
    frequencies: Floats  # of the rotary embedding
    heads: int
    epsilon: float


class _Pass(NamedTuple):
    """Arrays have a row for each token that is read."""

    cache: Floats  # (layer, keys or values, head, place, size)
    start: int  # the first row's place in it
    parents: Integers  # the place of the token that each follows
    positions: Integers
    cos: Floats
    sin: Floats
    hidden: Floats
    inputs: tuple[Floats, ...]  # of each product
    outputs: tuple[Floats, ...]


class Decoder:
    def __init__(self, weights: Weights, team: Team) -> None:
        self._weights, self._team = weights, team
        matrices, heads = [*weights.matrices], weights.heads
        layers, ranges = len(matrices[0].weights), [shares(m, team.size) for m in matrices]
        self._tasks = {p: in_stages(_stages(layers, ranges, heads, p)) for p in (1, team.size)}

    def forward(
        self, cache: Floats, start: int, embedded: Floats, rows: int, parents: Parents
    ) -> tuple[Floats, Floats]:
        """The logits of the last `rows` tokens, and the last hidden state of all."""
        (count, width), matrices = embedded.shape, self._weights.matrices
        positions = np.array(tree.positions(start, count, parents), np.int64)
        angles = (positions[:, None].astype(np.float32) * self._weights.frequencies).astype(float)
        follows = np.arange(start - 1, start + count - 1)
        if parents:
            follows[-len(parents) :] = np.add(parents, start + count - len(parents) - 1)
        normalised, update = room_for(count, width), room_for(count, width)
        update[:, :width] = embedded
        mixed, activated = (room_for(count, matrices[n].inputs) for n in (ATTENTION_OUT, DOWN))
        qkv, gate_and_up = (room_for(count, matrices[n].outputs) for n in (QKV, GATE_AND_UP))
        logits = room_for(rows, matrices[HEAD].outputs)
        this = _Pass(
            cache,
            start,
            follows,
            positions,
            np.cos(angles).astype(np.float32),
            np.sin(angles).astype(np.float32),
            np.zeros((count, width), np.float32),
            (normalised, mixed, normalised, activated, normalised[-rows:]),
            (qkv, update, gate_and_up, update, logits),
        )
        # The small steps of a few rows are over before a second thread could be told of them.
        tasks = self._tasks[1 if count <= 8 else self._team.size]
        self._team.run(_work, tasks, self._weights, this)
        return logits[:, : matrices[HEAD].outputs], normalised[:, :width]


def _stages(
    layers: int, blocks: Sequence[Sequence[tuple[int, int]]], heads: int, parts: int
) -> Iterator[list[tuple[int, ...]]]:
    """A task is a step, a layer, and a range of blocks, a head or one of some parts of the rows."""
    by_rows = [(part, parts) for part in range(parts)]
    ranges = dict(enumerate(blocks)) | {_ATTEND: split(heads, heads)}
    for layer in range(layers):
        order = [(_NORMALISE, 2 * layer), (QKV, layer), (_ROTATE, layer), (_ATTEND, layer)]
        order += [(ATTENTION_OUT, layer), (_NORMALISE, 2 * layer + 1), (GATE_AND_UP, layer)]
        order += [(_ACTIVATE, layer), (DOWN, layer)]
        order += [(_NORMALISE, 2 * layers), (HEAD, 0)] * (layer == layers - 1)
        for step, index in order:
            yield [(step, index, *each) for each in ranges.get(step, by_rows)]


@compiled
def _work(board: Integers, tasks: Integers, leads: bool, weights: Weights, this: _Pass) -> None:
    count = len(this.hidden)
    places = np.arange(this.start + count)
    scores = np.empty(this.start + count + 3, np.float32)
    while True:
        task = claim(board, tasks, leads)
        if task < 0:
            return
        step, layer, first, stop = tasks[task, 1], tasks[task, 2], tasks[task, 3], tasks[task, 4]
        if step <= HEAD:
            x, out = this.inputs[step], this.outputs[step]
            multiply(weights.matrices[step], layer, first, stop, x, out)
        elif step == _ATTEND:
            _attend(this, layer, first, weights.heads, places, scores)
        else:
            for row in range(count * first // stop, count * (first + 1) // stop):
                _small_step(weights, this, step, layer, row)
        finish(board)


@compiled
def _small_step(weights: Weights, this: _Pass, step: int, layer: int, row: int) -> None:
    if step == _NORMALISE:
        update, out = this.outputs[DOWN][row], this.inputs[QKV][row]
        steps.add_and_normalise(
            this.hidden[row], update, weights.norms[layer], weights.epsilon, out
        )
    elif step == _ROTATE:
        qkv, cos, sin = this.outputs[QKV][row], this.cos[row], this.sin[row]
        steps.rotate_and_cache(qkv, weights.heads, cos, sin, this.cache[layer], this.start + row)
    else:
        both, width = this.outputs[GATE_AND_UP][row], weights.matrices[DOWN].inputs
        steps.gated_silu(both[:width], both[width:], this.inputs[DOWN][row])


@compiled
def _attend(this: _Pass, layer: int, head: int, heads: int, places: Integers, room: Floats) -> None:
    """A guess in a tree reads its ancestors in the order of a plain text, so the bits agree."""
    _, _, kv_heads, _, size = this.cache.shape
    keys = this.cache[layer, 0, head * kv_heads // heads]
    values = this.cache[layer, 1, head * kv_heads // heads]
    for row in range(len(this.hidden)):
        position, place = this.positions[row], this.start + row
        seen = position + 1
        while place >= this.start:
            places[position] = place
            position, place = position - 1, this.parents[place - this.start]
        query, out = (
            this.outputs[QKV][row, head * size :],
            this.inputs[ATTENTION_OUT][row, head * size :],
        )
        steps.attend(query, keys, values, places[:seen], room, out)
