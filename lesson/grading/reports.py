"""Grades in the forms that a gradebook takes."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime

from lesson.exercises import homework
from lesson.exercises.steps import STEPS
from lesson.grading.scoring import Grade
from lesson.spreadsheet import safe_csv
from lesson.texts import Texts

_PARTS = (*(f"q{n + 1}" for n in range(len(homework.problems("")))), *STEPS)


def as_row(grade: Grade) -> dict[str, object]:
    keys = ("file", "student", "score", "max_score", "feedback")
    return {key: getattr(grade, key) for key in keys} | {"id": _id(grade)}


def as_csv(grades: Sequence[Grade], texts: Texts) -> bytes:
    rows: list[Sequence[object]] = [
        ("file", "student", "score", "max_score", *_PARTS, "feedback", "id")
    ]
    for each in grades:
        scores = {part.key: part.score for part in each.parts}
        parts = (scores.get(key, "") for key in _PARTS)
        score, said = (
            (each.score, each.feedback) if each.is_graded else ("", texts("cli.grade.due"))
        )
        rows.append((each.file, each.student, score, each.max_score, *parts, said, _id(each)))
    return safe_csv(rows)


def platform_of(grades: Sequence[Grade]) -> str | None:
    """The one whose download these came from, if `for_gradebook` can write for it."""
    platforms = {each.owner.platform for each in grades if each.owner}
    return platforms.pop() if platforms in ({"Canvas"}, {"Moodle"}) else None


def for_gradebook(grades: Sequence[Grade], texts: Texts) -> bytes:
    """For Canvas's gradebook import, or as Moodle's grading worksheet."""
    known = [(each.owner, each) for each in grades if each.owner and each.is_graded]
    rows: list[Sequence[object]]
    if platform_of(grades) == "Canvas":
        rows = [("Student", "ID", "Section", texts("cli.grade.assignment"))]
        rows.append(("Points Possible", "", "", max(each.max_score for each in grades)))
        return safe_csv(rows + [(owner.name, owner.id, "", each.score) for owner, each in known])
    # Moodle looks for these titles in the instructor's language. It passes over a row that is
    # older than the grade that it has.
    titles = ("id", "name", "grade", "modified", "feedback")
    rows = [[texts(f"cli.grade.moodle.{title}") for title in titles]]
    now = datetime.now(UTC).isoformat(timespec="seconds")
    for owner, each in known:
        participant = texts("cli.grade.moodle.participant", id=owner.id)
        said = each.feedback.replace("<", "\u2039").replace(">", "\u203a")  # it would read HTML
        rows.append((participant, owner.name, each.score, now, said))
    return safe_csv(rows)


def _id(grade: Grade) -> str:
    return grade.owner.id if grade.owner else ""


def for_gradescope(result: Grade) -> str:
    """A student may submit again and again, so a question's score waits until grades are out."""
    tests = [
        {key: getattr(part, key) for key in ("name", "score", "max_score", "output")}
        | {"visibility": "visible" if part.key in STEPS else "after_published"}
        for part in result.parts
    ]
    plain = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    report = {"score": result.score, "output": "\n".join(result.remarks), "tests": tests}
    return json.dumps(report | plain | {"stdout_visibility": "hidden"}, indent=2)
