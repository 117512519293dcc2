"""The homework's five kinds of question, for someone who studies alone, marked at once."""

from functools import partial
from html import escape
from typing import TypedDict

from lesson.exercises import homework
from sim.errors import DraftlabError
from ui import progress_store
from ui.drawing import Action, current_texts
from ui.kit import prose, url
from ui.kit.prose import link, tag
from ui.kit.steps import Step
from ui.kit.views import view


class TypedAnswerView(TypedDict):
    question: str
    given: str | None
    longest: int


def drill(step: Step) -> None:
    texts, number = current_texts(), url.serial_number("case")
    problems = homework.problems(f"practice {number}")
    kind = list(problems)[(number - 1) % len(problems)]
    problem, place = problems[kind], f"theory.practice.{number}"
    answer = progress_store.progress().answer_to(place)
    step.introduce(number=number)
    # The homework's last question leans on the one before it, and here it stands alone.
    asked = "theory.practice.residual" if kind == "residual" else f"code.question.{kind}"
    data = TypedAnswerView(
        question=texts(asked, **problem.values),
        given=answer.given if answer else None,
        longest=homework.LONGEST_ANSWER,
    )
    mark = partial(_mark, place, problem)
    view("theory/typed-answer", key=place, texts=["theory.practice"], on_action=mark, **data)
    if not answer:
        return step.show_skip_link()
    said = tag("strong", escape(texts("ask.right" if answer.right else "ask.wrong")))
    worked = texts.html(f"theory.practice.worked.{kind}", **problem.values, **problem.working)
    tone = "good" if answer.right else "bad"
    prose.show(tag("p", said, " ", worked, css=f"verdict {tone}", role="status"))
    another = f"?case={url.next_serial_number(number)}"
    step.show_next_button(
        link(texts("theory.practice.another"), another, "button", data_keep="push")
    )


def _mark(place: str, problem: homework.Problem, action: Action) -> None:
    typed = str(action.get("given", "")).strip()
    if len(typed) > homework.LONGEST_ANSWER or homework.number_in(typed) is None:
        raise DraftlabError("answer_is_no_number")
    progress_store.store().update(lambda old: old.answered(place, typed, problem.is_right(typed)))
