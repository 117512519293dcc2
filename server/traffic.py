"""How much other people asked of the server, which skews a live run that is being timed."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Literal

Kind = Literal["page", "phone"]
# Roughly what one takes from a live run, in seconds: see docs/performance.md.
_SECONDS_TAKEN: dict[Kind, float] = {"page": 0.03, "phone": 0.002}
_MATTERS = 0.05  # of the run's time
_OWN_PAGES = 3  # starting and collecting a run reruns its own page

_requests: Counter[Kind] = Counter()


def count(kind: Kind) -> None:
    _requests[kind] += 1


def watch() -> Callable[[], bool]:
    """Returns a function that says whether the traffic since now has been enough to matter."""
    before, started = _requests.copy(), time.monotonic()
    before["page"] += _OWN_PAGES

    def mattered() -> bool:
        taken = sum(_SECONDS_TAKEN[kind] * n for kind, n in (_requests - before).items())
        return taken > _MATTERS * (time.monotonic() - started)

    return mattered
