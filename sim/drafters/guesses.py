"""From a drafter's many guesses to the tree that is worth verifying."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..protocols import Draft
from ..trace import TopK
from .window import Window


@dataclass(frozen=True, eq=False)
class Guess:
    """A pick, never a sample: pruning samples by their confidence would bias the output."""

    token: int
    parent: "Guess | None"
    chance: float  # that it and all its ancestors are kept; never above its parent's
    favourites: TopK = ()


def spelled(guess: Guess | None) -> list[int]:
    """Its ancestors' tokens, then its own."""
    return [*spelled(guess.parent), guess.token] if guess else []


def likeliest(guesses: Iterable[Guess], count: int) -> list[Guess]:
    """Given parents before their children, the stable sort keeps them there."""
    return sorted(guesses, key=lambda guess: -guess.chance)[:count]


def worth_verifying(guesses: Iterable[Guess], window: Window, limit: int) -> list[Guess]:
    ranked = likeliest(guesses, limit)
    return ranked[: window.worth_verifying([guess.chance for guess in ranked])]


def likeliest_tree(
    guesses: Iterable[Guess], window: Window, limit: int, vocabulary_size: int
) -> Draft:
    kept = worth_verifying(guesses, window, limit)
    tokens = [guess.token for guess in kept]
    parents = [kept.index(guess.parent) + 1 if guess.parent else 0 for guess in kept]
    is_chain = parents == list(range(len(kept)))
    liked = tuple(guess.favourites for guess in kept)
    return picked(tokens, vocabulary_size)._replace(
        favourites=liked if any(liked) else (), parents=() if is_chain else parents
    )


def picked(tokens: list[int], vocabulary_size: int) -> Draft:
    """Tokens that were not drawn have a one-hot q."""
    one_hot = np.zeros((len(tokens), vocabulary_size))
    one_hot[range(len(tokens)), tokens] = 1.0
    return Draft(tokens, one_hot)
