"""A class, one beat for each press of a clicker. The URL says where it is."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from lesson.texts import languages, texts_for
from sim.errors import DraftlabError
from ui.classroom import live
from ui.drawing import Action, current_texts, group, here
from ui.kit import prose, url
from ui.kit.views import view
from ui.live.session import live_session

CUTS = (50, 15)  # minutes
ROUND_OF_BEAT = {"vote": 1, "revote": 2}
_KEPT = ("cut", "network", "step", "beat")  # of the URL, to resume at


@dataclass(frozen=True)
class Slide:
    name: str
    starts: tuple[int, int | None]  # the minute, in each cut that has it
    show: Callable[["Beat"], None]
    beats: tuple[str, ...] = ("show",)
    poll: str | None = None
    runs_live: bool = False  # and R switches to a recording

    def minute(self, cut: int) -> int | None:
        return self.starts[CUTS.index(cut)]


@dataclass(frozen=True)
class Beat:
    slide: Slide
    name: str
    cut: int
    recorded: bool
    resume: dict[str, str] | None  # on a bare /teach: the query of an unfinished class's slide

    @property
    def round(self) -> int:
        """The round of the slide's poll that is open now, or that was the last to be."""
        so_far = self.slide.beats[: self.slide.beats.index(self.name) + 1]
        return max(ROUND_OF_BEAT.get(each, 1) for each in so_far)

    @property
    def is_open(self) -> bool:
        return self.name in ROUND_OF_BEAT

    def tell_the_phones(self) -> None:
        host = here().host
        place = urlencode({name: host.query[name] for name in _KEPT if name in host.query})
        if host.classroom:
            host.classroom.show(self.slide.poll, self.round, is_open=self.is_open, slide=place)


def in_cut(slides: Sequence[Slide], cut: int) -> dict[str, Slide]:
    return {slide.name: slide for slide in slides if slide.minute(cut) is not None}


def presses(slides: Sequence[Slide], cut: int) -> list[tuple[str, str]]:
    return [(name, beat) for name, slide in in_cut(slides, cut).items() for beat in slide.beats]


def present(slides: Sequence[Slide]) -> None:
    texts, host = current_texts(), here().host
    if host.key == "missing":
        prose.heading("teach.locked")
        return view("presenter-key", texts=["teach.key"], unlocked=False)

    cut = int(url.one_of("cut", [str(each) for each in CUTS]) or CUTS[0])
    offered = in_cut(slides, cut)
    slide = offered[url.one_of("step", offered) or slides[0].name]
    name = url.one_of("beat", slide.beats) or slide.beats[0]
    resume = None if "step" in host.query else _place_to_resume(slides)
    beat = Beat(slide, name, cut, url.one_of("source", ["recorded"]) is not None, resume)
    session = live_session()
    # Not by a bare /teach: another tab must not close a vote by opening.
    if here().arrived and "step" in host.query:
        beat.tell_the_phones()
    if here().arrived:  # whatever the last slide was running is no longer wanted
        session.abandon()
    if name != "run":  # which loads the models itself
        live.warm_up(session)
    view(
        "deck",
        texts=["teach.deck"],
        on_action=_keep_scale,
        presses=presses(slides, cut),
        at=[slide.name, name],
        resume=resume,
        clock=texts("teach.deck.clock", minute=slide.minute(cut), cut=cut),
        falls_back=slide.runs_live and session.models_are_here(),
        recorded=beat.recorded,
        languages={c: texts_for(c)("language.name") for c in languages() if c != texts.language},
        scale=host.state.get("projector_scale"),
    )
    with group("slide"):
        slide.show(beat)


def _place_to_resume(slides: Sequence[Slide]) -> dict[str, str] | None:
    """The query of the slide at which a class was left unfinished."""
    with suppress(DraftlabError):  # the slide warns of it
        place = dict(parse_qsl(room.slide() if (room := here().host.classroom) else ""))
        if place.get("step") in [slide.name for slide in slides[1:-1]]:
            return place
    return None


def _keep_scale(action: Action) -> None:
    here().host.state["projector_scale"] = min(max(float(action["scale"]), 0.3), 5)
