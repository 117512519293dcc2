"""All that `ui` knows of where it runs. A host describes a tab, and draws the parts that it gets.

`ui.frame.respond` is the one call between them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

from lesson.classroom.deck import Deck
from lesson.classroom.votes import Tally
from lesson.texts import Texts
from models.catalog import PairChoice
from models.installation import Obstacle
from sim.errors import DraftlabError
from ui.live.job import Job, Work

if TYPE_CHECKING:
    from models.pair import Pair


class Models(Protocol):
    @property
    def pair(self) -> "Pair | None":
        """The one that is loaded."""

    def obstacle(self) -> Obstacle | None: ...

    def download_bytes(self, choice: PairChoice) -> int | None:
        """What running this pair would download, or None if only the Hub can tell."""

    def start(self, choice: PairChoice, work: Work, agreed_bytes: int) -> Job:
        """Nothing is downloaded beyond `agreed_bytes`, the size that the user was shown."""

    def find(self, job_id: str) -> Job | None:
        """The latest job, or an earlier one whose result no tab has collected."""


class Classroom(Protocol):
    def show(self, poll: str | None, number: int, *, is_open: bool, slide: str) -> None: ...

    def new_class(self) -> None: ...

    def class_id(self) -> int | None:
        """Of the class in progress."""

    def follow(self, deck: Deck) -> Deck:
        """The instructor's deck, with the ids that its slides have in this class."""

    def edited_rounds(self, poll: str) -> list[int]:
        """Those in which this class answered another wording of the poll."""

    def slide(self) -> str: ...

    def tallies(self, poll: str) -> list[Tally]: ...

    def count_hands(self, poll: str, number: int, counts: Mapping[str, int]) -> None: ...

    def results_address(self, texts: Texts) -> str:
        """From which every class's votes download as CSV."""


@dataclass(frozen=True)
class Host:
    page: str
    query: dict[str, str]  # a page may remove a value, and the host then changes the URL
    state: dict[str, Any] = field(default_factory=dict)  # kept between one tab's requests
    languages: Sequence[str] = ()  # that the browser prefers
    # Where a key is needed to present and to run models: whether this browser has typed it.
    key: Literal["not_needed", "typed", "missing"] = "not_needed"
    models: Models | None = None
    classroom: Classroom | None = None
    is_connected: Callable[[], bool] = lambda: True  # may be asked later, from any thread
    addresses: Callable[[], list[str]] = list  # where others find the lesson, likeliest first
    take_home: str | None = None  # the address that a class is left with, if not one of those
    in_browser: bool = False  # there is no server, so no phone can join and nothing is uploaded
    in_platform: bool = False  # it is a SCORM package, and the platform keeps the progress
    deck: Deck | None = None  # the instructor's own
    deck_problem: DraftlabError | None = None  # why the latest change to it is not in use
    # Whether browsers can get the model that runs in them, or this visitor can have it prepared.
    own_model: Literal["ready", "preparable"] | None = None

    @property
    def runs_a_model(self) -> bool:
        return bool(self.own_model or (self.models and not self.models.obstacle()))
