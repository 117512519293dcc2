"""The skills card: what a learner really answered, counted by their first attempts."""

from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase

from lesson.course import PART_ONE, Page
from lesson.progress.record import Progress
from lesson.questions.quiz import QUESTIONS, SKILLS, SURVIVORS, quiz_round

# A question of the quiz counts once, wherever it is asked. Every other question, and every
# generated case, counts by the place that it is asked in.
_SKILL_BY_PLACE = {
    "home.speed": "speed",
    "home.quality": "exactness",
    "simulator.survivors": "mechanism",
    "why.time": "mechanism",
    "predict.*": "predictions",
    "practice.*": "predictions",
    "live.bet": "practice",
    f"round.*.{SURVIVORS}": "mechanism",
    "lab.*": "lab",
    "drafters.bet": "lab",
    "theory.practice.*": "predictions",
    "serving.fetch": "mechanism",
    "serving.users": "practice",
}


@dataclass(frozen=True)
class Score:
    name: str
    right: int
    answered: int


def scores(progress: Progress) -> list[Score]:
    firsts: dict[str, list[bool]] = {name: [] for name in (*SKILLS, "predictions", "lab")}
    for name, card in progress.cards.items():
        if name in QUESTIONS:
            firsts[QUESTIONS[name].skill].append(card.right_first_time)
    for place, answer in progress.answers.items():
        if skill := _skill_at(place):
            firsts[skill].append(answer.right_first_time)
    return [Score(name, sum(results), len(results)) for name, results in firsts.items()]


def check_counted(place: str, quiz_question: str | None) -> None:
    """Refuses a question that the card would leave out. Review only repeats those that count."""
    if not (quiz_question in QUESTIONS or _skill_at(place) or place.startswith("review.")):
        raise LookupError(f"The question at {place} needs a skill in lesson/progress/skills.py")


def _skill_at(place: str) -> str | None:
    found = (skill for pattern, skill in _SKILL_BY_PLACE.items() if fnmatchcase(place, pattern))
    return next(found, None)


def round_place(number: int, question: str) -> str:
    return f"round.{number}.{question}"


def round_results(progress: Progress, number: int) -> list[bool | None]:
    answers = (progress.answer_to(round_place(number, name)) for name in quiz_round(number))
    return [answer.right if answer else None for answer in answers]


def still_to_do(progress: Progress) -> list[str]:
    """The quiz's steps that the card still waits for."""
    done = {
        "round": not _left_in_the_round(progress),
        "lab": _has_answered("lab.", progress),
    }
    return [step for step, is_done in done.items() if not is_done]


def still_to_answer(progress: Progress) -> int:
    """The fewest questions that would finish part one."""
    asks = (ask for page in PART_ONE for ask in page.asks)
    unanswered = sum(not _has_answered(ask, progress) for ask in (*asks, "lab."))
    return unanswered + _left_in_the_round(progress)


def _left_in_the_round(progress: Progress) -> int:
    """By its count, so that a round stays finished if the quiz's questions change."""
    rounds = Counter(
        place.split(".")[1] for place in progress.answers if place.startswith("round.")
    )
    return max(len(quiz_round(1)) - max(rounds.values(), default=0), 0)


def _has_answered(ask: str, progress: Progress) -> bool:
    return any(place.startswith(ask) for place in progress.answers)


def is_done(page: Page, progress: Progress) -> bool:
    asked = all(_has_answered(ask, progress) for ask in page.asks)
    return asked and not (page.name == "quiz" and still_to_do(progress))
