"""Heads as the drafter that `sim` expects."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from models.cached import CachedModel
from models.heads.base import DraftCache, Heads
from sim.drafters.guesses import likeliest_tree, worth_verifying
from sim.drafters.window import Window
from sim.protocols import Draft
from sim.rule import Coin


@dataclass(frozen=True)
class HeadsDrafter:
    heads: Heads
    target: CachedModel  # the one that verifies, whose states come free with each pass
    window: Window
    cache: DraftCache = field(default_factory=DraftCache)

    def propose(self, tokens: Sequence[int], limit: int, coin: Coin) -> Draft:
        states = self.target.states(tokens[:-1])
        if not (limit and states) or len(states) < len(tokens) - 1:
            return Draft()  # the first pass has yet to read the prompt
        prune = partial(worth_verifying, window=self.window, limit=limit)
        guesses = self.heads.guess(states, tokens, self.cache, prune)
        return likeliest_tree(guesses, self.window, limit, self.target.vocabulary_size)
