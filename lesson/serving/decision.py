"""On or off, below what load, and with which window."""

from dataclasses import dataclass, replace

from lesson.serving import estimate
from lesson.serving.roofline import USERS, Server
from sim import theory
from sim.errors import DraftlabError

WORTH_IT = 1.05  # a smaller gain is within the noise of a load test


@dataclass(frozen=True)
class Decision:
    on: bool
    window: int
    bound: float  # the roofline's speedup, at that window and the server's load
    estimated: float
    estimated_now: float  # at the window that is in use
    overhead: float
    most_users: int  # up to which it stays on; 0 if it never is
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
    # From this load upwards if it pays here, and else downwards to the first that does.
    loads = [replace(server, users=n) for n in sorted({*USERS, server.users})]
    if on:
        above = [each for each in loads if each.users > server.users]
        ends = next((each for each in above if not (each.fits and pays(each, chosen))), None)
        most = max(each.users for each in loads if not ends or each.users < ends.users)
    else:
        ends, below = None, (each for each in reversed(loads) if each.users < server.users)
        most = next((each.users for each in below if pays(each, best_window(each))), 0)
    gains = [estimate.speedup(server, each, overhead) for each in (chosen, window)]
    bound = max(server.speedup(chosen), gains[0])
    return Decision(
        on, chosen, bound, gains[0], gains[1], overhead, most, bool(ends and not ends.fits)
    )
