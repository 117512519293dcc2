"""`/teach`: the class. After changing it, run `python -m cli.answer_key`."""

from ui.classroom import deck, slides
from ui.classroom.deck import Slide
from ui.classroom.slides import figure, live_run
from ui.classroom.votes import show_poll
from ui.kit.run_views import show_race
from ui.live import drafting_game
from ui.screens import home, sampling, simulator, why

_TOKENS = figure("home.tokens", lambda beat: home.show_alone(int(beat.name)))
_RACE = figure("teach.race", lambda _: show_race(home.showcase(), autoplay=True))
_MASK = figure("why.mask", lambda beat: why.show_mask(at=int(beat.name)), lede=True)
_GAME = figure("live.drafter", lambda b: drafting_game.play(recorded=b.recorded, projected=True))
_ROUND = figure("simulator.round", lambda b: simulator.show_guided_rounds(int(b.name)))
_SLIDERS = figure("simulator.sliders", lambda _: simulator.show_simulator(projected=True))
_OVERLAP = figure("sampling.overlap", lambda _: sampling.show_overlap(), lede=True)
_DRAWS = figure("sampling.many", lambda beat: sampling.show_histogram(beat.name, 0), lede=True)
_ASKED, _AGAIN, _RUN = ("vote", "reveal"), ("revote", "reveal"), ("ready", "run")

SLIDES = (
    Slide("welcome", (0, 0), slides.welcome),
    Slide("tokens", (0, 0), _TOKENS, ("0", "1", "2", "99")),
    Slide("speed", (1, 1), show_poll, ("vote",), "speed"),
    Slide("quality", (1, None), show_poll, ("vote",), "quality"),
    Slide("race", (2, 2), _RACE),
    Slide("time", (3, None), show_poll, _ASKED, "time"),
    Slide("mask", (5, None), _MASK, ("0", "1", "2", "5")),
    Slide("game", (7, None), _GAME, runs_live=True),
    Slide("round", (11, 3), _ROUND, tuple("123456")),
    Slide("sliders", (16, 6), _SLIDERS),
    Slide("breakeven", (20, 8), show_poll, ("vote", "discuss", *_AGAIN), "breakeven"),
    Slide("window", (26, None), show_poll, _ASKED, "window"),
    Slide("prompt", (30, None), show_poll, ("vote",), "prompt"),
    Slide("code", (31, 12), live_run("code"), _RUN, runs_live=True),
    Slide("english", (33, None), live_run("story"), _RUN, runs_live=True),
    Slide("spanish", (34, None), live_run("spanish", "live.poor_spanish"), _RUN, runs_live=True),
    Slide("easiest", (36, None), show_poll, ("reveal",), "prompt"),
    Slide("lossless", (37, None), show_poll, _ASKED, "lossless"),
    Slide("overlap", (39, None), _OVERLAP),
    Slide("draws", (41, None), _DRAWS, ("exact", "from_target")),
    Slide("users", (43, None), show_poll, _ASKED, "users"),
    Slide("speed_again", (45, 14), show_poll, _AGAIN, "speed"),
    Slide("quality_again", (47, None), show_poll, _AGAIN, "quality"),
    Slide("end", (49, 15), slides.end),
)
SCREENS = {"page": lambda _: deck.present(SLIDES)}
