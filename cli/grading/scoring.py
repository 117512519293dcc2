"""One file's grade. Answers are worked out again from the name, and the code is run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cli.grading import files, process
from lesson.exercises import homework
from lesson.exercises.homework import Submission
from lesson.exercises.steps import STEPS
from lesson.texts import Texts
from sim.checker.check import TOO_SELDOM
from sim.errors import DraftlabError

_BARE = "verify"  # the step that a file of code alone is graded on
_FOR_AN_EXACT_RULE = 2


@dataclass(frozen=True)
class Part:
    key: str
    name: str
    score: int
    max_score: int
    output: str


@dataclass
class Grade:
    file: str
    student: str
    max_score: int
    parts: list[Part] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    case: str | None = None  # of the name inside

    @property
    def score(self) -> int:
        return sum(part.score for part in self.parts)

    @property
    def feedback(self) -> str:
        return "\n".join([*self.remarks, *(f"{part.name}: {part.output}" for part in self.parts)])


def grade(name: str, file: Path, seconds: int, texts: Texts) -> Grade:
    most = homework.MOST_POINTS if files.kind_of(name) == "json" else STEPS[_BARE].points
    result = Grade(name, files.student_in(name), most)
    try:
        handed_in = files.read(file)
    except DraftlabError as error:
        result.remarks.append(texts.error(error))
        return result
    if isinstance(handed_in, str):
        result.parts.append(_code(_BARE, {_BARE: handed_in}, "", seconds, texts))
        return result
    result.student, result.case = handed_in.name, homework.case_of(handed_in.name)
    result.parts += _answers(handed_in, texts)
    result.parts += (_code(step, handed_in.code, result.case, seconds, texts) for step in STEPS)
    return result


def _answers(submission: Submission, texts: Texts) -> Iterator[Part]:
    for number, (key, problem) in enumerate(homework.problems(submission.name).items(), 1):
        given = submission.answers.get(key, "").strip()
        right = problem.is_right(given)
        values = {"given": given[: homework.LONGEST_ANSWER], "answer": round(problem.answer, 2)}
        said = texts(f"cli.grade.{'right' if right else 'wrong' if given else 'blank'}", **values)
        name = texts("cli.grade.question", number=number)
        yield Part(f"q{number}", name, homework.POINTS * right, homework.POINTS, said)


def _code(step: str, code: Mapping[str, str], seed: str, seconds: int, texts: Texts) -> Part:
    """A file of code alone has no `seed`, and may hold experiments that fail here."""
    most, score = STEPS[step].points, 0
    found: dict[str, Any] | str = "not_written"
    if code.get(step, "").strip():
        found = process.attempt(
            {"step": step, "code": code, "seed": seed, "lenient": not seed}, seconds
        )
    if isinstance(found, str):
        said = texts(f"cli.grade.{found}", seconds=seconds, gigabytes=process.GIGABYTES)
    else:
        mistake = found["mistake"]
        score = {None: most, TOO_SELDOM: _FOR_AN_EXACT_RULE}.get(mistake, 0)
        key = f"code.mistake.{mistake}" if mistake else f"code.passed.{step}"
        said = " ".join(texts(f"{key}.{part}", **found["values"]) for part in ("name", "why"))
    return Part(step, STEPS[step].function, score, most, said)
