"""The slides that are not polls. Each shows a component of the lesson, driven by the clicker."""

from collections.abc import Mapping
from html import escape

from lesson.classroom import deck
from lesson.classroom.deck import Slide
from lesson.questions import bets
from server import access
from server.room import ROOM
from sim.errors import DraftlabError
from ui.classroom import invitation
from ui.classroom import live as class_live
from ui.kit import prose
from ui.kit.language import current_texts
from ui.kit.prose import link, paragraph, tag
from ui.kit.run_views import show_race
from ui.kit.views import Action, view
from ui.live import drafting_game
from ui.live.session import LiveSession
from ui.screens import opening, sampling, simulator, why

_SECTIONS = {  # where the lesson has the slide's title and lede
    "tokens": "home.tokens",
    "race": "home.race",
    "mask": "why.mask",
    "game": "live.drafter",
    "round": "simulator.round",
    "sliders": "simulator.sliders",
    "overlap": "sampling.overlap",
    "draws": "sampling.many",
}
_WITH_LEDE = ("mask", "round", "overlap", "draws")


def heading(section: str, values: Mapping[str, float] | None = None, *, lede: bool = True) -> None:
    values = values or {}
    title = tag("h1", escape(current_texts()(f"{section}.title", **values)), tabindex=-1)
    prose.show(title, paragraph(f"{section}.lede", "lede", **values) if lede else "")


def show(slide: Slide, beat: str, cut: int, session: LiveSession, *, recorded: bool) -> None:
    section = _SECTIONS.get(slide.name, f"teach.{slide.name}")
    heading(section, {"count": bets.TOKENS_CHECKED}, lede=slide.name in _WITH_LEDE)
    match slide.name:
        case "welcome":
            _welcome(cut)
        case "tokens":
            opening.show_tokens(at=int(beat))
        case "race":
            show_race(opening.recorded_race(), autoplay=True)
        case "mask":
            why.show_mask(at=int(beat))
        case "game":
            drafting_game.play(session, recorded=recorded)
        case "round":
            simulator.show_guided_rounds(at=int(beat))
        case "sliders":
            simulator.show_simulator(projected=True)
        case "overlap":
            sampling.show_sliders()
            sampling.show_overlap()
        case "draws":
            sampling.show_histogram(beat, seed=0)
        case "end":
            _end()
        case _ if slide.recording and beat == "ready":
            class_live.show_prompt(slide.recording)
        case _ if slide.recording:
            class_live.show_run(session, slide.recording, recorded=recorded)


def _welcome(cut: int) -> None:
    texts = current_texts()

    def start_afresh(_: Action) -> None:
        try:
            ROOM.new_class()
        except DraftlabError:
            return  # the page has a notice about it already

    cuts = {str(each): texts("teach.minutes", count=each) for each in deck.CUTS}
    words = tag(
        "div",
        paragraph("teach.welcome.lede", "big-prompt"),
        prose.pills("cut", cuts, str(cut), texts("teach.welcome.length")),
        paragraph("teach.welcome.keys", "aside"),
    )
    prose.show(tag("div", words, invitation.card("join", with_choices=True), css="poll welcome"))
    view("class-status", texts=["teach.status"], on_action=start_afresh)


def _end() -> None:
    texts = current_texts()
    points = (tag("li", texts.html(f"teach.end.point{number}")) for number in (1, 2, 3))
    results = f"./class/results.csv?lang={texts.language}"
    export = link(texts("teach.end.export"), results, "button", download="")
    words = tag(
        "div",
        tag("ol", *points, css="takeaways"),
        paragraph("teach.end.onward"),
        tag("div", export, css="actions"),
    )
    prose.show(tag("div", words, invitation.card(""), css="poll"))
    if access.guarded():
        view("presenter-key", texts=["teach.key"], unlocked=True)
