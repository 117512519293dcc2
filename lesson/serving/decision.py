"""On or off, below what load, and with which window."""

from dataclasses import dataclass, replace
from itertools import groupby
from math import log

from lesson.serving import estimate
from lesson.serving.roofline import USERS, Server
from sim import theory
from sim.errors import DraftlabError

MOST_USERS = 4096
WORTH_IT = 1.05  # a smaller gain is within the noise of a load test


@dataclass(frozen=True)
class Decision:
    on: bool
    window: int
    bound: float  # the roofline's speedup, at that window and the server's load
    estimated: float
    estimated_now: float  # at the window that is in use
    overhead: float
    # The band of loads in which it pays: this load's, or else the nearest. 0 if there is none.
    fewest_users: int
    most_users: int
    limited_by_memory: bool


def decide(server: Server, window: int, measured: tuple[float, int] | None = None) -> Decision:
    """`measured` is a time per token, and the window at which it was taken."""
    if not server.fits:
        raise DraftlabError(
            "does_not_fit", needed=server.bytes_held / 1e9, has=server.usable_bytes / 1e9
        )
    overhead = estimate.published_overhead()
    if measured:
        overhead = estimate.overhead_behind(server, measured[1], measured[0])

    def best_window(at: Server) -> int:
        windows = (window, *range(1, max(theory.WINDOWS[-1], window) + 1))  # on a tie, it stays
        return max(windows, key=lambda each: round(estimate.speedup(at, each, overhead), 2))

    def pays(at: Server, each: int) -> bool:
        return estimate.speedup(at, each, overhead) >= WORTH_IT * (1 + estimate.margin(at.users))

    chosen = best_window(server)
    on = pays(server, chosen)
    full = min(server.users_that_fit, MOST_USERS)
    loads = sorted(n for n in {*USERS, 2048, full, server.users} if n <= full)

    def pays_at(users: int) -> bool:
        at = replace(server, users=users)
        return pays(at, chosen if on else best_window(at))

    bands = [[*band] for so, band in groupby(loads, pays_at) if so]
    band = min(bands, key=lambda b: min(abs(log(n / server.users)) for n in b), default=[0])
    gains = [estimate.speedup(server, each, overhead) for each in (chosen, window)]
    bound, limited = max(server.speedup(chosen), gains[0]), band[-1] == server.users_that_fit
    return Decision(on, chosen, bound, gains[0], gains[1], overhead, band[0], band[-1], limited)
