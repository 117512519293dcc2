"""A class, one beat for each press of a clicker. The URL says where it is."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from lesson.classroom.deck import CUTS, Deck, Slide
from lesson.classroom.deck_file import built_in
from lesson.texts import Texts, languages, texts_for
from sim.errors import DraftlabError
from ui.classroom import live
from ui.drawing import Action, current_texts, group, here
from ui.kit import url
from ui.kit.views import view
from ui.live.session import live_session

ROUND_OF_BEAT = {"vote": 1, "revote": 2}
VOTING_TWICE = ("vote", "discuss", "revote", "reveal")
_KEPT = ("cut", "network", "step", "beat")  # of the URL, to resume at


@dataclass(frozen=True)
class Kind:
    """What a deck's `show` can name."""

    show: Callable[["Beat"], None]
    beats: tuple[str, ...] = ("show",)
    poll: str | None = None
    runs_live: bool = False  # and R switches to a recording
    in_handout: Callable[[Slide], None] | None = None

    def beats_of(self, slide: Slide) -> tuple[str, ...]:
        return VOTING_TWICE if slide.revote else self.beats

    def poll_of(self, slide: Slide) -> str | None:
        return slide.poll_name or self.poll


Kinds = Mapping[str, Kind]


@dataclass(frozen=True)
class Beat:
    deck: Deck
    slide: Slide
    kind: Kind
    name: str
    recorded: bool
    resume: dict[str, str] | None  # on a bare /teach: the query of an unfinished class's slide
    preview: bool

    @property
    def poll(self) -> str | None:
        return self.kind.poll_of(self.slide)

    @property
    def round(self) -> int:
        """The round of the slide's poll that is open now, or that was the last to be."""
        beats = self.kind.beats_of(self.slide)
        return max(ROUND_OF_BEAT.get(each, 1) for each in beats[: beats.index(self.name) + 1])

    @property
    def is_open(self) -> bool:
        return self.name in ROUND_OF_BEAT

    def tell_the_phones(self) -> None:
        host = here().host
        place = urlencode({name: host.query[name] for name in _KEPT if name in host.query})
        if host.classroom:
            host.classroom.show(self.poll, self.round, is_open=self.is_open, slide=place)


def presses(deck: Deck, kinds: Kinds) -> list[tuple[str, str]]:
    return [(each.name, beat) for each in deck.slides for beat in kinds[each.show].beats_of(each)]


def chosen_deck() -> Deck:
    return _deck_for(url.one_of("cut", [str(each) for each in CUTS]))


def _deck_for(cut: str | None) -> Deck:
    """The instructor's own, unless the URL names one of ours."""
    if cut and cut in map(str, CUTS):
        return built_in(int(cut))
    return here().host.deck or built_in(CUTS[0])


def clock(deck: Deck, slide: Slide, texts: Texts) -> str:
    if slide.minute is None or deck.minutes is None:
        return texts("teach.deck.count", number=deck.slides.index(slide) + 1, all=len(deck.slides))
    return texts("teach.deck.clock", minute=slide.minute, cut=deck.minutes)


def present(kinds: Kinds, *, preview: bool = False) -> None:
    """A `preview` is for the presenter's window. It moves no phone and runs no model."""
    texts, host, deck = current_texts(), here().host, chosen_deck()
    offered = {each.name: each for each in deck.slides}
    slide = offered[url.one_of("step", offered) or deck.slides[0].name]
    kind = kinds[slide.show]
    name = url.one_of("beat", beats := kind.beats_of(slide)) or beats[0]
    # Only the welcome offers to resume.
    resume = None if "step" in host.query or slide.show != "welcome" else _place_to_resume()
    recorded = preview or url.one_of("source", ["recorded"]) is not None
    beat, session = Beat(deck, slide, kind, name, recorded, resume, preview), live_session()
    if preview:
        with group("slide"):
            return kind.show(beat)
    # Not by a bare /teach, unless that is a vote: another tab must not close one by opening.
    if here().arrived and ("step" in host.query or beat.is_open):
        beat.tell_the_phones()
    if here().arrived:  # whatever the last slide was running is no longer wanted
        session.abandon()
    if name != "run":  # which loads the models itself
        live.warm_up(session)
    view(
        "deck",
        texts=["teach.deck"],
        on_action=_keep_scale,
        presses=presses(deck, kinds),
        at=[slide.name, name],
        edition=deck.edition,
        resume=resume,
        clock=clock(deck, slide, texts),
        problem=host.deck_problem and texts.error(host.deck_problem),
        falls_back=kind.runs_live and session.models_are_here(),
        recorded=beat.recorded,
        languages={c: texts_for(c)("language.name") for c in languages() if c != texts.language},
        scale=host.state.get("projector_scale"),
    )
    with group("slide"):
        kind.show(beat)


def resumed_slide(place: Mapping[str, str]) -> Slide | None:
    """If a class that was left there is unfinished."""
    middle = _deck_for(place.get("cut")).slides[1:-1]
    return next((slide for slide in middle if slide.name == place.get("step")), None)


def _place_to_resume() -> dict[str, str] | None:
    with suppress(DraftlabError):  # the slide warns of it
        place = dict(parse_qsl(room.slide() if (room := here().host.classroom) else ""))
        return place if resumed_slide(place) else None
    return None


def _keep_scale(action: Action) -> None:
    here().host.state["projector_scale"] = min(max(float(action["scale"]), 0.3), 5)
