"""The classic drafter: a smaller language model that writes a few tokens ahead."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..protocols import Draft, LanguageModel, Logits
from ..rule import Coin, Distribution, draw
from ..sampling import to_distribution, top_k
from ..trace import TopK
from .guesses import picked
from .window import Window


@dataclass(frozen=True)
class ModelDrafter:
    model: LanguageModel
    window: Window
    target_vocabulary_size: int
    temperature: float = 0.0
    end_tokens: Collection[int] = ()

    def propose(self, tokens: Sequence[int], limit: int, coin: Coin) -> Draft:
        # Two models with one tokenizer may pad their embeddings differently. A stand-in for an
        # id that this model lacks can only cost acceptance.
        known = self.model.vocabulary_size
        text = [token if token < known else 0 for token in tokens]
        limit = min(limit, self.model.context_length - len(text))
        distributions: list[Distribution] = []
        liked: list[TopK] = []
        confidences: list[float] = []

        # The window decides before each draw. Dropping a token after seeing it would bias the
        # output, because q would no longer be the distribution of what gets verified.
        while len(confidences) < limit and self.window.wants_more(confidences):
            logits = self._in_target_vocabulary(self.model.logits(text, 1)[0])
            distributions.append(to_distribution(logits, self.temperature))
            liked.append(top_k(logits))
            confidences.append(liked[-1][0].probability)
            text.append(draw(distributions[-1], coin))
            if text[-1] in self.end_tokens:
                break
        return Draft(text[len(tokens) :], distributions, tuple(liked))

    def _in_target_vocabulary(self, logits: Logits) -> Logits:
        missing = self.target_vocabulary_size - len(logits)
        if missing <= 0:
            return logits[: self.target_vocabulary_size]
        return np.concatenate([logits, np.full(missing, -np.inf, logits.dtype)])


@dataclass(frozen=True)
class GivenDrafter:
    """Tokens that were not drawn, such as a person's guess."""

    guess: Sequence[int]
    target_vocabulary_size: int

    def propose(self, tokens: Sequence[int], limit: int, coin: Coin) -> Draft:
        return picked(list(self.guess[:limit]), self.target_vocabulary_size)
