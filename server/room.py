"""The class in progress: its votes, who has a seat, and the phones that wait for news."""

import asyncio
import random
import time
from contextlib import suppress
from functools import cached_property

from lesson.classroom.votes import MOST_PHONES, Votes
from models.folders import data_folder
from sim.errors import DraftlabError

HOLD_SECONDS = 25  # under the idle limits of proxies and phone networks
_GONE_AFTER = 2 * HOLD_SECONDS


class Room:
    """`show` and `new_class` are for any thread. The rest is for the server's event loop."""

    def __init__(self) -> None:
        self._seats: dict[str, float] = {}  # when each phone was last heard from
        self._class: int | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._news = asyncio.Event()
        self._closing = False

    @cached_property
    def votes(self) -> Votes:
        return Votes(data_folder() / "votes.sqlite")

    @property
    def phones_present(self) -> int:
        return sum(time.monotonic() - heard < _GONE_AFTER for heard in self._seats.values())

    def show(self, poll: str | None, number: int = 1, *, is_open: bool = False) -> None:
        before = self.votes.current()
        self.votes.show(poll, number, is_open=is_open)
        if self.votes.current() != before:
            self._wake_everyone()

    def new_class(self) -> None:
        self.votes.new_class()
        self._wake_everyone()

    def seat(self, class_id: int | None, voter: str) -> None:
        """A phone that sleeps keeps its seat, until the room is full and someone else needs it."""
        if class_id != self._class:
            self._class, self._seats = class_id, {}
        if voter not in self._seats and len(self._seats) >= MOST_PHONES:
            longest_gone = min(self._seats, key=self._seats.__getitem__)
            if time.monotonic() - self._seats[longest_gone] < 30 * 60:
                raise DraftlabError("class_full", limit=MOST_PHONES)
            del self._seats[longest_gone]
        self._seats[voter] = time.monotonic()

    def next_news(self) -> asyncio.Event:
        """Take this before reading the state, so that no change can fall in between."""
        self._loop = asyncio.get_running_loop()
        return self._news

    async def wait_for(self, news: asyncio.Event) -> None:
        """For a random while, or phones that woke together would all ask again together."""
        if not self._closing:
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), random.uniform(0.5, 1) * HOLD_SECONDS)

    def close(self) -> None:
        """The server stops only once every request has been answered."""
        self._closing = True
        self._wake_everyone()

    def _wake_everyone(self) -> None:
        def wake() -> None:
            news, self._news = self._news, asyncio.Event()
            news.set()

        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(wake)


ROOM = Room()
