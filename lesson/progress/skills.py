"""The skills card: what a learner really answered, counted by their first attempts."""

from dataclasses import dataclass

from lesson.progress.record import Progress
from lesson.questions.quiz import SKILL_OF, SKILLS, quiz_round


@dataclass(frozen=True)
class Score:
    name: str
    right: int
    answered: int


def scores(progress: Progress) -> list[Score]:
    firsts = {
        skill: [c.right_first_time for q, c in progress.cards.items() if SKILL_OF.get(q) == skill]
        for skill in map(str, SKILLS)
    }
    for name, places in (("predictions", ("predict.", "practice.")), ("lab", ("lab.",))):
        answers = progress.answers.items()
        firsts[name] = [a.right_first_time for place, a in answers if place.startswith(places)]
    return [Score(name, sum(results), len(results)) for name, results in firsts.items()]


def round_place(number: int, question: str) -> str:
    return f"round.{number}.{question}"


def round_results(progress: Progress, number: int) -> list[bool | None]:
    answers = (progress.answer_to(round_place(number, name)) for name in quiz_round(number))
    return [answer.right if answer else None for answer in answers]


def still_to_do(progress: Progress) -> list[str]:
    """The quiz's steps that the card still waits for."""
    parts = [place.split(".") for place in progress.answers if place.startswith("round.")]
    rounds = {int(part[1]) for part in parts if part[1].isdecimal() and len(part[1]) < 9}
    done = {
        "round": any(None not in round_results(progress, number) for number in rounds),
        "lab": any(place.startswith("lab.") for place in progress.answers),
    }
    return [step for step, is_done in done.items() if not is_done]
