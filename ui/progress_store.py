"""The learner's progress: what their browser has stored, and the changes that it has not yet."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from lesson.progress.record import PROGRESS_FORMAT, Progress
from sim.errors import DraftlabError
from ui.drawing import Wait, here

Change = Callable[[Progress], Progress]


@dataclass
class ProgressStore:
    progress: Progress | None = None  # None until the browser has said what it has
    blocked: bool = False  # the browser keeps it only until the tab closes
    unreadable: bool = False
    unsaved: list[tuple[str, Change]] = field(default_factory=list)  # each with its action's id
    action: str = ""  # the id of the one being carried out

    def load(self, stored: str, unconfirmed: Collection[str]) -> None:
        """Changes are made again on what is stored now, so no tab undoes another's work."""
        self.unsaved = [
            (action, change) for action, change in self.unsaved if action in unconfirmed
        ]
        self.progress, self.unreadable = Progress(), False
        try:
            self.progress = PROGRESS_FORMAT.loads(stored) if stored else self.progress
        except DraftlabError:
            self.unreadable = True
        for _, change in self.unsaved:
            self.progress = change(self.progress)

    def update(self, change: Change) -> None:
        """For actions. `change` may be called again, so it must depend on nothing else."""
        self.progress = change(self.progress or Progress())
        self.unsaved.append((self.action, change))


def store() -> ProgressStore:
    found: ProgressStore = here().host.state.setdefault("progress", ProgressStore())
    return found


def known_progress() -> Progress:
    """For parts of a page that should not wait for the browser."""
    return store().progress or Progress()


def progress() -> Progress:
    if store().progress is None:
        raise Wait
    return known_progress()
