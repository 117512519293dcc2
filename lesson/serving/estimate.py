"""Between the roofline's bound and a real server: an estimate, and its known error.

The estimate adds reading and arithmetic where the roofline overlaps them, and adds a fixed time to
every call of a model. One measurement sets that time.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from lesson import published
from lesson.serving.engines import LIKE_THE_TEST, TEST_WINDOW
from lesson.serving.roofline import Server
from sim.errors import DraftlabError


@dataclass(frozen=True)
class Held:
    """The estimate against one point of the published load test."""

    users: int
    measured: float
    estimated: float

    @property
    def error(self) -> float:
        return self.estimated / self.measured - 1


def seconds_per_token(
    server: Server, window: int, overhead: float, cap: float | None = None
) -> float:
    """For one user. Window 0 is plain decoding.

    A draft step pays the overhead up to `cap`. More than that is taken to grow with a model's size.
    """

    def call(guesses: int) -> float:
        return server.reading_seconds_at(guesses) + server.arithmetic_seconds(guesses)

    drafter, fixed = server.drafter, min(overhead, published_overhead() if cap is None else cap)
    step = drafter.size * (call(0) + overhead - fixed) + fixed if drafter.size else 0.0
    seconds = call(window) + overhead + drafter.share * window * step
    return seconds / server.tokens_per_pass(window)


def speedup(server: Server, window: int, overhead: float) -> float:
    return seconds_per_token(server, 0, overhead) / seconds_per_token(server, window, overhead)


def overhead_behind(server: Server, window: int, measured: float) -> float:
    """From a measured time per token, at this window or at 0."""
    fastest = max(server.reading_seconds, server.arithmetic_seconds(0)) / server.speedup(window)
    if measured < fastest:
        raise DraftlabError("faster_than_possible", fastest=1000 * fastest)
    longest = measured * (window + 1)
    return _largest(lambda each: seconds_per_token(server, window, each) <= measured, longest)


@cache
def published_overhead() -> float:
    """That which gives the test's speedup at its lightest load. The test publishes no times."""
    server = replace(LIKE_THE_TEST, users=published.LOADS[0])

    def gains_as_much(each: float) -> bool:
        plain, drafting = (seconds_per_token(server, w, each, each) for w in (0, TEST_WINDOW))
        return plain / drafting >= published.UNDER_LOAD["EAGLE"][0]

    return _largest(gains_as_much, 1.0)


def _largest(holds: Callable[[float], bool], high: float) -> float:
    """By bisection. 0 if it never holds."""
    low = 0.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


@cache
def against_the_test() -> list[Held]:
    loads = zip(published.LOADS, published.UNDER_LOAD["EAGLE"], strict=True)
    return [
        Held(
            users,
            gain,
            speedup(replace(LIKE_THE_TEST, users=users), TEST_WINDOW, published_overhead()),
        )
        for users, gain in loads
    ]


def margin(users: int) -> float:
    """The estimate's worst excess in that test, up to the next load that it tried."""
    points = against_the_test()
    reached = next((n for n, each in enumerate(points) if each.users >= users), len(points))
    return max(0, *(each.error for each in points[: reached + 1]))
