"""The pages of the lesson, in order. Each has a script in pages/ that lists its screens."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    name: str  # also its script in pages/ and its address, except that home is /
    opens_at: str | None = None  # where a bare link lands, if not on the first screen
    menu_opens_at: str | None = None  # where the menus lead, if not to that same screen
    asks: tuple[str, ...] = ()  # it is done once an answer's name starts with each of these
    extras: tuple[str, ...] = ()  # screens that the Next button passes by
    with_a_model: tuple[str, ...] = ()  # screens that are left out where none can run

    @property
    def path(self) -> str:
        return "" if self.name == "home" else self.name


@dataclass(frozen=True)
class Place:
    """A screen of the lesson, with the settings that make a point."""

    page: str
    query: Mapping[str, object]


PART_ONE = (
    Page("home", asks=("home.speed", "home.quality"), with_a_model=("own",)),
    Page("simulator", "sliders", asks=("simulator.",), extras=("round", "prove")),
    Page("why", asks=("why.time",), extras=("mask", "easy", "prove")),
    Page(
        "predict",
        "costly",
        menu_opens_at="duel",
        asks=("predict.duel", "predict.costly"),
        extras=("window", "free", "practice"),
    ),
    Page("live", "race", asks=("live.",), extras=("clock", "drafter")),
    Page("quiz"),
)
PART_TWO = (
    Page("sampling", "overlap", asks=("sampling.prove",)),
    Page("theory", asks=("theory.practice.",)),
    Page("code", asks=("code.verify",), extras=("homework",)),
    Page("drafters", asks=("drafters.bet", "drafters.prove"), extras=("compare",)),
    Page("serving", asks=("serving.users", "serving.prove"), extras=("log", "flags", "measure")),
)
PARTS = {"one": PART_ONE, "two": PART_TWO}
COURSE = (*PART_ONE, *PART_TWO)  # each leads on to the next, and they are numbered from 1
FOR_INSTRUCTORS = ("prepare", "teach")
OTHERS = tuple(map(Page, ("explainer", "glossary", "review", "progress", *FOR_INSTRUCTORS)))
PAGES = {page.name: page for page in (*COURSE, *OTHERS)}
