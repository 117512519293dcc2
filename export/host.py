"""One tab of the static site. This runs in Pyodide, called by web/host/site/worker.js."""

import json
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from export.classroom import StoredClassroom
from lesson import ASSETS
from lesson.classroom import deck_file
from lesson.classroom.deck import Deck
from lesson.progress.report import Report, report
from lesson.serving.log_summary import SUMMARY_FORMAT
from lesson.serving.server_log import LogReader
from pages import SCREENS
from sim.errors import DraftlabError
from ui import frame
from ui.host import Host

Json = dict[str, Any]
OWN_DECK = "own-deck.toml"  # in the lesson's archive


@cache
def _own_deck() -> Deck | None:
    """The export has checked it."""
    file = ASSETS.parent / OWN_DECK
    return deck_file.parse(file.read_text("utf-8"), None) if file.exists() else None


@dataclass
class SiteTab:
    state: dict[str, Any] = field(default_factory=dict)
    room: StoredClassroom = field(default_factory=StoredClassroom)

    def respond(self, request: str) -> str:
        """Both are JSON: see `ask` in web/host/site/main.js."""
        asked, room = json.loads(request), self.room
        host = Host(
            asked["page"],
            dict(asked["query"]),
            self.state,
            asked["languages"],
            classroom=room,
            addresses=lambda: [asked["root"]],
            take_home=asked["take_home"],
            in_browser=True,
            deck=_own_deck(),
            in_platform=asked["in_platform"],
            own_model="ready" if asked["has_model"] else None,
        )
        with room.opened(asked["votes"]):
            parts = frame.respond_or_apologise(host, SCREENS, asked["message"])
        answer = {"parts": parts, "query": [*host.query.items()], "votes": room.news}
        return json.dumps(answer | {"report": self._report() if host.in_platform else None})

    def _report(self) -> Report | None:
        """What the platform has stays as it is until the learner has done something."""
        store = self.state.get("progress")
        return report(store.progress) if store and store.unsaved else None


@dataclass
class LogReading:
    """What server/log_route.py does for a server."""

    _reader: LogReader = field(default_factory=LogReader)
    _refused: str | None = None

    def feed(self, piece: Any) -> bool:
        """`piece` is a JavaScript buffer. Returns whether more is wanted."""
        try:
            self._reader.feed(piece.to_bytes())
        except DraftlabError as error:
            self._refused = error.code
        return not self._refused

    def finish(self) -> str:
        try:
            if not self._refused:
                return json.dumps({"summary": SUMMARY_FORMAT.dumps(self._reader.finish())})
        except DraftlabError as error:
            self._refused = error.code
        return json.dumps({"refused": self._refused})
