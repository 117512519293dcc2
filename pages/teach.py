"""`/teach`: the slides that a deck can name. After changing one, run `python -m cli.answer_key`."""

from collections.abc import Callable
from functools import partial

from lesson.questions.bets import TOKENS_CHECKED
from ui.classroom import deck, handout, menu, on_paper, presenter, slides
from ui.classroom.deck import VOTING_TWICE, Kind, Kinds
from ui.classroom.slides import figure, live_run
from ui.classroom.votes import show_poll
from ui.drawing import here
from ui.inputs import Inputs
from ui.kit import prose, url
from ui.kit.run_views import show_race
from ui.kit.steps import Step
from ui.kit.views import view
from ui.live import drafting_game
from ui.screens import (
    drafters,
    hardware,
    home,
    sampling,
    serving,
    serving_form,
    simulator,
    theory,
    why,
)

_ASKED, _AGAIN = ("vote", "reveal"), ("revote", "reveal")

KINDS = {
    "welcome": Kind(slides.welcome),
    "tokens": figure("home.tokens", lambda b: home.show_alone(int(b.name)), ("0", "1", "2", "99")),
    "speed": Kind(show_poll, ("vote",), "speed"),
    "quality": Kind(show_poll, ("vote",), "quality"),
    "race": figure("teach.race", lambda _: show_race(home.showcase(), autoplay=True)),
    "time": Kind(show_poll, _ASKED, "time"),
    "sum": figure("serving.sum", lambda _: hardware.show_sum()),
    "intensity": figure("serving.intensity", lambda _: hardware.show_intensity()),
    "mask": figure(
        "why.mask",
        lambda beat: why.show_mask(at=int(beat.name)),
        ("0", "1", "2", str(TOKENS_CHECKED)),
        lede=True,
        printed=partial(why.show_mask, finished=True),
    ),
    "game": figure(
        "live.drafter", lambda b: drafting_game.play(recorded=b.recorded, projected=True), live=True
    ),
    "round": figure(
        "simulator.round",
        lambda beat: simulator.show_guided_rounds(int(beat.name)),
        tuple("123456"),
        printed=simulator.show_guided_rows,
    ),
    "sliders": figure("simulator.sliders", lambda _: simulator.show_simulator(projected=True)),
    "breakeven": Kind(show_poll, VOTING_TWICE, "breakeven"),
    "formula": figure(
        "theory.formula",
        lambda _: theory.show_formula(),
        printed=partial(theory.show_equations, "formula"),
    ),
    "window": Kind(show_poll, _ASKED, "window"),
    "loop": figure(
        "theory.loop",
        lambda beat: theory.show_loop(int(beat.name) - 1),
        tuple(str(n + 1) for n in range(theory.LOOP_STEPS)),
        printed=theory.show_loop_source,
    ),
    "prompt": Kind(show_poll, ("vote",), "prompt"),
    "code": live_run("code"),
    "english": live_run("story"),
    "spanish": live_run("spanish", "live.poor_spanish"),
    "easiest": Kind(show_poll, ("reveal",), "prompt"),
    "lossless": Kind(show_poll, _ASKED, "lossless"),
    "overlap": figure("sampling.overlap", lambda _: sampling.show_overlap(), lede=True),
    "proof": figure(
        "theory.proof",
        lambda beat: theory.show_proof(int(beat.name) - 1),
        tuple("123"),
        printed=partial(theory.show_equations, "proof"),
    ),
    "draws": figure(
        "sampling.many",
        lambda b: sampling.show_histogram(b.name, 0),
        ("exact", "from_target"),
        lede=True,
    ),
    "tree": figure("drafters.tree", lambda _: drafters.show_one(drafters.contest())),
    "variations": figure("drafters.variations", lambda _: drafters.show_variations()),
    "users": Kind(show_poll, _ASKED, "users"),
    "roofline": figure("serving.roofline", lambda _: serving.show_roofline(voted=True)),
    "speed_again": Kind(show_poll, _AGAIN, "speed"),
    "quality_again": Kind(show_poll, _AGAIN, "quality"),
    "end": Kind(slides.end),
    # An instructor's own.
    "text": Kind(slides.text, in_handout=partial(slides.own_words, level="h2")),
    "live": live_run("explain"),
    "choice": Kind(show_poll, _ASKED),
    "slider": Kind(show_poll, _ASKED),
}
_VIEWS: dict[str, Callable[[Kinds], None]] = {
    "slides": partial(deck.present, menu=menu.show),
    "presenter": presenter.show,
    "preview": partial(deck.present, menu=menu.show, preview=True),
    "handout": handout.show,
    "notes": on_paper.notes,
    "print": on_paper.slides,
}


def teach(_: Step) -> None:
    if here().host.key == "missing":
        prose.heading("teach.locked")
        view("classroom/presenter-key", texts=["teach.key"], unlocked=False)
    else:
        _VIEWS[url.one_of("view", _VIEWS) or "slides"](KINDS)


SCREENS = {"page": teach}
_OF_THE_DECK = ("beat", "cut", "menu", "network", "source", "view", "ask")
_OF_ITS_FIGURES = (
    *simulator.SETTINGS,
    *serving_form.SETTINGS,
    *("seed", "p", "q", "prompt", "variation", "drafter", "adaptive"),
)
INPUTS = {"page": Inputs((*_OF_THE_DECK, *_OF_ITS_FIGURES), ("serving.users",), kept=True)}
