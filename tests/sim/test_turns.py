import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.records.summary import ratio_interval
from sim.trace import Round
from sim.turns import take_turns


def lane(times):
    for index, seconds in enumerate(times, start=1):
        yield Round((), 0, index, seconds=seconds), "length" if index == len(times) else None


@given(st.lists(st.lists(st.integers(1, 50), min_size=1, max_size=9), min_size=1, max_size=4))
def test_the_lane_that_is_behind_always_goes_next(times):
    done = [[] for _ in times]

    def watch(index, round_):
        going = [sum(ours) for ours, whole in zip(done, times, strict=True) if ours != whole]
        assert sum(done[index]) == min(going)
        done[index].append(round_.seconds)
        return True

    traces = take_turns([*map(lane, times)], watch)
    assert [[each.seconds for each in trace.rounds] for trace in traces] == done == times
    assert {trace.stop_reason for trace in traces} == {"length"}


def test_a_machine_that_slows_to_a_third_slows_both_lanes_alike():
    cost = iter(np.linspace(1, 3, 128))

    def drifting():
        for index in range(64):
            yield Round((), 0, 1, seconds=next(cost)), "length" if index == 63 else None

    first, second = take_turns([drifting(), drifting()], lambda *_: True)
    assert first.seconds / second.seconds == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (10, 2.262), (40, 2.023)])
def test_the_interval_is_students(count, t):
    logs = np.resize([0.1, -0.1], count)
    reach = t * logs.std(ddof=1) / math.sqrt(count)
    assert np.log(ratio_interval(2 * np.exp(logs))) - math.log(2) == pytest.approx(
        [-reach, reach], rel=0.003
    )
    assert ratio_interval([1.5]) is None
