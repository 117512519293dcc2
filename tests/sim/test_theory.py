from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from sim import theory

rates = st.floats(0, 1)
windows = st.integers(1, 12)
costs = st.floats(0, 2)


@pytest.mark.parametrize(
    ("acceptance", "window", "operations", "speed"),
    [  # Leviathan, Kalman and Matias, Table 1
        (0.6, 2, 1.53, 1.96),
        (0.7, 3, 1.58, 2.53),
        (0.8, 2, 1.23, 2.44),
        (0.8, 5, 1.63, 3.69),
        (0.9, 2, 1.11, 2.71),
        (0.9, 10, 1.60, 6.86),
    ],
)
def test_the_papers_theory_table(acceptance, window, operations, speed):
    assert round(theory.operations_factor(acceptance, window), 2) == operations
    assert round(theory.speedup(acceptance, window), 2) == speed


@pytest.mark.parametrize(
    ("window", "acceptance", "cost", "expected"),
    [  # its Table 4, whose inputs are rounded
        (7, 0.75, 0.02, 3.2),
        (7, 0.80, 0.04, 3.3),
        (7, 0.82, 0.11, 2.5),
        (7, 0.62, 0.02, 2.3),
        (5, 0.68, 0.04, 2.4),
        (3, 0.71, 0.11, 2.0),
        (5, 0.65, 0.02, 2.4),
        (5, 0.73, 0.04, 2.6),
        (3, 0.74, 0.11, 2.0),
        (5, 0.53, 0.02, 1.9),
        (3, 0.55, 0.04, 1.8),
        (3, 0.56, 0.11, 1.6),
    ],
)
def test_the_papers_expected_speedups(window, acceptance, cost, expected):
    assert theory.speedup(acceptance, window, cost) == approx(expected, abs=0.07)


def test_worked_answers():
    assert theory.tokens_per_pass(0.8, 4) == approx(3.3616)
    assert [round(theory.speedup(0.8, 4, 0.1, v), 3) for v in (1, 2, 5)] == [2.401, 1.401, 0.623]
    by_cost = [round(theory.break_even_acceptance(4, c), 3) for c in (0, 0.05, 0.1, 0.3, 0.5)]
    assert by_cost == [0, 0.167, 0.287, 0.574, 0.741]
    assert [round(theory.break_even_acceptance(w, 0.1), 3) for w in (1, 8)] == [0.1, 0.445]
    assert theory.best_window(0.8, 0.1) == 6
    assert round(theory.speedup(0.8, 6, 0.1), 3) == 2.470
    assert round(theory.speedup(0.9, 4, 0.4), 3) == 1.575
    assert round(theory.speedup(0.6, 4, 0.05), 3) == 1.921
    assert round(theory.kept_share(0.8, 4), 2) == 0.59


def test_the_ends_of_the_range():
    assert (theory.tokens_per_pass(0, 4), theory.tokens_per_pass(1, 4)) == (1, 5)
    assert theory.break_even_acceptance(4, 1.0) == 1
    assert theory.break_even_acceptance(4, 1.01) is None
    assert theory.break_even_acceptance(4, 0, 5.5) is None
    assert theory.best_window(0, 0) == theory.best_window(1, 1) == 1  # all tie
    assert theory.best_window(0.01, 0) == theory.best_window(1, 0.5) == 12


@given(st.floats(0, 0.999), windows)
def test_tokens_per_pass_equals_the_closed_form(acceptance, window):
    closed = (1 - acceptance ** (window + 1)) / (1 - acceptance)
    assert theory.tokens_per_pass(acceptance, window) == approx(closed)


@given(windows, costs, st.floats(1, 5))
def test_break_even_is_where_the_speedup_is_one(window, cost, verify):
    rate = theory.break_even_acceptance(window, cost, verify)
    if rate is None:
        assert theory.speedup(1, window, cost, verify) < 1
    else:
        assert theory.speedup(rate, window, cost, verify) == approx(1)


@given(st.integers(0, 100), st.integers(0, 120))
def test_best_window_agrees_with_exact_fractions(percent, cost):
    def exact(window):
        gained = sum(Fraction(percent, 100) ** k for k in range(window + 1))
        return gained / (window * Fraction(cost, 100) + 1)

    assert theory.best_window(percent / 100, cost / 100) == max(range(1, 13), key=exact)
