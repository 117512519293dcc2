from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim import loop
from sim.drafters.window import AutoWindow
from sim.rule import draw, residual, verify
from sim.sampling import to_distribution, top_k
from tests.toys import Table, follows, random_table, refused, speculate

P, Q = (0.5, 0.3, 0.2), (0.2, 0.3, 0.5)


def test_sampled_output_has_the_targets_distribution():
    trace = speculate(Table(P), Table(Q), 3, 9_000, temperature=1)
    assert follows(trace.tokens, P)
    assert trace.acceptance == pytest.approx(0.7, abs=0.02)


def test_a_broken_rule_fails_that_test_with_the_known_bias(monkeypatch):
    p, q = (0.6, 0.3, 0.1), (0.3, 0.3, 0.4)

    def first_of_each_round():
        trace = speculate(Table(p), Table(q), 1, 9_000, temperature=1)
        return [round_.tokens[0] for round_ in trace.rounds]

    assert follows(first_of_each_round(), p)
    monkeypatch.setattr("sim.rule.residual", lambda p, q: p)
    assert not follows(first_of_each_round(), p)
    assert follows(first_of_each_round(), (0.48, 0.39, 0.13))


def test_always_accepting_fails_it_too(monkeypatch):
    monkeypatch.setattr(
        loop, "verify", lambda draft, q, p, coin, _: (len(draft), draw(p[-1], coin))
    )
    assert not follows(speculate(Table(P), Table(Q), 3, 3_000, temperature=1).tokens, P)


@pytest.mark.parametrize("window", [2, AutoWindow(0.25, lambda tokens: 1.0)], ids=["fixed", "auto"])
def test_whole_sequences_have_the_targets_distribution_at_a_temperature(window):
    target = Table([(0.6, 0.3, 0.1), (0.2, 0.2, 0.6), (0.3, 0.5, 0.2)])
    draft = Table([(0.35, 0.35, 0.3), (0.05, 0.9, 0.05), (0.1, 0.1, 0.8)])
    sharpened = target.rows**2 / (target.rows**2).sum(axis=1, keepdims=True)
    expected = {
        (a, b, c): sharpened[0, a] * sharpened[a, b] * sharpened[b, c]
        for a, b, c in product(range(3), repeat=3)
    }
    traces = [speculate(target, draft, window, 3, temperature=0.5, seed=s) for s in range(4_000)]
    assert follows([trace.tokens for trace in traces], expected)


def test_a_drafter_that_stops_when_unsure_keeps_the_distribution():
    draft = Table([Q, (0.02, 0.96, 0.02), (0.34, 0.33, 0.33)])
    trace = speculate(Table(P), draft, AutoWindow(0.2, lambda tokens: 1.0), 9_000, temperature=1)
    assert len({len(round_.drafted) for round_ in trace.rounds}) > 2
    assert follows(trace.tokens, P)


def test_one_hot_proposals_keep_the_distribution():
    coin = np.random.default_rng(0).random
    rounds = [verify([2], np.eye(3)[[2]], np.array([P, P]), coin) for _ in range(5_000)]
    assert follows([2 if accepted else added for accepted, added in rounds], P)


def test_equal_distributions_leave_a_finite_residual():
    assert residual(np.array(P), np.array(P)) == pytest.approx(P)


def test_an_impossible_token_is_rejected_even_by_a_coin_of_zero():
    p = np.array([[0.0, 1.0], [0.5, 0.5]])
    assert verify([0], np.array([[0.5, 0.5]]), p, lambda: 0.0) == (0, 1)


@given(st.lists(st.sampled_from([0.0, 0.1, 1 / 3, 1e-300]), min_size=1, max_size=20).filter(any))
def test_no_coin_draws_an_impossible_token(weights):
    for coin in (0.0, 0.5, 1 - 2**-53):
        assert weights[draw(np.array(weights), lambda coin=coin: coin)] > 0


@pytest.mark.parametrize("temperature", [0, 1])
@pytest.mark.parametrize("logits", [(1, np.nan, 2), (np.inf, 0, 0), (-np.inf,) * 3])
def test_logits_that_are_not_finite_are_a_clear_error(logits, temperature):
    with refused("bad_logits"):
        to_distribution(np.array(logits, dtype=float), temperature)


def test_a_tie_breaks_the_same_way_on_every_path():
    tied = Table((0.4, 0.4, 0.2))
    for window in (0, 3):
        trace = speculate(tied, tied, window, 8)
        assert trace.tokens == (0,) * 8
        assert trace.accepted == trace.drafted
    assert top_k(np.array([1.0, 1.0, 0.0]))[0].token == 0


@given(st.integers(0, 1000), st.sampled_from([5e-324, 1e-9, 0.5, 5]))
def test_any_temperature_gives_a_distribution(seed, temperature):
    logits = random_table(seed).logits([0], 1)[0]
    distribution = to_distribution(logits, temperature)
    assert distribution.sum() == pytest.approx(1)
    assert distribution.argmax() == logits.argmax()


def test_favourites_are_the_models_own_odds():
    choices = top_k(np.log([0.1, 0.6, 0.05, 0.25]) + 7)
    assert [(c.token, round(c.probability, 4)) for c in choices] == [(1, 0.6), (3, 0.25), (0, 0.1)]
