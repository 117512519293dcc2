"""Reading the work in a student's file."""

import json
import re

from lesson.exercises.homework import MOST_POINTS, SUBMISSION_FORMAT, Submission
from lesson.exercises.marking import Code
from lesson.exercises.steps import STEPS
from lesson.grading.archive import File
from lesson.user_files import decoded, read_document
from sim.errors import DraftlabError

_KIND = re.compile(r"\.(json|py|ipynb)(\.txt)?$", re.IGNORECASE)  # Notepad adds the .txt
_BARE = "verify"  # the step that a file of code alone is graded on
_LARGEST_FILE = 20_000_000  # a notebook with its pictures
_LONGEST_CODE, _MOST_CELLS = 200_000, 2000


def kind_of(name: str) -> str | None:
    return found[1].lower() if (found := _KIND.search(name)) else None


def points_for(name: str) -> int:
    return MOST_POINTS if kind_of(name) == "json" else STEPS[_BARE].points


def read(name: str, file: File) -> Submission | Code:
    kind, data = kind_of(name), file.read(_LARGEST_FILE + 1)
    if kind == "json":
        submission = read_document(SUBMISSION_FORMAT, data)
        _check_length([*submission.code.values()])
        return submission
    if len(data) > _LARGEST_FILE:
        raise DraftlabError("file_too_large", limit=_LARGEST_FILE // 1_000_000)
    if kind == "ipynb":
        return Code(_BARE, _check_length(_cells(decoded(data))), are_cells=True)
    # An accent in a comment, in some other encoding, must not cost a student their marks.
    source = data.decode(json.detect_encoding(data), "replace").strip("\ufeff\x1a")
    return Code(_BARE, _check_length([source]))


def _cells(notebook: str) -> list[str]:
    try:
        cells = json.loads(notebook)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise DraftlabError("not_a_notebook") from error


def _check_length(sources: list[str]) -> list[str]:
    if sum(map(len, sources)) > _LONGEST_CODE or len(sources) > _MOST_CELLS:
        raise DraftlabError("too_much_code", limit=_LONGEST_CODE, cells=_MOST_CELLS)
    return sources
