"""Work that a tab has asked of the models."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sim.errors import DraftlabError

if TYPE_CHECKING:
    from models.pair import Pair

GRACE_SECONDS = 3.0  # a tab that is back this quickly was not closed


@dataclass
class Job:
    """Work in a thread of its own, so that reruns of the page neither stop nor repeat it."""

    tabs: list[Callable[[], bool]] = field(default_factory=list)  # each says if it is connected
    name: str = ""  # under which a tab keeps the result
    when_done: Callable[["Job"], None] = lambda _: None  # called by a tab that collects it
    listener: Callable[[dict[str, Any]], None] = lambda _: None  # hears each event at once
    id: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    events: list[dict[str, Any]] = field(default_factory=list)
    result: Any = None
    error: DraftlabError | None = None
    done: bool = False
    collected: bool = False
    stopped: bool = False
    disturbed: bool = False  # others kept the server busy while it was being timed
    _owner_seen: float = field(default_factory=time.monotonic)

    def report(self, kind: str, **details: object) -> None:
        self.events.append({"kind": kind, **details})
        self.listener(self.events[-1])

    def stop(self) -> None:
        self.stopped = True

    def owner_is_there(self) -> bool:
        return not self.tabs or any(is_connected() for is_connected in self.tabs)

    def wanted(self) -> bool:
        if self.owner_is_there():
            self._owner_seen = time.monotonic()
        return not self.stopped and time.monotonic() - self._owner_seen < GRACE_SECONDS

    def checkpoint(self) -> None:
        if not self.wanted():
            raise DraftlabError("stopped")

    def timing(self) -> None:
        """Called all through the race that picks the device or the drafter."""
        if {"kind": "phase", "phase": "timing"} not in self.events:
            self.report("phase", phase="timing")
        self.checkpoint()


Work = Callable[["Pair", Job], object]
