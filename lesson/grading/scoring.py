"""One file's grade. Answers are worked out again from the name, and the code is run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from lesson.exercises import homework
from lesson.exercises.homework import Submission
from lesson.exercises.marking import Code, Mark, mark
from lesson.exercises.steps import STEPS
from lesson.grading.students import Owner
from lesson.texts import FALLBACK, Texts, texts_for
from sim.checker.check import TOO_SELDOM

GIGABYTES = 1  # of memory, for a student's Python
_FOR_AN_EXACT_RULE = 2
_MOST_LISTED = 20
# Raised where an answer from the sandbox is not of the form that calling.py gives.
_GARBLED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class StoppedError(Exception):
    """Its argument is "timeout", "memory" or "crashed"."""


class Sandbox(Protocol):
    """Where a student's code runs, with lesson/exercises/calling.py."""

    def allow(self, seconds: float) -> None:
        """That much time from now, for all that is asked until the next call."""

    def foresee(self, request: str) -> None:
        """It may be asked, after those that were foreseen before it."""

    def ask(self, request: str) -> str: ...

    def close(self) -> None:
        """The next request gets a fresh Python."""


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
    is_graded: bool = False
    owner: Owner | None = None

    @property
    def score(self) -> int:
        return sum(part.score for part in self.parts)

    @property
    def feedback(self) -> str:
        return "\n".join([*self.remarks, *(f"{part.name}: {part.output}" for part in self.parts)])


@dataclass(frozen=True)
class Marker:
    texts: Texts
    seconds: int
    shows_answers: bool

    def steps(self, work: Submission | Code) -> list[Callable[[Sandbox], Part]]:
        """One for each part of the grade."""
        if isinstance(work, Code):
            return [partial(self._code, work, "")]
        seed, code = homework.case_of(work.name), (Code.of_step(step, work.code) for step in STEPS)
        answers = (partial(_already_known, part) for part in self._answers(work))
        return [*answers, *(partial(self._code, each, seed) for each in code)]

    def _answers(self, submission: Submission) -> Iterator[Part]:
        for number, (key, problem) in enumerate(homework.problems(submission.name).items(), 1):
            given = submission.answers.get(key, "").strip()
            right, shown = problem.is_right(given), given[: homework.LONGEST_ANSWER]
            verdict = "right" if right else "wrong" if given else "blank"
            said = self.texts(f"cli.grade.{verdict}", given=shown)
            if verdict == "wrong" and self.shows_answers:
                said += " " + self.texts("cli.grade.answer", answer=round(problem.answer, 2))
            name = self.texts("cli.grade.question", number=number)
            yield Part(f"q{number}", name, homework.POINTS * right, homework.POINTS, said)

    def _code(self, code: Code, seed: str, sandbox: Sandbox) -> Part:
        step, score, found = STEPS[code.step], 0, self._marked(code, seed, sandbox)
        if found == "crashed":  # perhaps ended by a machine that was short of memory
            found = self._marked(code, seed, sandbox)
        if isinstance(found, str):
            said = self.texts(f"cli.grade.{found}", seconds=self.seconds, gigabytes=GIGABYTES)
        else:
            score = {None: step.points, TOO_SELDOM: _FOR_AN_EXACT_RULE}.get(found.mistake, 0)
            said = "\n".join(self._sentences(found, code.step))
        return Part(code.step, step.function, score, step.points, said)

    def _marked(self, code: Code, seed: str, sandbox: Sandbox) -> Mark | str:
        if not "".join(code.sources[len(code.earlier) :]).strip():
            return "not_written"
        starters = [texts_for(FALLBACK).entries[f"code.{step}.starter"] for step in STEPS]
        sandbox.allow(self.seconds)
        try:
            found = mark(code, seed, sandbox.ask, starters=starters, foresee=sandbox.foresee)
        except (StoppedError, *_GARBLED) as error:
            sandbox.close()
            return str(error) if isinstance(error, StoppedError) else "crashed"
        return "memory" if str(found.values.get("error")).startswith("MemoryError") else found

    def _sentences(self, found: Mark, step: str) -> Iterator[str]:
        def verdict(each: Mark) -> str:
            key = f"code.mistake.{each.mistake}" if each.mistake else f"code.passed.{step}"
            return " ".join(self.texts(f"{key}.{part}", **each.values) for part in ("name", "why"))

        yield verdict(found)
        for each in found.failed[:_MOST_LISTED]:
            yield self.texts("code.editor.elsewhere", what=verdict(each))
        if left_out := found.left_out:
            quoted = [self.texts("cli.grade.quoted", line=line) for line in left_out[:_MOST_LISTED]]
            listed = ", ".join(quoted + ["…"] * (len(left_out) > _MOST_LISTED))
            yield self.texts("cli.grade.left_out", count=len(left_out), listed=listed)


def _already_known(part: Part, _: Sandbox) -> Part:
    return part
