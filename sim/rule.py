"""The accept/reject rule. p is the target's distribution and q the drafter's.

Greedy decoding needs no rule of its own: at temperature 0 both distributions are one-hot.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Distribution = NDArray[np.float64]
Distributions = Sequence[Distribution] | NDArray[np.float64]
Coin = Callable[[], float]  # a fresh uniform number in [0, 1) at each call
Rule = Callable[[Sequence[int], Distributions, Distributions, Coin], tuple[int, int]]


def verify(draft: Sequence[int], q: Distributions, p: Distributions, coin: Coin) -> tuple[int, int]:
    """Return how many draft tokens survive, and the token that the target adds."""
    for i, token in enumerate(draft):
        # Accept with probability min(1, p / q).
        if coin() * q[i][token] < p[i][token]:
            continue
        # Rejected: discard the rest, and draw the correction from the residual.
        return i, draw(residual(p[i], q[i]), coin)
    # All accepted: the same pass already holds the next distribution, so draw a bonus.
    return len(draft), draw(p[len(draft)], coin)


def residual(p: Distribution, q: Distribution) -> Distribution:
    """What the target wants more than the drafter does, normalised."""
    excess = np.maximum(p - q, 0.0)
    total = excess.sum()
    # Nothing is left over only when p equals q, where rounding alone can cause a rejection.
    return excess / total if total > 0 else p


def draw(distribution: Distribution, coin: Coin) -> int:
    """Draw one token. A token with probability 0 is never drawn, whatever the coin."""
    cumulative = distribution.cumsum()
    return int(cumulative.searchsorted(coin() * cumulative[-1], side="right"))
