"""Where the speedup dies: a guess, then the curve and a sentence that answers that guess."""

from lesson.questions.predictions import SEQUENCE, Case, generated_case
from ui.drawing import current_texts
from ui.kit import url
from ui.kit.ask import Slot
from ui.kit.prose import link
from ui.kit.steps import Step
from ui.screens.simulator import simulator_link


def puzzle(step: Step) -> None:
    if to_simulator := _play(step, f"predict.{step.name}", SEQUENCE[step.name]):
        step.show_next_button(to_simulator)


def practice(step: Step) -> None:
    number = url.serial_number("case")
    to_simulator = _play(step, f"practice.{number}", generated_case(number))
    step.show_next_button(another_case(number), to_simulator)


def another_case(number: int) -> str:
    href = f"?case={url.next_serial_number(number)}"
    return link(current_texts()("predict.another"), href, "button", data_keep="push")


def _play(step: Step, place: str, case: Case) -> str:
    """Once the guess is locked, returns the link that shows the answer in the simulator."""
    step.introduce(case.question.section, **case.question.values)
    return simulator_link(case.setting) if Slot(place, case.question).ask() else ""
