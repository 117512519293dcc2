"""One sampled token at a time, under the real rule and under rules that tempt people."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .rule import Coin, Distribution, Distributions, Rule, draw, residual, verify


def _from_target(
    draft: Sequence[int], q: Distributions, p: Distributions, coin: Coin
) -> tuple[int, int]:
    """Biased: the real test, but the correction comes from p and not from the residual."""
    accepted, _ = verify(draft, q, p, coin)
    return accepted, draw(p[accepted], coin)


def _accept_all(
    draft: Sequence[int], q: Distributions, p: Distributions, coin: Coin
) -> tuple[int, int]:
    """Biased: the output is simply the drafter's."""
    return len(draft), draw(p[len(draft)], coin)


def _match(draft: Sequence[int], q: Distributions, p: Distributions, coin: Coin) -> tuple[int, int]:
    """Exact too, but it accepts less often: the target draws, and a draft must equal the draw."""
    for i, token in enumerate(draft):
        if (own := draw(p[i], coin)) != token:
            return i, own
    return len(draft), draw(p[len(draft)], coin)


@dataclass(frozen=True)
class Variant:
    rule: Rule
    # For a broken rule, the distribution that it really gives, from p and q.
    broken_output: Callable[[Distribution, Distribution], Distribution] | None = None

    def bias(self, p: Distribution, q: Distribution) -> Distribution:
        """By token, exactly: how much more often it comes out than the target wants."""
        return (self.broken_output(p, q) - p if self.broken_output else 0 * p).round(12)


RULES = {
    "exact": Variant(verify),
    "from_target": Variant(
        _from_target, lambda p, q: overlap(p, q) + (1 - overlap(p, q).sum()) * p
    ),
    "accept_all": Variant(_accept_all, lambda p, q: q),
    "match": Variant(_match),
}


@dataclass(frozen=True)
class Draw:
    proposed: int
    coin: float  # the one that the test used
    accepted: bool
    token: int
    landing: float | None  # where a correction fell within its share of the residual, from 0 to 1


@dataclass(frozen=True)
class Histogram:
    counts: tuple[int, ...]
    acceptance: float
    biased: bool  # further from p than chance explains


def overlap(p: Distribution, q: Distribution) -> Distribution:
    """Its sum is the acceptance rate."""
    return np.minimum(p, q)


def keep_chance(p: Distribution, q: Distribution, token: int) -> float:
    return min(1.0, float(p[token] / q[token]))


def one_draw(p: Distribution, q: Distribution, seed: int) -> Draw:
    coins = np.random.default_rng(seed).random(3).tolist()
    coin = iter(coins).__next__
    proposed = draw(q, coin)
    accepted, added = verify([proposed], [q], [p, p], coin)
    if accepted:
        return Draw(proposed, coins[1], True, proposed, None)
    shares = residual(p, q)
    landing = (coins[2] - shares[:added].sum()) / shares[added]
    return Draw(proposed, coins[1], False, added, float(landing))


def many_draws(p: Distribution, q: Distribution, rule: Rule, count: int, seed: int) -> Histogram:
    coin = np.random.default_rng(seed).random
    counts, kept = np.zeros(len(p), int), 0
    for _ in range(count):
        proposed = draw(q, coin)
        accepted, added = rule([proposed], [q], [p, p], coin)
        counts[proposed if accepted else added] += 1
        kept += accepted
    # Five standard deviations: the exact rule is accused about once in a million tries.
    biased = np.abs(counts - count * p) > 5 * np.sqrt(count * p * (1 - p)) + 1e-6
    return Histogram(tuple(counts.tolist()), kept / count, bool(biased.any()))
