"""Where the speedup dies: a guess, then the curve and a sentence that answers that guess."""

from dataclasses import replace

from lesson.questions.predictions import SEQUENCE, BreakEven, Case, Duel, generated_case
from lesson.texts import Phrase
from ui.drawing import current_texts, group
from ui.kit import prose, url
from ui.kit.ask import Slot
from ui.kit.prose import link
from ui.kit.steps import Step
from ui.screens.ledger import show_ledger
from ui.screens.simulator import simulator_link


def puzzle(step: Step) -> None:
    if to_simulator := _play(step, f"predict.{step.name}", SEQUENCE[step.name]):
        step.show_next_button(to_simulator)
    else:
        step.show_skip_link()


def practice(step: Step) -> None:
    number = url.serial_number("case")
    to_simulator = _play(step, f"practice.{number}", generated_case(number))
    step.show_next_button(another_case(number), to_simulator)


def another_case(number: int) -> str:
    href = f"?case={url.next_serial_number(number)}"
    return link(current_texts()("predict.another"), href, "button", data_keep="push")


def _play(step: Step, place: str, case: Case) -> str:
    """Once the guess is locked, returns the link that shows the answer in the simulator."""
    question = case.question
    is_costly = question.section == "predict.costly"
    step.introduce(
        "predict.costly_drawn" if is_costly else question.section, asks=True, **question.values
    )
    if isinstance(case, BreakEven):  # its slider's label and value read as one sentence
        labels = {
            key: Phrase("predict.of_the_time", {"value": int(key) / 100})
            for key in question.options
        }
        question = replace(question.relabelled(labels), prompt="predict.its_rate")
    with group("prediction"):
        given = _duel(place, case) if isinstance(case, Duel) else _drag(Slot(place, question))
    return prose.unless_figure(simulator_link(case.setting)) if given else ""


def _drag(slot: Slot) -> str | None:
    show_ledger(slot, [slot.given or str(slot.question.slider)])
    with group("answering"):
        return slot.ask()


def _duel(place: str, duel: Duel) -> str | None:
    texts, slot = current_texts(), Slot(place, duel.question)
    named = dict(zip(map(texts.say, duel.names), duel.candidates, strict=True))
    titles = [texts("predict.duel.rate", name=n, acceptance=c.acceptance) for n, c in named.items()]
    show_ledger(slot, list(slot.question.options), titles)
    with group("answering"):
        if given := slot.ask():
            speeds = {name: each.speedup(duel.window) for name, each in named.items()}
            _show_times({texts("predict.duel.no_helper"): 1.0, **speeds})
    return given


def _show_times(speeds: dict[str, float]) -> None:
    """As in every race, the shorter bar wins."""
    texts, slowest = current_texts(), min(speeds.values())
    rows = [
        (name, slowest / speed, texts("predict.duel.seconds", seconds=60 / speed))
        for name, speed in speeds.items()
    ]
    title = prose.tag("h2", texts.html("predict.duel.times"), css="small")
    prose.show(title, prose.bars(rows, "green"))
