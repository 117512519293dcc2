"""The pages of the lesson, in order, and the screens of each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    name: str  # also its script in pages/ and its address, except that home is /
    steps: tuple[str, ...] = ()
    opens_at: str | None = None  # where a bare link lands, if not on the first step

    @property
    def path(self) -> str:
        return "" if self.name == "home" else self.name


MAIN_PATH = (
    Page("home", ("tokens", "bet", "race")),
    Page("simulator", ("guess", "round", "sliders"), opens_at="sliders"),
    Page("predict", ("free", "costly", "window", "duel", "practice")),
    Page("live", ("race", "clock")),
)
PAGES = {page.name: page for page in MAIN_PATH}
