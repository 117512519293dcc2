"""What all heads share: their weights, and the target's embeddings and output head."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.drafters.guesses import Guess
from sim.sampling import TOP_K, top_k
from sim.trace import Choice

POSITIONS = 4  # how far ahead heads are trained and measured
EPSILON = 1e-6
SCALE = ".scale"  # follows an 8-bit matrix's name, for the scale of each of its rows

Floats = NDArray[np.float32]
Stored = Mapping[str, NDArray[Any]]  # a file's tensors, named as in models/training/heads
Product = Callable[[Floats], Floats]  # of some rows and one matrix: rows @ matrix.T
Pack = Callable[[Floats], Product]  # takes the matrix, and may round it to 8 bits
Prune = Callable[[Sequence[Guess]], list[Guess]]


class TargetRows(NamedTuple):
    """The rows of the target's two tables, for any tokens."""

    embeddings: Callable[[Sequence[int]], Floats]
    head: Callable[[Sequence[int]], Floats]


@dataclass
class DraftCache:
    """What heads keep between the rounds of one run."""

    tokens: list[int] = field(default_factory=list)
    # (place, key or value, attention head, size)
    kv: Floats = field(default_factory=lambda: np.zeros(0, np.float32))

    # The text's tokens that the heads' vocabulary lacks, and their `output_rows`.
    rare: list[int] = field(default_factory=list)
    rare_rows: tuple[Floats, Floats] | None = None

    def write(self, start: int, kv: Floats) -> None:
        if start + len(kv) > len(self.kv):
            self.kv = np.resize(self.kv, (start + len(kv) + 128, *kv.shape[1:]))
        self.kv[start : start + len(kv)] = kv


class Heads:
    def __init__(self, stored: Stored, target: TargetRows, pack: Pack) -> None:
        self._pack, self._target = pack, target
        self.vocabulary = stored["vocabulary"]  # the ids that can be drafted
        self.mean: Floats = stored["mean"]
        self.spread: Floats = stored["spread"]
        tokens = self.vocabulary.tolist()
        self._mean_embedding = target.embeddings(tokens).mean(0)
        self._mean_row, self._sharpness = target.head(tokens).mean(0), stored["sharpness"]
        rows, self._bias = self.output_rows(tokens)
        self._head = pack(rows)
        self._build(stored, rows)

    def _build(self, stored: Stored, head: Floats) -> None:
        """Pack the matrices of this kind."""
        raise NotImplementedError

    def guess(
        self, states: Sequence[Floats], tokens: Sequence[int], cache: DraftCache, prune: Prune
    ) -> list[Guess]:
        """`states` are the target's, after every token but the last. Parents come first.

        `prune` says which guesses would be verified, so that no work goes into the others.
        """
        raise NotImplementedError

    def standardised(self, states: Sequence[Floats]) -> Floats:
        return (np.array(states, np.float32) - self.mean) / self.spread

    def embedded(self, tokens: Sequence[int]) -> Floats:
        return rms_norm(self._target.embeddings(tokens) - self._mean_embedding)

    def output_rows(self, tokens: Sequence[int]) -> tuple[Floats, Floats]:
        """The weights and biases that turn a standardised state into these tokens' logits."""
        rows = self._target.head(tokens)
        rows -= self._mean_row  # the same softmax from smaller logits
        bias = np.vecdot(rows, self.mean)
        rows *= self.spread * self._sharpness
        return rows, bias

    def logits(self, states: Floats) -> Floats:
        logits: Floats = self._head(states) + self._bias
        return logits


def matrix(stored: Stored, *names: str) -> Floats:
    """These layers' weights, one below the other."""
    return np.concatenate([stored[f"{n}.weight"] * stored[f"{n}.weight{SCALE}"] for n in names])


def linear(stored: Stored, name: str, pack: Pack) -> Product:
    product, bias = pack(matrix(stored, name)), stored.get(f"{name}.bias")
    return product if bias is None else lambda x: product(x) + bias


def bottleneck(stored: Stored, name: str, pack: Pack) -> Product:
    """A correction to add to a state."""
    inward, outward = linear(stored, f"{name}.0", pack), linear(stored, f"{name}.2", pack)
    return lambda x: outward(silu(inward(x)))


def best_choices(logits: Floats, tokens: NDArray[np.int64], count: int) -> list[list[Choice]]:
    """The best `count` of each row, whose columns stand for `tokens`."""
    return [
        [Choice(int(tokens[each.token]), each.log_probability) for each in top_k(row, count)]
        for row in logits
    ]


def children(parent: Guess | None, choices: Sequence[Choice]) -> list[Guess]:
    so_far, best = parent.chance if parent else 1.0, tuple(choices[:TOP_K])
    return [
        Guess(each.token, parent, so_far * each.probability, best + (each,) * (rank >= len(best)))
        for rank, each in enumerate(choices)
    ]


def rms_norm(x: Floats) -> Floats:
    normalised: Floats = x / np.sqrt(np.vecdot(x, x)[:, None] / x.shape[1] + EPSILON)
    return normalised


def silu(x: Floats) -> Floats:
    """x × sigmoid(x), by way of tanh, which cannot overflow."""
    half = x * np.float32(0.5)
    result: Floats = half + half * np.tanh(half)
    return result
