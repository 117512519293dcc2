"""The shape of a draft.

Guesses are numbered from 1, and 0 is the text so far. `parents[i]` is the number of the guess that
the one at index i follows, which always comes earlier. No parents at all means a chain.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Parents = Sequence[int]


def path_to(number: int, parents: Parents) -> Sequence[int]:
    """The indices of a guess's ancestors, then its own."""
    if not parents:
        return range(number)
    path = []
    while number:
        path.append(number - 1)
        number = parents[number - 1]
    return path[::-1]


def depths(parents: Parents) -> list[int]:
    found = [0]
    for parent in parents:
        found.append(found[parent] + 1)
    return found[1:]


def positions(start: int, count: int, parents: Parents) -> list[int]:
    """The positions of `count` tokens, if the last ones are this tree. Siblings share one."""
    trunk = start + count - len(parents)
    return [*range(start, trunk), *(trunk - 1 + depth for depth in depths(parents))]


def mask(parents: Parents) -> NDArray[np.bool_]:
    """Row i says which guesses guess i may read: itself and its ancestors."""
    visible = np.eye(len(parents), dtype=np.bool_)
    for index, parent in enumerate(parents):
        if parent:
            visible[index] |= visible[parent - 1]
    return visible


def visible(start: int, count: int, parents: Parents) -> NDArray[np.bool_]:
    """What each of `count` new tokens may read of all so far, if the last ones are this tree."""
    allowed = np.tri(count, start + count, start, dtype=np.bool_)
    if parents:
        allowed[-len(parents) :, -len(parents) :] = mask(parents)
    return allowed


def follow(guesses: Sequence[int], parents: Parents, text: Sequence[int]) -> list[int]:
    """The indices of the guesses that spell the beginning of `text`."""
    path: list[int] = []
    for index, (token, parent) in enumerate(zip(guesses, parents, strict=True)):
        reached = path[-1] + 1 if path else 0
        if parent == reached and len(path) < len(text) and token == text[len(path)]:
            path.append(index)
    return path
