"""How long a class's homework takes to grade, with `draftlab grade` and in a browser."""

import json
import subprocess
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

from benchmarks.stage import DRAFTLAB, chromium
from benchmarks.static_site import published
from benchmarks.tables import print_table
from cli.launch import ROOT
from lesson.exercises.homework import SUBMISSION_FORMAT, Submission, problems

_STUDENTS = 180
_RIGHT = SUBMISSION_FORMAT.loads((ROOT / "tests/fixtures/submission-v1.json").read_bytes()).code
# Of every twenty students, one has a loop that never ends and four skip the residual.
_VERIFY = [
    "def verify(*_):\n    while True: pass",
    *[_RIGHT["verify"].replace("residual(p[i], q[i])", "p[i]")] * 4,
    *[_RIGHT["verify"]] * 15,
]


def report() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(download := Path(folder, "submissions.zip"), "w") as archive:
            for number in range(_STUDENTS):
                name = f"Student {number}"
                code = _RIGHT | {"verify": _VERIFY[number % len(_VERIFY)]}
                answers = {key: f"{each.answer:.2f}" for key, each in problems(name).items()}
                content = SUBMISSION_FORMAT.dumps(Submission(name, answers, code))
                archive.writestr(f"student_{number}_{number}_homework.json", content)
        ways = {"In the browser": _in_the_browser, "draftlab grade": _by_the_command}
        rows = ([name, *grade(download)] for name, grade in ways.items())
        print_table([f"{_STUDENTS} submissions", "Seconds", "By score"], rows)


def _by_the_command(download: Path) -> list[str]:
    started = time.perf_counter()
    printed = subprocess.check_output([*DRAFTLAB, "grade", download, "--json"], cwd=ROOT)
    scores = Counter(each["score"] for each in json.loads(printed)["submissions"])
    return [f"{time.perf_counter() - started:.0f}", str(scores)]


def _in_the_browser(download: Path) -> list[str]:
    with published() as site, chromium() as browser:
        page = browser.new_page(locale="en")
        page.goto(f"{site.url}prepare?step=grade")
        page.get_by_role("button", name="Choose files").wait_for()
        started = time.perf_counter()
        page.locator("input[type=file]").set_input_files(download)
        page.get_by_text(f"Graded: {_STUDENTS} of").wait_for(timeout=1_800_000)
        seconds = time.perf_counter() - started
        scores = Counter(page.locator(".graded strong").all_text_contents())
    return [f"{seconds:.0f}", str(scores)]
