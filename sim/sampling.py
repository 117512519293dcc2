"""From logits to probabilities, the same way for both models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .errors import DraftlabError
from .protocols import LanguageModel, Logits, Scores
from .rule import Distribution
from .trace import Choice, TopK
from .tree import Parents

TOP_K = 3


def to_distribution(logits: Logits, temperature: float) -> Distribution:
    """Softmax at a temperature. Temperature 0 picks the best token, the lowest id on a tie."""
    best = int(logits.argmax())  # argmax stops at a NaN, so this one look finds any
    if not math.isfinite(logits[best]):
        raise DraftlabError("bad_logits")
    if temperature == 0:
        one_hot = np.zeros(len(logits))
        one_hot[best] = 1.0
        return one_hot
    with np.errstate(over="ignore"):  # a tiny temperature sends the losers to -inf, as it should
        weights = np.exp((logits.astype(np.float64) - logits[best]) / temperature)
    distribution: Distribution = weights / weights.sum()
    return distribution


def top_k(logits: Logits, count: int = TOP_K) -> TopK:
    """The model's likeliest tokens before any temperature, best first."""
    shifted = logits - logits.max()
    log_total = math.log(np.exp(shifted).sum())
    choices = []
    for _ in range(count):  # a few argmax calls beat sorting a whole vocabulary
        token = int(shifted.argmax())
        if shifted[token] == -np.inf:
            break
        choices.append(Choice(token, round(float(shifted[token]) - log_total, 6)))
        shifted[token] = -np.inf
    return tuple(choices)


@dataclass(frozen=True)
class Tempered:
    """A language model at a temperature, which is all that a target is."""

    model: LanguageModel
    temperature: float = 0.0

    @property
    def context_length(self) -> int:
        return self.model.context_length

    def score(self, tokens: Sequence[int], rows: int, parents: Parents = ()) -> Scores:
        logits = self.model.logits(tokens, rows, parents)
        return Scores(
            [to_distribution(row, self.temperature) for row in logits],
            tuple(top_k(row) for row in logits),
        )
