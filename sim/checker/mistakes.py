"""Naming what is wrong with a biased rule: which known mistake predicts its outcomes."""

from functools import reduce

import numpy as np

from .cases import Array, Case
from .statistics import keep_chances, lengths, surprise

UNKNOWN = "biased"
_RIGHT = ""


def name_of(case: Case, counts: Array) -> str:
    """The test, the correction and the bonus are judged apart, so one mistake hides no other."""
    parts = (
        (counts.sum(2), _tests(case)),
        (counts[:, :-1], _corrections(case)),
        (counts[:, -1], _bonuses(case)),
    )
    for seen, predictions in parts:
        runs = seen.sum(-1, keepdims=True)
        misfit = {
            name: surprise(seen / np.maximum(runs, 1), predicted, runs).max(initial=0)
            for name, predicted in predictions.items()
        }
        if misfit[_RIGHT] > 1:
            best = min(misfit, key=misfit.__getitem__)
            return best.partition("/")[0] if misfit[best] <= 1 else UNKNOWN
    return UNKNOWN


def _tests(case: Case) -> dict[str, Array]:
    """By draft, the chance of each number of accepted guesses."""
    p, q, keep = case.of_guesses(case.p_rows), case.of_guesses(case.q_rows), keep_chances(case)
    later = case.of_guesses(case.p_rows[:, 1:])
    each = {
        _RIGHT: keep,
        "accepts_everything": np.ones_like(keep),
        "ratio_upside_down": np.minimum(p, q) / np.maximum(p, 1e-300),
        "test_reversed": 1 - keep,
        "no_coin": (p >= q) * 1.0,
        "greedy_test": (case.drafts == case.p_rows[:, :-1].argmax(2)) * 1.0,
        "no_ratio": p,
        "test_from_wrong_row": np.minimum(later, q) / np.maximum(q, 1e-300),
    }
    counted = [reduce(np.convolve, ([1 - c, c] for c in row), np.ones(1)) for row in keep]
    return {name: lengths(chance.cumprod(1)) for name, chance in each.items()} | {
        "one_coin_for_all": lengths(np.minimum.accumulate(keep, 1)),
        "goes_on_after_a_miss": np.array(counted),
    }


def _corrections(case: Case) -> dict[str, Array]:
    """By draft and position of the miss."""
    p, q = case.p_rows[:, :-1], case.q_rows
    excess = np.maximum(p - q, 0)
    weights = {
        _RIGHT: excess,
        "no_residual": p,
        "residual_reversed": np.maximum(q - p, 0),
        "residual_not_clipped": np.abs(p - q),
        "only_the_guess_removed": p * (1 - np.eye(case.vocabulary)[case.drafts]),
        "correction_not_drawn": _likeliest(excess),
    }
    return {n: w / np.maximum(w.sum(2, keepdims=True), 1e-300) for n, w in weights.items()}


def _bonuses(case: Case) -> dict[str, Array]:
    p = case.p_rows
    found = {_RIGHT: p[:, -1], "bonus_not_drawn": _likeliest(p[:, -1])}
    if case.window:
        found |= {
            "bonus_from_wrong_row/last_guess": p[:, -2],
            "bonus_from_wrong_row/first_guess": p[:, 0],
            "bonus_from_wrong_row/drafter": case.q_rows[:, -1],
        }
    return found


def _likeliest(odds: Array) -> Array:
    return np.asarray(np.eye(odds.shape[-1])[odds.argmax(-1)])
