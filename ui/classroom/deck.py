"""A class, one beat for each press of a clicker. The URL says where it is."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from lesson.classroom.deck import CUTS, Deck, Slide
from lesson.classroom.deck_file import built_in
from lesson.classroom.lineup import successor
from lesson.texts import Texts, languages, texts_for
from sim.errors import DraftlabError
from ui import actions
from ui.classroom import live
from ui.drawing import Action, Wait, current_texts, group, here
from ui.kit import url
from ui.kit.views import view
from ui.live.session import live_session

ROUND_OF_BEAT = {"vote": 1, "revote": 2}
VOTING_TWICE = ("vote", "discuss", "revote", "reveal")
_KEPT = ("cut", "network")  # of the URL, to resume at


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
class Resumption:
    """Where an unfinished class was left."""

    slide: Slide
    query: dict[str, str]


@dataclass(frozen=True)
class Beat:
    deck: Deck
    kinds: Kinds
    slide: Slide
    name: str
    recorded: bool
    resume: Resumption | None  # on a bare /teach
    preview: bool

    @property
    def kind(self) -> Kind:
        return self.kinds[self.slide.show]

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
        kept = {name: host.query[name] for name in _KEPT if name in host.query}
        place = urlencode(kept | {"step": self.slide.id, "beat": self.name})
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
    host = here().host
    with suppress(DraftlabError):  # a class goes on without its votes
        if host.deck and host.classroom:
            return host.classroom.follow(host.deck)
    return host.deck or built_in(CUTS[0])


def is_own() -> bool:
    return here().host.deck is not None and here().host.query.get("cut", "") not in map(str, CUTS)


def clock(deck: Deck, slide: Slide, texts: Texts) -> str:
    if slide.minute is None or deck.minutes is None:
        return texts("teach.deck.count", number=deck.slides.index(slide) + 1, all=len(deck.slides))
    return texts("teach.deck.clock", minute=slide.minute, cut=deck.minutes)


def present(kinds: Kinds, menu: Callable[[Beat], None], *, preview: bool = False) -> None:
    """A `preview` is for the presenter's window. It moves no phone and runs no model."""
    if not preview and actions.tab().id is None:
        raise Wait  # only the tab knows whether it has just arrived, or has merely reconnected
    host, deck = here().host, chosen_deck()
    class_was_here = not preview and _keep_the_place(deck)
    offered = {each.name: each for each in deck.slides}
    slide = offered[url.one_of("step", offered) or deck.slides[0].name]
    name = url.one_of("beat", beats := kinds[slide.show].beats_of(slide)) or beats[0]
    resume = None if "step" in host.query else _resumption(kinds)
    recorded = preview or url.one_of("source", ["recorded"]) is not None
    beat = Beat(deck, kinds, slide, name, recorded, resume, preview)
    # The welcome has its own offer to resume.
    in_menu = url.one_of("menu", ("0", "1")) == "1" or bool(resume and slide.show != "welcome")
    if not preview:
        # Not by a bare /teach, unless that is a vote: another tab must not close one by opening.
        moved = here().arrived and not in_menu and ("step" in host.query or beat.is_open)
        if moved or class_was_here:
            beat.tell_the_phones()
        _show_strip(beat, in_menu=in_menu)
    with group("slide"):
        (menu if in_menu else beat.kind.show)(beat)
    if slide.poll or slide.words or (deck.title and slide.show == "welcome") or resume:
        view("classroom/fit")


def _show_strip(beat: Beat, *, in_menu: bool) -> None:
    texts, host, session, class_id = current_texts(), here().host, live_session(), None
    if here().arrived:  # whatever the last slide was running is no longer wanted
        session.abandon()
    if beat.name != "run":  # which loads the models itself
        live.warm_up(session)
    with suppress(DraftlabError):  # a poll's count warns of it
        class_id = host.classroom.class_id() if host.classroom else None
    # Never the mistake itself, which may quote an answer or a note.
    mistake = host.deck_problem and texts(f"teach.deck.{'unchanged' if host.deck else 'unused'}")
    view(
        "classroom/deck",
        texts=["teach.deck"],
        on_action=_keep_scale,
        presses=presses(beat.deck, beat.kinds),
        at=[beat.slide.name, beat.name],
        class_id=class_id,
        served=bool(host.classroom) and not host.in_browser,
        resume=beat.resume and beat.resume.query,
        in_menu=in_menu,
        clock=clock(beat.deck, beat.slide, texts),
        mistake=mistake,
        falls_back=beat.kind.runs_live
        and not in_menu
        and (session.models_are_here() or here().host.own_model == "ready"),
        recorded=beat.recorded,
        languages={c: texts_for(c)("language.name") for c in languages() if c != texts.language},
        scale=host.state.get("projector_scale"),
    )


def _keep_the_place(deck: Deck) -> bool:
    """An edit may renumber or delete the slide that this tab's URL names, so the URL is corrected.

    Returns whether there was an edit while the class was on that slide.
    """
    query, state = here().host.query, here().host.state
    if here().superseded or not is_own():
        return False
    old: Deck = state.get("own_deck", deck)
    state["own_deck"] = deck
    was = next((slide for slide in old.slides if slide.name == query.get("step")), None)
    if old == deck or not was:
        return False
    now, is_the_same = successor(was, old, deck)
    query["step"] = now.name
    if not is_the_same or (was.revote and not now.revote):
        query.pop("beat", None)
    return _place_of_the_class().get("step") == was.id


def _place_of_the_class() -> dict[str, str]:
    with suppress(DraftlabError):  # the slide warns of it
        return dict(parse_qsl(room.slide() if (room := here().host.classroom) else ""))
    return {}


def _resumption(kinds: Kinds) -> Resumption | None:
    place = _place_of_the_class()
    deck = _deck_for(place.get("cut"))
    slide = next((each for each in deck.slides if each.id == place.get("step")), None)
    cut = here().host.query.get("cut")
    if not slide or (cut and _deck_for(cut) != deck):
        return None
    beats = kinds[slide.show].beats_of(slide)
    beat = place["beat"] if place.get("beat") in beats else beats[0]
    every, at = presses(deck, kinds), (slide.name, beat)
    if at == every[0] or (at == every[-1] and beat not in ROUND_OF_BEAT):
        return None
    return Resumption(slide, place | {"step": slide.name, "beat": beat, "menu": "0"})


def _keep_scale(action: Action) -> None:
    here().host.state["projector_scale"] = min(max(float(action["scale"]), 0.3), 5)
