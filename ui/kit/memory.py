"""The learner's progress, read from their browser and written back to it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from lesson.progress.record import PROGRESS_FORMAT, Progress
from sim.errors import DraftlabError
from ui.kit.views import Action, view

Change = Callable[[Progress], Progress]


@dataclass
class _Memory:
    session: str = field(default_factory=lambda: secrets.token_hex(8))
    progress: Progress | None = None  # None until the browser has answered
    waiting: list[Change] = field(default_factory=list)
    based_on: object = None  # the stored text that it was read from
    revision: int = 0  # changes made here; the browser writes each once
    trouble: str | None = None


def _memory() -> _Memory:
    memory: _Memory = st.session_state.setdefault("memory", _Memory())
    return memory


def known_progress() -> Progress:
    """For parts of a page that should not wait for the browser."""
    return _memory().progress or Progress()


def progress() -> Progress:
    """On a session's first run this ends the page, which runs again when the browser answers."""
    stored = _memory().progress
    if stored is None:
        st.stop()
    return stored


def trouble() -> str | None:
    """`blocked`, or `unreadable` until the next answer has it `set_aside`."""
    return _memory().trouble


def update(change: Change) -> None:
    """Call this from an action, which runs before `sync` does."""
    memory = _memory()
    if memory.progress is None:  # never write over what has not been read
        memory.waiting.append(change)
        return
    memory.progress = change(memory.progress)
    memory.revision += 1
    if memory.trouble == "unreadable":
        memory.trouble = "set_aside"


def sync() -> None:
    memory = _memory()
    changed = memory.progress if memory.revision else None
    view(
        "memory",
        on_action=_received,
        session=memory.session,
        loaded=memory.progress is not None,
        revision=memory.revision,
        based_on=memory.based_on if changed else None,
        document=changed and PROGRESS_FORMAT.dumps(changed),
        unreadable=memory.trouble == "set_aside",
    )


def _received(action: Action) -> None:
    memory = _memory()
    if action.get("merge") and (unsaved := memory.progress):
        memory.waiting.append(unsaved.merged)
    memory.progress, memory.based_on = Progress(), action.get("stored")
    memory.trouble = "blocked" if action.get("blocked") else None
    if stored := action.get("stored"):
        try:
            memory.progress = PROGRESS_FORMAT.loads(str(stored).encode(errors="replace"))
        except DraftlabError:
            memory.trouble = "unreadable"
    while memory.waiting:
        update(memory.waiting.pop(0))
