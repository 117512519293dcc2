"""Asking one of the quiz's questions, in a round, on a page or in review."""

from lesson.questions.quiz import ASKED_ON_PAGES, QUESTIONS, RIGHT_OPTION, SURVIVORS
from lesson.questions.survivors import generated_survivors
from ui.kit import ask, prose
from ui.kit.language import current_texts
from ui.kit.prose import address, link
from ui.kit.steps import Step
from ui.screens.survivors import ask_survivors


def ask_question(name: str, place: str, occasion: str = "", *, final: bool = True) -> bool:
    """Returns whether it has been answered."""
    texts = current_texts()
    slot = ask.Slot(place, occasion, card=name, final=final)
    seed = f"{place} {occasion}"
    if name == SURVIVORS:
        return ask_survivors(slot, generated_survivors(seed), texts("questions.survivors"))

    question, section = QUESTIONS[name], f"questions.{name}"
    values = dict(question.values)
    options = {key: texts(f"{section}.{key}.option", **values) for key in question.options(seed)}
    given = ask.choose(slot, texts(f"{section}.question", **values), options, RIGHT_OPTION)
    if given is None:
        return False
    extras = []
    if where := question.wrong.get(given):
        extras.append(link(texts("quiz.see_for_yourself"), address(where.page, **where.query)))
    ask.tell(given == RIGHT_OPTION, f"{section}.{given}.why", extras, **values)
    if given != RIGHT_OPTION:
        prose.say(f"{section}.{RIGHT_OPTION}.why", "remark", **values)
    return True


def prove(step: Step) -> None:
    """A screen of a page that is one question."""
    place = f"{step.page.name}.{step.name}"
    if ask_question(ASKED_ON_PAGES[place], place, final=False):
        step.lead_on()
