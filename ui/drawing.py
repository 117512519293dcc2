"""The page being drawn. Screens add to it through ui/kit, and read their host from it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from lesson.texts import FALLBACK, Texts, best_language, texts_for
from ui.host import Host
from ui.parts import GroupPart, Part

Action = dict[str, Any]
Handler = Callable[[Action], None]
Screens = Mapping[str, Mapping[str, Callable[[Any], None]]]  # by page and step; each takes a Step
THEMES = ("light", "dark")


class Wait(Exception):
    """The page needs something that only the browser has, and is drawn again when that comes."""


@dataclass
class Drawing:
    host: Host
    screens: Screens
    arrived: bool = False  # the learner has just come here, and it is not merely drawn again
    superseded: bool = False  # it is drawn only for an action, made before the learner moved on
    parts: list[Part] = field(default_factory=list)
    handlers: dict[str, Handler] = field(default_factory=dict)  # by view
    ignored: dict[str, str] = field(default_factory=dict)  # values in the URL that do not fit
    expires: float | None = None  # seconds after which it should be drawn again

    @property
    def address(self) -> str:
        return f"{self.host.page}?{urlencode(self.host.query)}"

    @cached_property
    def chosen_language(self) -> str | None:
        return best_language([self.host.query.get("lang", "")])

    @cached_property
    def chosen_theme(self) -> str | None:
        return theme if (theme := self.host.query.get("theme")) in THEMES else None

    @property
    def is_figure(self) -> bool:
        """Whether only the screen's interactive part is shown, for another site's page."""
        return self.host.query.get("figure") == "1"

    @cached_property
    def texts(self) -> Texts:
        language = self.chosen_language or best_language(self.host.languages) or FALLBACK
        return texts_for(language, self.host.in_browser)

    def expire_in(self, seconds: float) -> None:
        self.expires = min(seconds, self.expires or seconds)


_current: ContextVar[Drawing] = ContextVar("drawing")
here = _current.get


def current_texts() -> Texts:
    return here().texts


@contextmanager
def drawing_on(drawing: Drawing) -> Iterator[Drawing]:
    token = _current.set(drawing)
    try:
        yield drawing
    finally:
        _current.reset(token)


@contextmanager
def group(name: str, fold: str | None = None) -> Iterator[None]:
    """What is drawn within is one part, however much that is. A phone hides it behind `fold`."""
    drawing, outer = here(), here().parts
    drawing.parts = []
    outer.append(GroupPart(kind="group", key=name, fold=fold, parts=drawing.parts))
    try:
        yield
    finally:
        drawing.parts = outer
