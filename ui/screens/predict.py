"""Where the speedup dies: a guess, then the curve and a sentence that answers that guess."""

from lesson.questions.predictions import DUELLISTS, SEQUENCE, Case, generated_case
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
    slot = Slot(place, question)
    with group("prediction"):
        if question.slider:
            show_ledger(slot, [slot.given or question.slider])
        else:
            show_ledger(slot, list(question.options), DUELLISTS)
        with group("answering"):
            if is_costly:
                prose.say("predict.costly_drawn.hint", "hint")
            given = slot.ask()
    return prose.unless_figure(simulator_link(case.setting)) if given else ""
