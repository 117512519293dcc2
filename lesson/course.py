"""The pages of the lesson, in order. Each has a script in pages/ that lists its screens."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    name: str  # also its script in pages/ and its address, except that home is /
    opens_at: str | None = None  # where a bare link lands, if not on the first screen
    asks: tuple[str, ...] = ()  # it is done once an answer's name starts with each of these

    @property
    def path(self) -> str:
        return "" if self.name == "home" else self.name


@dataclass(frozen=True)
class Place:
    """A screen of the lesson, with the settings that make a point."""

    page: str
    query: Mapping[str, object]


MAIN_PATH = (
    Page("home", asks=("home.speed", "home.quality")),
    Page("simulator", "sliders", ("simulator.prove",)),
    Page("why", asks=("why.time", "why.prove")),
    Page("predict", asks=("predict.free", "predict.costly", "predict.window", "predict.duel")),
    Page("live", asks=("live.",)),
    Page("quiz"),
)
_SYSTEMS = (Page("theory"), Page("code"))
PATHS = (MAIN_PATH, _SYSTEMS)  # in each, a page leads on to the next
DEEPER = (
    Page("sampling", "overlap"),
    *_SYSTEMS,
    *map(Page, ("drafters", "serving")),
    *map(Page, ("explainer", "glossary", "review", "progress", "teach")),
)
PAGES = {page.name: page for page in (*MAIN_PATH, *DEEPER)}
