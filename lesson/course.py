"""The pages of the lesson, in order, and the screens of each."""

from dataclasses import dataclass

from lesson.progress.record import Progress
from lesson.progress.skills import still_to_do


@dataclass(frozen=True)
class Page:
    name: str  # also its script in pages/ and its address, except that home is /
    steps: tuple[str, ...] = ()
    opens_at: str | None = None  # where a bare link lands, if not on the first step
    asks: tuple[str, ...] = ()  # it is done once an answer's name starts with each of these

    @property
    def path(self) -> str:
        return "" if self.name == "home" else self.name

    def is_done(self, progress: Progress) -> bool:
        if self.name == "quiz":
            return not still_to_do(progress)
        return all(any(name.startswith(ask) for name in progress.answers) for ask in self.asks)


MAIN_PATH = (
    Page("home", ("tokens", "bet", "race"), asks=("home.speed", "home.quality")),
    Page("simulator", ("guess", "round", "sliders", "prove"), "sliders", ("simulator.prove",)),
    Page("why", ("time", "mask", "easy", "prove"), asks=("why.time", "why.prove")),
    Page(
        "predict",
        ("free", "costly", "window", "duel", "practice"),
        asks=("predict.free", "predict.costly", "predict.window", "predict.duel"),
    ),
    Page("live", ("bet", "race", "clock", "drafter"), "race", ("live.",)),
    Page("quiz", ("round", "lab", "card")),
)
DEEPER = (
    Page("sampling", ("guess", "overlap", "draw", "many", "prove"), "overlap"),
    Page("drafters", ("bet", "compare", "tree", "fade", "prove")),
    Page("serving", ("guess", "roofline", "prove", "log", "flags")),
    Page("explainer"),
    Page("glossary"),
    Page("review"),
    Page("progress"),
    Page("teach"),
)
PAGES = {page.name: page for page in (*MAIN_PATH, *DEEPER)}
