"""The accept/reject rule. p is the target's distribution and q the drafter's.

Greedy decoding needs no rule of its own: at temperature 0 both distributions are one-hot.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .tree import Parents

Distribution = NDArray[np.float64]
Distributions = Sequence[Distribution] | NDArray[np.float64]
Coin = Callable[[], float]  # a fresh uniform number in [0, 1) at each call
Rule = Callable[[Sequence[int], Distributions, Distributions, Coin], tuple[int, int]]


def verify(
    draft: Sequence[int], q: Distributions, p: Distributions, coin: Coin, parents: Parents = ()
) -> tuple[int, int]:
    """Return the number of the last guess that survives, or 0, and the token the target adds."""
    reached, wanted = 0, p[0]
    for i, token in enumerate(draft):
        # Discard a guess that does not follow what has been kept. In a chain, all after a miss.
        if (parents[i] if parents else i) != reached:
            continue
        # Accept with probability min(1, p / q). After a rejection, p becomes the residual.
        if coin() * q[i][token] < wanted[token]:
            reached, wanted = i + 1, p[i + 1]
        else:
            wanted = residual(wanted, q[i])
    # The same pass supplies one more token: a correction, or a bonus if nothing was rejected.
    return reached, draw(wanted, coin)


def residual(p: Distribution, q: Distribution) -> Distribution:
    """What the target wants more than the drafter does, normalised."""
    excess = np.maximum(p - q, 0.0)
    total = excess.sum()
    # Nothing is left over only when p equals q, where rounding alone can cause a rejection.
    return excess / total if total > 0 else p


def draw(distribution: ArrayLike, coin: Coin) -> int:
    """Draw one token. A token with probability 0 is never drawn, whatever the coin."""
    cumulative = np.asarray(distribution).cumsum()
    return int(cumulative.searchsorted(coin() * cumulative[-1], side="right"))
