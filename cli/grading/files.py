"""Students' files, as a learning platform's bulk download names them."""

import ast
import json
import re
from contextlib import suppress
from pathlib import Path

from cli.terminal import explained
from lesson.exercises.homework import SUBMISSION_FORMAT, Submission
from lesson.user_files import decoded, line_for_line, read_document
from sim.errors import DraftlabError

_KIND = re.compile(r"\.(json|py|ipynb)(\.txt)?$", re.IGNORECASE)  # Notepad adds the .txt
_LARGEST_NOTEBOOK = 20_000_000  # with its pictures
_STUDENT = (
    re.compile(r"([^/]+?)_\d+_assignsubmission_"),  # Moodle
    re.compile(r"_([^_/]+)_attempt_\d{4}-"),  # Blackboard
    re.compile(r"(?:^|/)\d+-\d+ - (.+?) ?- "),  # Brightspace
    re.compile(r"(?:^|/)([^_/]+)_(?:LATE_)?\d+_\d+_", re.IGNORECASE),  # Canvas
)


def listed(path: Path) -> dict[str, Path]:
    """Every file, by its name from `path`, but for what archivers and editors leave behind."""
    with explained("cannot_read", path):
        if not path.exists():
            raise DraftlabError("no_such_path", path=path)
        if not path.is_dir():
            return {path.name: path}
        found = {file.relative_to(path): file for file in path.rglob("*") if file.is_file()}
    return {
        name.as_posix(): file
        for name, file in sorted(found.items())
        if not any(
            part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in name.parts
        )
    }


def kind_of(name: str) -> str | None:
    return found[1].lower() if (found := _KIND.search(name)) else None


def student_in(name: str) -> str:
    return next((found[1] for pattern in _STUDENT if (found := pattern.search(name))), "")


def read(file: Path) -> Submission | str:
    """A submission, or the code that should define `verify`."""
    kind = kind_of(file.name)
    with explained("cannot_read", file.name), file.open("rb") as stream:
        data = stream.read(_LARGEST_NOTEBOOK + 1)
    if kind == "ipynb":
        if len(data) > _LARGEST_NOTEBOOK:
            raise DraftlabError("file_too_large", limit=_LARGEST_NOTEBOOK // 1_000_000)
        return _definitions(decoded(data))
    if kind == "json":
        return read_document(SUBMISSION_FORMAT, data)
    SUBMISSION_FORMAT.check_size(len(data))
    return line_for_line(data)


def _definitions(notebook: str) -> str:
    """Its imports and functions, and the constants that they may use, without its experiments."""
    try:
        cells = [
            "".join(c["source"]) for c in json.loads(notebook)["cells"] if c["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise DraftlabError("not_a_notebook") from error
    kept = []
    for cell in (re.sub(r"(?m)^([ \t]*)[%!][%\w].*", r"\1pass", each) for each in cells):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            kept += [ast.unparse(node) for node in ast.parse(cell).body if _defines(node)]
    return "\n".join(kept)


def _defines(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):  # such as `rng = default_rng()`
        return not re.search(r"\b(check_rule|decode|verify)\(", ast.unparse(node))
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
