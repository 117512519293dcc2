"""What to expect on average, after Leviathan, Kalman and Matias (arXiv 2211.17192).

Acceptances are taken as independent. Costs are in units of one plain target step.
"""

import math

WINDOWS = range(1, 13)


def tokens_per_pass(acceptance: float, window: float) -> float:
    """E = 1 + α + … + α^γ. A fractional window is a mix of the two whole ones around it."""
    whole = int(window)
    # The sum, unlike its closed form, needs no care at α = 1.
    expected = sum(acceptance**k for k in range(whole + 1))
    return expected + (window - whole) * acceptance ** (whole + 1)


def round_cost(window: float, draft_cost: float, verify_cost: float = 1.0) -> float:
    return window * draft_cost + verify_cost


def speedup(
    acceptance: float, window: float, draft_cost: float = 0.0, verify_cost: float = 1.0
) -> float:
    return tokens_per_pass(acceptance, window) / round_cost(window, draft_cost, verify_cost)


def operations_factor(acceptance: float, window: int, draft_cost: float = 0.0) -> float:
    """How many times plain decoding's arithmetic is done: the target scores every position."""
    return (window * draft_cost + window + 1) / tokens_per_pass(acceptance, window)


def kept_share(acceptance: float, window: int) -> float:
    """Accepted / drafted. It is below α, because a rejection discards what follows it."""
    return (tokens_per_pass(acceptance, window) - 1) / window


def break_even_acceptance(
    window: int, draft_cost: float = 0.0, verify_cost: float = 1.0
) -> float | None:
    """The lowest α that is not slower than plain decoding; None if even α = 1 is slower."""
    cost = round_cost(window, draft_cost, verify_cost)
    if math.isclose(cost, window + 1, rel_tol=1e-12):
        return 1.0
    return acceptance_behind(cost, window) if cost < window + 1 else None


def acceptance_behind(expected: float, window: float) -> float:
    """The α at which chains of this length give `expected` tokens per pass."""
    if expected <= 1:
        return 0.0
    low, high = 0.0, 1.0
    for _ in range(60):  # E rises with α, so bisect
        middle = (low + high) / 2
        low, high = (middle, high) if tokens_per_pass(middle, window) < expected else (low, middle)
    return high


def best_window(acceptance: float, draft_cost: float = 0.0, verify_cost: float = 1.0) -> int:
    """The fastest window of 1 to 12, the smallest on a tie."""
    if draft_cost == 0:  # any α above 0 gains from every extra token, if too little for a float
        return WINDOWS[-1] if acceptance > 0 else WINDOWS[0]
    speedups = {window: speedup(acceptance, window, draft_cost, verify_cost) for window in WINDOWS}
    best = max(speedups.values())
    return next(w for w, value in speedups.items() if math.isclose(value, best, rel_tol=1e-12))
