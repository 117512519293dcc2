"""Prompt lookup (Saxena, 2023): find the text's ending earlier in it, and copy on from there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import theory
from ..protocols import Draft, Drafter
from ..rule import Coin
from ..trace import Choice
from .guesses import Guess, likeliest_tree
from .window import Window

_LONGEST_MATCH = 12
_SURE_MATCH = 4
_SHARE_IN_A_MIX = 0.65  # a copy that EAGLE did not think of is right less often than most


@dataclass(frozen=True)
class LookupDrafter:
    window: Window
    target_vocabulary_size: int

    def propose(self, tokens: Sequence[int], limit: int, coin: Coin) -> Draft:
        matched, source = longest_match(tokens)
        text, chance = list(tokens), 1.0
        guesses: list[Guess] = []
        for ahead in range(theory.WINDOWS[-1] if matched else 0):
            text.append(text[source + ahead])  # a repeating text is copied from the copy
            chance *= _chance_of_going_on(matched + ahead)
            guesses.append(Guess(text[-1], guesses[-1] if guesses else None, chance))
        return likeliest_tree(guesses, self.window, limit, self.target_vocabulary_size)


@dataclass(frozen=True)
class CopyingRepeats:
    """Where the text repeats, lookup is about as often right as `drafter`, and takes no time."""

    lookup: LookupDrafter
    drafter: Drafter

    def propose(self, tokens: Sequence[int], limit: int, coin: Coin) -> Draft:
        repeats = longest_match(tokens)[0] >= _SURE_MATCH
        if repeats and (copied := self.lookup.propose(tokens, limit, coin)).tokens:
            return copied
        return self.drafter.propose(tokens, limit, coin)


def with_copy(choices: Sequence[Choice], tokens: Sequence[int]) -> list[Choice]:
    """Another drafter's odds for what follows `tokens`, mixed with lookup's guess. Best first."""
    matched, source = longest_match(tokens)
    if not matched:
        return list(choices)
    share = _SHARE_IN_A_MIX * _chance_of_going_on(matched)
    odds = {each.token: (1 - share) * each.probability for each in choices}
    odds[tokens[source]] = odds.get(tokens[source], 0) + share
    ranked = sorted(filter(odds.get, odds), key=lambda token: -odds[token])
    return [Choice(token, round(math.log(odds[token]), 6)) for token in ranked]


def _chance_of_going_on(matched: int) -> float:
    """Fitted to the default target's answers: 0.16 after one token, 0.45 after two, then to 0.9."""
    return (matched - 0.7) / (matched + 0.9)


def longest_match(tokens: Sequence[int]) -> tuple[int, int]:
    """How many of the last tokens occur earlier, and the index after their latest occurrence."""
    text = np.array(tokens)
    after = np.arange(1, len(text))
    best = 0, 0
    for length in range(1, min(_LONGEST_MATCH, len(text) - 1) + 1):
        after = after[after >= length]
        after = after[text[after - length] == text[-length]]
        if not len(after):
            break
        best = length, int(after[-1])
    return best
