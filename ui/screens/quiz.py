"""The quiz: a short round of questions, the final lab, and the skills card."""

from collections.abc import Callable

from lesson.progress import skills
from lesson.questions.lab import OFF, generated_scenario
from lesson.questions.quiz import RIGHT_OPTION, SURVIVORS, quiz_question, quiz_round
from lesson.questions.survivors import generated_survivors
from sim import theory
from sim.limits import Limit
from ui import progress_store
from ui.drawing import current_texts, group
from ui.kit import prose, url
from ui.kit.ask import Slot
from ui.kit.prose import link
from ui.kit.steps import Step, show_next
from ui.screens.ledger import show_ledger
from ui.screens.predict import another_case
from ui.screens.simulator import ask_survivors, simulator_link


def ask_question(name: str, place: str, occasion: str = "", *, final: bool = True) -> str | None:
    """One of the quiz's questions, in a round, on a page or in review."""
    seed = f"{place} {occasion}"
    if name == SURVIVORS:
        puzzle = generated_survivors(seed)
        return ask_survivors(Slot(place, puzzle.question, occasion, name, final), puzzle, "joke")
    question = quiz_question(name, seed)
    given = Slot(place, question, occasion, name, final).ask()
    if given not in (None, RIGHT_OPTION):
        prose.say(f"questions.{name}.{RIGHT_OPTION}.why", "remark", **question.values)
    return given


def checkpoint(name: str) -> Callable[[Step], None]:
    """A screen of a page that is one question."""

    def ask_checkpoint(step: Step) -> None:
        step.introduce()
        if ask_question(name, f"{step.page.name}.{step.name}", final=False):
            step.show_next_button()

    return ask_checkpoint


def round_of_questions(step: Step) -> None:
    texts, number = current_texts(), url.serial_number("round")
    names = quiz_round(number)
    position = int(url.number("question", Limit(1, len(names), whole=True), 1))
    step.introduce(position=position, count=len(names), round=number)
    name = names[position - 1]
    if not ask_question(name, skills.round_place(number, name)):
        return
    results = skills.round_results(progress_store.progress(), number)
    if None in results:
        show_next(texts("quiz.round.next"), f"?question={results.index(None) + 1}")
        return
    prose.say("quiz.round.score", "caption", right=results.count(True), count=len(results))
    another = f"?round={url.next_serial_number(number)}&question=1"
    step.show_next_button(link(texts("quiz.round.another"), another, "quiet", data_keep="push"))


def lab(step: Step) -> None:
    texts, number = current_texts(), url.serial_number("case")
    scenario = generated_scenario(number)
    step.introduce(None, asks=True, **scenario.question.values)
    slot = Slot(f"lab.{number}", scenario.question, final=True)
    with group("prediction"):
        given = slot.given
        shown = given if given and given != OFF else scenario.choices[1]
        show_ledger(slot, [shown], goal=scenario.goal)
        with group("answering"):
            choice = slot.ask_with(
                "lab",
                drafters=[(name, texts.say(label)) for name, label in scenario.labels.items()],
                off=(OFF, texts("quiz.lab.off")),
                window_label=texts("chart.window"),
                longest_window=theory.WINDOWS[-1],
            )
    if scenario.workload != "quiet":  # there it is too small to notice
        prose.show(prose.footnote("quiz.lab.check_cost"))
    if choice:
        to_simulator = (
            "" if choice == OFF else prose.unless_figure(simulator_link(scenario.setting(choice)))
        )
        step.show_next_button(another_case(number), to_simulator)
