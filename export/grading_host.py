"""Grading in the instructor's browser. This runs in Pyodide, called by web/grading/grader.js.

No student's code runs here: it goes to web/grading/sandbox.js, whose answers are not trusted.
"""

import io
import json
from typing import Any

from lesson.grading import archive, reports
from lesson.grading.archive import File
from lesson.grading.batch import Batch
from lesson.grading.replay import Marking
from lesson.grading.scoring import Grade, Marker
from lesson.texts import texts_for
from sim.errors import DraftlabError


class Grading:
    """Every method but `add` takes and returns JSON."""

    def __init__(self) -> None:
        self._dropped: dict[str, tuple[bytes, int]] = {}
        self._markings: dict[str, Marking] = {}

    def add(self, name: str, content: Any, modified: int) -> None:
        """`content` is a JavaScript buffer."""
        self._dropped[name] = content.to_bytes(), modified

    def begin(self, request: str) -> str:
        asked = json.loads(request)
        texts = texts_for(asked["language"], True)
        try:
            self._batch = batch = Batch(self._files(), texts)
            if not batch.grades:
                raise DraftlabError("no_submissions", path=next(iter(self._dropped)))
        except DraftlabError as error:
            return json.dumps({"problem": texts.error(error)})
        finally:
            self._dropped = {}
        marker = Marker(texts, asked["seconds"], shows_answers=False)  # students can get here too
        self._markings = {name: Marking(marker.steps(work)) for name, work in batch.work.items()}
        rows = [*map(_row, batch.grades.values())]
        platform = reports.platform_of([*batch.grades.values()])
        return json.dumps({"rows": rows, "skipped": batch.skipped, "platform": platform})

    def go_on(self, request: str) -> str:
        asked = json.loads(request)
        marking, grade = self._markings[asked["file"]], self._batch.grades[asked["file"]]
        if asked["answers"] is None:
            marking.start_again()
        if wanted := marking.go_on(asked["answers"] or []):
            return json.dumps(wanted)
        grade.parts, grade.is_graded = marking.parts, True
        return json.dumps({"row": _row(grade)})

    def report(self, request: str) -> str:
        asked = json.loads(request)
        write = reports.for_gradebook if asked["gradebook"] else reports.as_csv
        written = write([*self._batch.grades.values()], texts_for(asked["language"], True))
        return json.dumps({"csv": written.decode()})

    def _files(self) -> dict[str, File]:
        found: dict[str, File] = {}
        for name, (content, modified) in self._dropped.items():
            if archive.is_zip(name) and "/" not in name:  # one in a folder is a student's own
                inside = archive.unpacked(io.BytesIO(content), name)
                folder = f"{name}/" if len(self._dropped) > 1 else ""
                found |= {folder + each: file for each, file in inside.items()}
            elif not archive.is_litter(name):
                found[name] = File(io.BytesIO(content).read, (modified,))
        return found


def _row(grade: Grade) -> dict[str, object]:
    # The name inside a file is only what the student typed.
    shown = grade.owner.name if grade.owner else grade.student or grade.file
    return reports.as_row(grade) | {
        "shown": shown,
        "is_graded": grade.is_graded,
        "remarks": grade.remarks,
    }
