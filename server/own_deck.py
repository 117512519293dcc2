"""The instructor's deck, which is read again whenever its file changes."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from lesson.classroom import deck_file
from lesson.classroom.deck import CUTS, Deck
from lesson.user_files import line_for_line
from pages.teach import KINDS
from sim.errors import DraftlabError

DECK = "DRAFTLAB_DECK"


def source_of(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(deck_file.MOST_BYTES + 1)
    except OSError as error:
        raise DraftlabError("cannot_read", path=file) from error
    if len(data) > deck_file.MOST_BYTES:
        raise DraftlabError("file_too_large", limit=deck_file.MOST_BYTES // 1_000_000)
    return line_for_line(data).replace("\r\n", "\n").replace("\r", "\n")


def read(file: Path) -> Deck:
    return deck_file.parse(source_of(file), KINDS)


@dataclass
class WatchedDeck:
    deck: Deck | None = None  # the last good one, so that a slip never stops a class
    problem: DraftlabError | None = None
    _changed: object = None

    def refresh(self) -> "WatchedDeck":
        if not (named := os.environ.get(DECK)):
            return self
        try:
            changed = (stat := Path(named).stat()).st_mtime_ns, stat.st_size
        except OSError:
            changed = (0, 0)
        if changed != self._changed:
            try:
                self.deck, self.problem = read(Path(named)), None
            except DraftlabError as error:
                logging.getLogger(__name__).warning("The deck has a mistake: %s", error.code)
                self.problem = error
            self._changed = changed
        return self


OWN = WatchedDeck()


def in_use() -> Deck:
    return OWN.refresh().deck or deck_file.built_in(CUTS[0])
