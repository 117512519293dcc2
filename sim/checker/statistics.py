"""What a rule's outcomes say about the text, and whether chance can explain them.

`counts[draft, accepted, added]` is how often a draft had that outcome.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from .cases import Array, Case

# By Chernoff's bound, chance passes this with probability below 2 / e^27. Over all the shares
# that are tested, a correct rule is accused less than once in a billion checks.
_BEYOND_CHANCE = 27


def surprise(share: ArrayLike, expected: ArrayLike, runs: ArrayLike) -> Array:
    """Of a mean of `runs` values between 0 and 1. Above 1, chance does not explain it."""
    a, b = (np.clip(np.asarray(each, float), 1e-300, 1 - 1e-12) for each in (share, expected))
    divergence = a * np.log(a / b) + (1 - a) * np.log((1 - a) / (1 - b))
    return np.asarray(np.multiply(runs, divergence) / _BEYOND_CHANCE)


def texts(case: Case, counts: Array) -> Iterator[tuple[Array, Array]]:
    """For 1, 2, … tokens: the share of each text under the rule, and under the target alone.

    Where a round ends early the target carries on, so any exact rule gives the same shares.
    """
    size, shares = case.vocabulary, counts / case.runs
    ended, wanted = np.zeros(1), np.ones(1)
    for k, p in enumerate(case.p):
        ends_here = shares[:, k].reshape(size**k, -1, size).sum(1)
        ended = ended.reshape(-1, 1) * p + ends_here
        wanted = wanted.reshape(-1, 1) * p
        going = shares[:, k + 1 :].sum((1, 2))
        yield ended + (going.reshape(*p.shape, -1).sum(2) if k < case.window else 0), wanted


def lengths(reaches: Array) -> Array:
    """From the chance that each guess is kept, the chance of keeping exactly 0, 1, … of them."""
    return -np.diff(reaches, axis=1, prepend=1, append=0)


def keep_chances(case: Case) -> Array:
    """min(1, p / q), by draft and position."""
    p, q = case.of_guesses(case.p_rows), case.of_guesses(case.q_rows)
    return np.asarray(np.minimum(p, q) / np.maximum(q, 1e-300))
