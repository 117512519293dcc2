"""Rules as students write them: right in different ways, and wrong in the usual ones."""

import numpy as np

GREEDY = """
def verify_greedy(draft, p):
    for i, token in enumerate(draft):
        if token != p[i].argmax():
            return i, p[i].argmax()
    return len(draft), p[-1].argmax()
"""
RESIDUAL = """
def residual(p, q):
    left = np.maximum(p - q, 0)
    return left / left.sum()
"""
VERIFY = """
def verify(draft, q, p, coin):
    u = coin()
    for i, x in enumerate(draft):
        if not coin() < p[i][x] / q[i][x]:
            return i, draw(residual(p[i], q[i]), coin)
    return len(draft), draw(p[-1], coin)
"""
SOLVED = {"greedy": GREEDY, "residual": RESIDUAL, "verify": VERIFY}
_TEST, _FIX = "coin() < p[i][x] / q[i][x]", "residual(p[i], q[i])"
CHANGES = {
    "no_residual": (_FIX, "p[i]"),
    "one_coin_for_all": ("not coin()", "not u"),
    "bonus_from_wrong_row": ("p[-1]", "p[len(draft) - 1]"),
    "bonus_from_wrong_row/first": ("p[-1]", "p[0]"),
    "bonus_from_wrong_row/q": ("p[-1]", "q[-1]"),
    "bonus_not_drawn": ("draw(p[-1], coin)", "p[-1].argmax()"),
    "accepts_everything": (_TEST, "True"),
    "ratio_upside_down": (_TEST, "coin() < q[i][x] / p[i][x]"),
    "test_reversed": (_TEST, "coin() > p[i][x] / q[i][x]"),
    "no_coin": (_TEST, "p[i][x] >= q[i][x]"),
    "greedy_test": (_TEST, "x == p[i].argmax()"),
    "no_ratio": (_TEST, "coin() < p[i][x]"),
    "test_from_wrong_row": (_TEST, "coin() < p[i + 1][x] / q[i][x]"),
    "residual_reversed": (_FIX, "residual(q[i], p[i])"),
    "residual_not_clipped": (_FIX, "abs(p[i] - q[i])"),
    "only_the_guess_removed": (_FIX, "p[i] * (np.arange(len(p[i])) != x)"),
    "correction_not_drawn": (f"draw({_FIX}, coin)", f"{_FIX}.argmax()"),
    "accepts_too_seldom": (
        f"not {_TEST}:\n            return i, draw({_FIX}, coin)",
        "(y := draw(p[i], coin)) != x:\n            return i, y",
    ),
    "biased": (
        f"not {_TEST}:\n            return i, draw({_FIX}, coin)",
        f"(u := coin()) >= p[i][x] / q[i][x]:\n            return i, draw({_FIX}, lambda: u)",
    ),
}


def with_mistake(name):
    assert CHANGES[name][0] in VERIFY
    return VERIFY.replace(*CHANGES[name])


def pick(odds, coin):
    """Not the project's `draw`, and from the other end."""
    left = coin() * sum(odds)
    for token in reversed(range(len(odds))):
        if odds[token] > 0 and (left := left - odds[(last := token)]) < 0:
            break
    return last


def compiled(source):
    names = {"np": np, "draw": pick}
    exec(RESIDUAL + source, names)
    return names["verify"]


def all_coins_first(draft, q, p, coin):
    rows = np.arange(len(draft))
    missed = [1 - coin() for _ in draft] * q[rows, draft] > p[rows, draft]
    n = np.append(missed, True).argmax()
    p[:-1] -= q  # it even writes on its arguments
    return [n, np.int32(pick(p[n].clip(0), coin))]


def own_generator(draft, q, p, coin, rng=np.random.default_rng(1)):  # noqa: B008
    for i, x in enumerate(draft):
        if rng.random() >= min(1, p[i, x] / q[i, x]):
            while rng.random() * p[i, y := pick(p[i], rng.random)] < q[i, y]:
                pass  # rejection sampling, with no residual in sight
            return i, y
    return len(draft), pick(p[-1], rng.random)


def block_verification(draft, q, p, coin):
    """Sun et al., arXiv 2403.10444. It is exact, and accepts more than the usual rule."""
    weight, kept, odds = 1.0, 0, None
    for i in range(len(draft) + 1):
        left = np.maximum(weight * p[i] - (q[i] if i < len(draft) else 0), 0)
        total = left.sum() + 1 - weight
        if i == 0 or (total > 0 and coin() < left.sum() / total) or (total == 0 and i < len(draft)):
            kept, odds = i, left
        if i < len(draft):
            weight = min(1.0, weight * p[i][draft[i]] / q[i][draft[i]])
    return kept, pick(odds, coin)
