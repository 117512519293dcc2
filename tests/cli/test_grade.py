import csv
import json
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from cli.grading import files
from cli.main import run
from lesson.exercises import notebook
from lesson.exercises.homework import SUBMISSION_FORMAT
from lesson.texts import texts_for
from tests import rules

FIXTURE = Path(__file__).parent.parent / "fixtures" / "submission-v1.json"
PERFECT = SUBMISSION_FORMAT.loads(FIXTURE.read_bytes())
RIGHT = rules.RESIDUAL + rules.VERIFY
EXPERIMENTS = "import not_installed\nh = report.histogram\nONE: int = int(1)\n" + RIGHT.replace(
    "p[-1]", "p[-ONE]"
)


def graded(capsys, path, *options):
    assert run(["grade", str(path), "--json", *map(str, options)]) == 0
    return {each["file"]: each for each in json.loads(capsys.readouterr().out)["submissions"]}


def test_version_1_is_graded_whole_for_gradescope(capsys, tmp_path):
    (row,) = graded(capsys, FIXTURE, "--gradescope", tmp_path / "results.json").values()
    assert (row["student"], row["score"], row["max_score"]) == ("Ñu Ejemplo", 20, 20)
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["score"] == sum(test["max_score"] for test in results["tests"]) == 20


def test_each_trouble_costs_only_its_own_row(capsys, tmp_path):
    copied = replace(PERFECT, name="=cmd|' /C calc'!A0", code={})
    claims = json.loads(SUBMISSION_FORMAT.dumps(copied)) | {"right": True, "score": 20}
    solved = json.loads(notebook.notebook(texts_for("en")))
    solved["cells"].append({"cell_type": "code", "source": ["%time 1\n", EXPERIMENTS, "input()"]})
    handed_in = {
        "doejo_LATE_12_345_verify-1.py": (
            RIGHT.replace("\n", "\r\n").encode("utf-16"),
            6,
            "passes",
        ),
        "Jo Doe_77_assignsubmission_file/rule.py": (
            rules.with_mistake("no_residual"),
            0,
            "No residual",
        ),
        "seldom.py": (rules.with_mistake("accepts_too_seldom"), 2, "too seldom"),
        "borrowed.py": (
            "from draftlab.sim import verify as v\nverify = lambda *a: v(*a)",
            0,
            "own",
        ),
        "syntax.py": ("\n\ndef verify(:\n", 0, "line 3"),
        "exits.py": ("import os\nos._exit(3)", 0, "without a result"),
        "greedy.py": ("import time\nx = b'x' * 1_200_000_000\ntime.sleep(99)", 0, "memory"),
        "work.ipynb": (json.dumps(solved), 6, "passes"),
        "copied.json": (json.dumps(claims), 0, "is wrong"),
        "cut.json": (FIXTURE.read_bytes()[:99], 0, "cut short"),
        "progress.json": (
            FIXTURE.with_name("progress-v1.json").read_bytes(),
            0,
            "not a Draftlab sub",
        ),
    }
    for name, (content, *_) in (handed_in | {"__MACOSX/._a.py": [""], "a.pdf": [""]}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    rows = graded(capsys, tmp_path, "--csv", tmp_path / "grades.csv", "--seconds", 90)
    assert {name: row["score"] for name, row in rows.items()} == {
        n: x[1] for n, x in handed_in.items()
    }
    assert [
        name for name, (*_, said) in handed_in.items() if said not in rows[name]["feedback"]
    ] == []
    table = list(csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert {row["student"] for row in table} == {"", "doejo", "Jo Doe", "'=cmd|' /C calc'!A0"}


def test_a_hang_is_ended_and_a_twin_is_pointed_out(capsys, tmp_path):
    before = set(psutil.Process().children(recursive=True))
    for name, code in {"a": {"verify": "while True: print(1)"}, "b": {}}.items():
        (tmp_path / f"{name}.json").write_text(SUBMISSION_FORMAT.dumps(replace(PERFECT, code=code)))
    row = graded(capsys, tmp_path, "--seconds", 1)["a.json"]
    assert row["score"] == 10
    assert "stopped after 1 s" in row["feedback"]
    assert "b.json has the same name" in row["feedback"]
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("Tarea 2_jdoe_attempt_2026-03-01-10-00-00_verify.py", "jdoe"),
        ("1234-567 - Jo Doe - Mar 1, 2026 1000 AM - verify.py", "Jo Doe"),
        ("José Ñu_1_assignsubmission_file_verify.py", "José Ñu"),
        ("my_verify.py", ""),
    ],
)
def test_whose_file_it_is(name, student):
    assert files.student_in(name) == student


def test_nothing_to_grade_is_an_error(capsys, tmp_path):
    assert [run(["grade", str(path)]) for path in (tmp_path, tmp_path / "absent")] == [2, 2]
    assert run(["grade", str(tmp_path), "--gradescope", str(tmp_path / "results.json")]) == 2
    assert "no submission" in json.loads((tmp_path / "results.json").read_text())["output"]
    assert "unpack it first" in capsys.readouterr().err
