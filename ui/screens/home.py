"""The five-minute story. Every outcome that can be played is worked out before it is shown."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any, TypedDict

from lesson.questions.bets import OPENING, TOKENS_CHECKED
from lesson.recordings import recorded_run
from lesson.story import Story, story
from sim.simulator import RIGHT, WRONG, Setting, play
from ui.drawing import current_texts, group, here
from ui.kit import prose
from ui.kit.ask import Slot
from ui.kit.prose import address, link, tag
from ui.kit.run_views import STAGE_TEXTS, Shown, show_race
from ui.kit.steps import Step
from ui.kit.views import view
from ui.live.form import show_form
from ui.live.session import live_session
from ui.screens.simulator import StagedStory, first_rounds, staged
from ui.screens.why import show_trip

_BETS = {topic: Slot(f"home.{topic}", question) for topic, question in OPENING.items()}
_SENTENCE = 14  # words in the dragon's story, in every language
_YOUR_ROUNDS = ("first", "second", "fork")
_SETTING = Setting(window=4, draft_cost=0.15)
# A miss in the middle of a round, a full window, a miss at the learner's fork, and a full window.
_RACE = (RIGHT, RIGHT, WRONG, *[RIGHT] * 5, WRONG, *[RIGHT] * 5)
_SKILLS = (1, 0.75, 0.5, 0.2, 0)  # acceptance rates


class Guess(TypedDict):
    label: str
    run: StagedStory
    said: str


class YourRound(TypedDict):
    guesses: list[Guess]


class YourGuessView(TypedDict):
    rounds: list[YourRound]


def _dragon() -> Story:
    return story(current_texts(), "dragon")


def wait(step: Step) -> None:
    prose.show(prose.unless_figure(prose.paragraph("home.tokens.kicker", "kicker")))
    step.introduce()
    show_alone()
    step.show_next_button()


def show_alone(at: int | None = None) -> None:
    """With `at`, that many passes are shown and there are no buttons."""
    answer = story(current_texts(), "bees")
    run = staged(answer, [RIGHT] * len(answer.words), _SETTING)
    run["rounds"] = run["plain"]
    shown: dict[str, Any] = {"run": run, "autoplay": at is None, "loops": True}
    view(
        "stage/rounds",
        key="alone",
        texts=STAGE_TEXTS,
        lanes="alone",
        at=at and min(2 * at, 99),
        **shown,
    )


def show_your_guess() -> None:
    rounds = []
    for name in _YOUR_ROUNDS:
        labels = current_texts()(f"home.guess.{name}.guesses").split("|")
        rounds.append(YourRound(guesses=[_judged(name, label) for label in labels]))
    view("story/your-guess", texts=["home.guess", *STAGE_TEXTS], **YourGuessView(rounds=rounds))


def _judged(round_name: str, label: str) -> Guess:
    texts, dragon, words = current_texts(), _dragon(), label.split()
    given = int(texts(f"home.guess.{round_name}.given"))
    wanted = dragon.words[given:]
    guessed = [RIGHT if word == true else WRONG for word, true in zip(words, wanted, strict=False)]
    yours = replace(dragon, wrong_words=dragon.words[:given] + words)
    run = staged(yours, [*guessed, RIGHT], replace(_SETTING, window=len(words)), given)
    if round_name == "fork":
        said = texts("home.guess.fork.said", word=wanted[0])
    elif WRONG in guessed:
        said = texts("home.guess.miss", word=wanted[guessed.index(WRONG)])
    else:
        said = texts("home.guess.hit", count=len(words) + 1)
    return Guess(label=label, run=first_rounds(run, 1), said=said)


def bet(step: Step) -> None:
    step.introduce()
    show_cast()
    given = [slot.ask() for slot in _BETS.values()]
    if all(given):
        step.show_next_button()


def show_cast() -> None:
    view("story/cast", texts=["stage"], words=_dragon().words[: _SETTING.window])


def race(step: Step) -> None:
    if not all(slot.given for slot in _BETS.values()):
        return step.show_instead("bet")  # the race would give the answer away
    step.introduce()
    settled = (current_texts()(f"home.race.{topic}_{slot.given}") for topic, slot in _BETS.items())
    show_simulated_race(" ".join(settled))
    step.show_next_button()


def show_simulated_race(closing: str = "") -> None:
    outcome = "saved" if _wins(_RACE) else "lost"
    view(
        "stage/rounds",
        key="simulated-race",
        texts=STAGE_TEXTS,
        run={**staged(_dragon(), _RACE, _SETTING), "outcome": outcome},
        lanes="race",
        autoplay=True,
        at=None,
        closing=closing,
    )


def _wins(guessed: Sequence[int]) -> bool:
    return _SETTING.speedup_of(play(guessed, _SETTING.window)) > 1


def show_one_look() -> None:
    run = staged(_dragon(), _RACE[:5], _SETTING, given=1)
    row = run["rounds"][0]["row"]
    view("story/one-look", texts=["home.check", "stage"], opening=run["opening"], row=row)


def show_one_trip() -> None:
    show_trip(_dragon().words[:TOKENS_CHECKED], 1)


def show_the_catch() -> None:
    texts, levels = current_texts(), []
    for number, rate in enumerate(_SKILLS):
        # Misses are spread evenly, since luck would blur so short a text.
        guessed = [
            RIGHT if (at * 5 + 2) % _SENTENCE < rate * _SENTENCE else WRONG
            for at in range(_SENTENCE)
        ]
        won = _wins(guessed)
        name, said = (
            texts(f"home.catch.skill{number}"),
            texts(f"home.catch.{'won' if won else 'lost'}"),
        )
        levels.append(
            {**staged(_dragon(), guessed, _SETTING), "name": name, "said": said, "won": won}
        )
    view("story/catch", texts=["home.catch", *STAGE_TEXTS], levels=levels)


def real(step: Step) -> None:
    if not all(slot.given for slot in _BETS.values()):
        return step.show_instead("bet")
    step.introduce()
    show_race(showcase(), autoplay=True, brief=True)
    prose.show(prose.footnote("home.real.first_pass"))
    step.show_next_button()


def own(step: Step) -> None:
    if not here().host.runs_a_model:
        return step.show_instead("end")
    step.introduce()
    session = live_session()
    shown = session.own_run if session.own_run and session.own_run.source == "live" else None
    with group("shown-run"):
        if session.job:
            session.show_status()
        elif shown:
            show_race(shown, brief=True, savable=True)
        else:
            view("story/cast", texts=["stage"], words=["?"] * _SETTING.window)
    show_form(session, shown, brief=True)
    if not session.job:
        session.show_status()
    closer = link(current_texts()("home.own.closer"), address("live")) if shown else ""
    step.show_next_button(prose.unless_figure(closer))


def showcase() -> Shown:
    return Shown(recorded_run(current_texts()("home.recording")), "recorded")


def end(step: Step) -> None:
    step.introduce()
    texts = current_texts()
    show_takeaways()

    def door(name: str, element: str, **attributes: object) -> str:
        title = tag("strong", escape(texts(f"home.end.door.{name}")))
        about = escape(texts(f"home.end.door.{name}_is"))
        return tag(element, title, about, css="door", **attributes)

    def aside(name: str) -> str:
        title = tag("h2", texts.html(f"home.end.{name}_title"), css="small")
        return tag("div", title, prose.paragraph(f"home.end.{name}"))

    asides = aside("who"), aside("dice")
    doors = (
        door("share", "button", type="button", data_share=address("home")),
        door("teach", "a", href=address("prepare")),
        door("server", "a", href=address("serving", step="flags")),
    )
    onward = prose.unless_figure(door("play", "a", href=prose.first_screen("simulator")))
    prose.show(
        tag("div", onward, css="doors main"),
        tag("div", *asides, css="side-by-side"),
        tag("div", *doors, css="doors"),
    )
    step.show_next_button()


def show_takeaways() -> None:
    points = [current_texts()(f"home.end.point{number}") for number in (1, 2, 3)]
    # Three guesses are all that its picture holds.
    short = staged(_dragon(), _RACE[:4], _SETTING)["rounds"][0]
    view(
        "story/takeaways",
        texts=STAGE_TEXTS,
        points=points,
        run=staged(_dragon(), _RACE, _SETTING),
        round=short,
    )
