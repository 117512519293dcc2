"""A deck: which slides a class has, in what order. Ours and an instructor's have the same form."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from lesson.classroom.polls import polls
from lesson.questions.question import Question

CUTS = (50, 15, 75)  # the built-in decks, by their minutes


@dataclass(frozen=True)
class Slide:
    name: str  # its `?step=`
    show: str  # a kind of slide in pages/teach.py
    minute: int | None = None  # at which it should begin
    notes: str | None = None  # None for the kind's own
    words: Mapping[str, str] = field(default_factory=dict)  # of an instructor's slide, by key
    poll: Question | None = None  # likewise
    poll_name: str | None = None
    revote: bool = False


@dataclass(frozen=True)
class Deck:
    slides: tuple[Slide, ...]
    title: str = ""
    minutes: int | None = None

    @cached_property
    def edition(self) -> int:
        """It changes with anything in the deck."""
        return zlib.crc32(repr(self).encode())

    @cached_property
    def polls(self) -> Mapping[str, Question]:
        """All that a class with this deck can be asked."""
        return polls() | {s.poll_name: s.poll for s in self.slides if s.poll and s.poll_name}
