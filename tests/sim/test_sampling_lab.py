import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.rule import verify
from sim.sampling_lab import RULES, keep_chance, many_draws, one_draw, overlap

P, Q = np.array([0.6, 0.3, 0.1]), np.array([0.3, 0.3, 0.4])
cuts = st.lists(st.sampled_from([0, 1, 30, 50, 99, 100]), min_size=2, max_size=2)
distributions = cuts.map(lambda both: np.diff([0, *sorted(both), 100]) / 100)


@pytest.mark.parametrize(
    ("name", "output", "acceptance", "biased"),
    [
        ("exact", P, 0.7, False),
        ("from_target", (0.48, 0.39, 0.13), 0.7, True),
        ("accept_all", Q, 1, True),
        ("match", P, 0.31, False),
    ],
)
def test_each_rule_gives_its_worked_answer(name, output, acceptance, biased):
    histogram = many_draws(P, Q, RULES[name].rule, 10_000, seed=0)
    assert np.array(histogram.counts) / 10_000 == pytest.approx(output, abs=0.015)
    assert histogram.acceptance == pytest.approx(acceptance, abs=0.015)
    assert histogram.biased == biased
    assert P + RULES[name].bias(P, Q) == pytest.approx(output)


@settings(max_examples=30)
@given(distributions, distributions)
def test_the_real_rule_is_never_called_biased_and_accepts_the_overlap(p, q):
    assert RULES["exact"].rule is verify
    histogram = many_draws(p, q, verify, 2_000, seed=1)
    assert not histogram.biased
    assert histogram.acceptance == pytest.approx(overlap(p, q).sum(), abs=0.05)


@given(distributions, distributions, st.integers(0, 1000))
def test_the_story_of_one_draw_is_what_happened(p, q, seed):
    drawn = one_draw(p, q, seed)
    assert drawn.accepted == (drawn.coin < keep_chance(p, q, drawn.proposed))
    assert drawn.token == drawn.proposed if drawn.accepted else p[drawn.token] > q[drawn.token]
