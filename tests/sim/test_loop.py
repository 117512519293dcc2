import math
from itertools import count, cycle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.drafters.window import AutoWindow
from tests.toys import Table, counting, greedy_reference, random_table, refused, speculate

seeds = st.integers(0, 10_000)


@given(seeds, seeds, st.integers(0, 12), st.integers(1, 30), st.sets(st.integers(0, 5), max_size=2))
def test_greedy_output_is_the_targets_own_with_one_pass_per_round(a, b, window, length, ends):
    target = random_table(a)
    trace = speculate(target, random_table(b), window, length, end_tokens=ends)
    assert trace.tokens == greedy_reference(target, [0], length, ends)
    assert target.calls == trace.target_passes
    assert trace.stop_reason == ("end" if trace.tokens[-1] in ends else "length")


@given(seeds, st.integers(1, 12), st.integers(1, 40), st.sampled_from([0, 0.5]))
def test_the_target_as_its_own_draft_is_always_accepted(seed, window, length, temperature):
    table = random_table(seed)
    trace = speculate(table, table, window, length, temperature=temperature)
    assert trace.accepted == trace.drafted
    assert trace.target_passes == math.ceil(length / (window + 1))


def test_the_window_may_change_between_rounds():
    sizes = cycle([3, 0, 3])

    class Changing:
        def wants_more(self, confidences):
            if not confidences:
                self.size = next(sizes)
            return len(confidences) < self.size

    trace = speculate(counting(20), counting(20), Changing(), 9)
    assert [round_.tokens for round_ in trace.rounds] == [(1, 2, 3, 4), (5,), (6, 7, 8, 9)]


def test_the_fates_of_a_round():
    draft = counting(10)
    draft.rows[2] = np.eye(10)[7]
    trace = speculate(counting(10), draft, 4, 8)
    assert [(token, fate) for token, fate, _ in trace.rounds[0].fates()] == [
        (1, "accepted"),
        (2, "accepted"),
        (7, "rejected"),
        (8, "discarded"),
        (3, "correction"),
    ]
    assert trace.rounds[1].fates()[-1] == (8, "bonus", 4)
    assert trace.acceptance == 6 / 7  # the discarded token is not counted


@pytest.mark.parametrize("ends", [{2}, {9, 2}])
def test_an_end_token_inside_an_accepted_block_ends_the_text(ends):
    trace = speculate(counting(10), counting(10), 4, 9, end_tokens=ends)
    assert (trace.tokens, trace.stop_reason, trace.acceptance) == ((1, 2), "end", 1)
    assert [fate for _, fate, _ in trace.rounds[0].fates()][2:] == ["discarded"] * 2


def test_a_rejected_end_token_ends_nothing():
    trace = speculate(counting(10), Table(np.eye(10)[9]), 4, 5, end_tokens={9})
    assert trace.tokens == (1, 2, 3, 4, 5)


@pytest.mark.parametrize("limit", [1, 2])
def test_a_limit_below_the_window_holds(limit):
    assert speculate(counting(10), counting(10), 4, limit).tokens == (1, 2)[:limit]


def test_a_full_context_stops_the_run_and_says_so():
    trace = speculate(counting(30, context_length=16), counting(30), 4, 9, prompt=range(14))
    assert (trace.tokens, trace.stop_reason) == ((14, 15), "context")


def test_a_drafter_with_a_shorter_context_falls_silent():
    trace = speculate(counting(30), counting(30, context_length=7), 4, 12)
    assert trace.tokens == tuple(range(1, 13))
    assert [len(round_.drafted) for round_ in trace.rounds][:3] == [4, 1, 0]


@pytest.mark.parametrize("temperature", [0, 1])
@pytest.mark.parametrize(("target", "draft"), [(32, 40), (40, 32)])
def test_embeddings_of_different_widths_work_together(target, draft, temperature):
    trace = speculate(
        counting(target), Table(counting(draft).rows + 1e-9), 4, 50, temperature=temperature
    )
    assert trace.tokens == tuple(n % target for n in range(1, 51))
    assert trace.acceptance > 0.5


def test_prompts_that_cannot_be_continued_are_refused():
    with refused("empty_prompt"):
        speculate(counting(5), counting(5), 4, 5, prompt=())
    with refused("prompt_tokens"):
        speculate(counting(5, context_length=3), counting(5), 4, 5, prompt=(0, 1, 2))


def test_a_stop_takes_effect_within_the_round():
    target = counting(20)
    trace = speculate(target, counting(20), 2, 15, keep_going=lambda _: target.calls < 2)
    assert (trace.target_passes, trace.stop_reason) == (2, "stopped")


def test_watching_a_run_is_off_the_clock():
    ticks = count()
    trace = speculate(
        counting(9), counting(9), 1, 4, clock=ticks.__next__, keep_going=lambda _: next(ticks)
    )
    assert [(r.draft_seconds, r.verify_seconds, r.seconds) for r in trace.rounds] == [(1, 1, 3)] * 2


def test_the_auto_window_follows_confidence_and_cost():
    def size(confidence, draft_cost, pass_cost=lambda tokens: 1.0):
        window = AutoWindow(draft_cost, pass_cost)
        return next(n for n in range(13) if not window.wants_more([confidence] * n))

    assert size(1.0, 0.1) == 12
    assert size(0.2, 0.1) < size(0.7, 0.1) < 12
    assert size(1.0, 2.0) == 1
    assert size(1.0, 0.1, lambda tokens: 1.0 if tokens <= 6 else 5.0) == 5
