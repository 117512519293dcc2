import csv
import io
import json
import os
import shutil
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from cli.main import run
from export import autograder
from lesson.exercises import homework, notebook
from lesson.exercises.homework import SUBMISSION_FORMAT
from lesson.grading.archive import File
from lesson.grading.students import students
from lesson.texts import texts_for
from models.folders import cache_folder
from tests import rules
from tests.lesson.test_grading import zipped

FIXTURE = Path(__file__).parent.parent / "fixtures" / "submission-v1.json"
PERFECT = SUBMISSION_FORMAT.loads(FIXTURE.read_bytes())
RIGHT = rules.RESIDUAL + rules.VERIFY
EXPERIMENTS = "import not_installed\nh = report.histogram\nONE: int = int(1)\n" + RIGHT.replace(
    "p[-1]", "p[-ONE]"
)


def graded(capsys, path, *options):
    assert run(["grade", str(path), "--json", *map(str, options)]) == 0
    return {each["file"]: each for each in json.loads(capsys.readouterr().out)["submissions"]}


def hand_in(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def with_cells(*cells):
    """The notebook as it is handed out, with more cells at its end."""
    book = json.loads(notebook.notebook(texts_for("en")))
    book["cells"] += [{"cell_type": "code", "source": cell} for cell in cells]
    return json.dumps(book)


def test_version_1_is_graded_whole_for_gradescope(capsys, tmp_path):
    (row,) = graded(capsys, FIXTURE, "--gradescope", tmp_path / "results.json").values()
    assert (row["student"], row["score"], row["max_score"]) == ("Ñu Ejemplo", 20, 20)
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["score"] == sum(test["max_score"] for test in results["tests"]) == 20


def test_each_trouble_costs_only_its_own_row(capsys, tmp_path):
    copied = replace(PERFECT, name="=cmd|' /C calc'!A0", code={})
    claims = json.loads(SUBMISSION_FORMAT.dumps(copied)) | {"right": True, "score": 20}
    chatty = RIGHT.replace("u = coin()", "print(f'{q} {p}'); time.sleep(1)")
    handed_in = {
        "doejo_LATE_12_345_verify-1.py": (
            RIGHT.replace("\n", "\r\n").encode("utf-16"),
            6,
            "passes",
        ),
        "Jo Doe_77_assignsubmission_file/rule.py": (
            rules.with_mistake("no_residual"),
            0,
            "The residual is missing",
        ),
        "seldom.py": (rules.with_mistake("accepts_too_seldom"), 2, "too seldom"),
        "borrowed.py": (
            "from draftlab.sim import verify as v\nverify = lambda *a: v(*a)",
            0,
            "own",
        ),
        "syntax.py": ("\n\ndef verify(:\n", 0, "line 3"),
        "exits.py": ("import os\ndef verify(*_): os._exit(3)", 0, "without a result"),
        "greedy.py": ("def verify(*_): b'x' * 1_200_000_000", 0, "memory"),
        "chatty.py": (f"import time  # José\n{chatty}".encode("cp1252"), 6, "passes"),
        "work.ipynb": (
            with_cells(["%time 1\n", EXPERIMENTS, "input()"], "from draftlab.sim import *"),
            6,
            "“import not_installed”",
        ),
        "slip.ipynb": (with_cells(RIGHT + "  oops"), 0, "line 12 of code cell 9"),
        "lacking.py": ("import scipy\ndef verify(*_): scipy.f()", 0, "line 1. ModuleNotFound"),
        "huge.ipynb": (with_cells("x = 1\n" * 2_500_000), 0, "too much code"),
        "copied.json": (json.dumps(claims), 0, "is wrong"),
        "cut.json": (FIXTURE.read_bytes()[:99], 0, "cut short"),
        "progress.json": (
            FIXTURE.with_name("progress-v1.json").read_bytes(),
            0,
            "not a Draftlab sub",
        ),
    }
    hand_in(tmp_path, {name: content for name, (content, *_) in handed_in.items()})
    hand_in(tmp_path, {"__MACOSX/._a.py": "", "a.pdf": ""})
    rows = graded(capsys, tmp_path, "--csv", tmp_path / "grades.csv")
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
    endless = "def verify_greedy(*_):\n    while True: print(1)"
    for name, code in {"a": PERFECT.code | {"greedy": endless}, "b": {}}.items():
        (tmp_path / f"{name}.json").write_text(SUBMISSION_FORMAT.dumps(replace(PERFECT, code=code)))
    row = graded(capsys, tmp_path, "--seconds", 4)["a.json"]
    assert row["score"] == 18
    assert "stopped after 4 s" in row["feedback"]
    assert "b.json has the same name" in row["feedback"]
    assert set(psutil.Process().children(recursive=True)) <= before


def test_gradescope_gives_no_answer_away(capsys, tmp_path):
    zeros = replace(PERFECT, answers=dict.fromkeys(PERFECT.answers, "0"), code={})
    hand_in(tmp_path, {"a.json": SUBMISSION_FORMAT.dumps(zeros)})
    answers = [f"is {round(each.answer, 2)}" for each in homework.problems(zeros.name).values()]
    assert all(answer in graded(capsys, tmp_path)["a.json"]["feedback"] for answer in answers)
    printed = graded(capsys, tmp_path, "--gradescope", results := tmp_path / "results.json")
    assert not any(answer in results.read_text() + str(printed) for answer in answers)
    tests = json.loads(results.read_text())["tests"]
    assert [each["visibility"] for each in tests] == ["after_published"] * 5 + ["visible"] * 3


ATTEMPT = "attempt_2026-03-01-10-00-00"


@pytest.mark.parametrize(
    "owners",
    [
        {f"Tarea 2_jdoe_{ATTEMPT}_verify.py": "jdoe"},
        {f"Tarea 2_jo_doe_{ATTEMPT}_verify.py": "jo_doe"},
        {f"HW_2_{user}_{ATTEMPT}_my_rule.py": user for user in ("jo_doe", "al_doe", "doe")},
        {"1234-567 - Jo Doe - Mar 1, 2026 1000 AM - verify.py": "Jo Doe"},
        {"José Ñu_1_assignsubmission_file_verify.py": "José Ñu", "my_verify.py": None},
        {"Participante_50211_assignsubmission_file/rule.py": "Participante 50211"},
        {f"Jo Doe_{n}_assignsubmission_file/rule.py": f"Jo Doe {n}" for n in (1, 2)},
        {"hw_1_2_ana.py": None, "hw_1_2_ben.py": None},
        {"doejo_1_8_a.py": "doejo 1", "doejo_LATE_2_9_a.py": "doejo 2", "ng_3_7_1_2_a.py": "ng"},
    ],
)
def test_whose_file_it_is(owners):
    found = students(dict.fromkeys(owners, File(lambda _: b"")))
    assert {name: found[name].name if name in found else None for name in owners} == owners


def test_blackboards_receipt_settles_where_the_user_name_begins():
    stem, receipt = f"HW_2_jo_doe_{ATTEMPT}", b"Nombre: Jo Doe (jo_doe)\r\nTarea: HW_2"
    found = students({f"{stem}.txt": File(lambda _: receipt), f"{stem}_a.py": File(bytes)})
    assert found[f"{stem}_a.py"].id == "jo_doe"


def test_nothing_to_grade_is_an_error(capsys, tmp_path):
    assert [run(["grade", str(path)]) for path in (tmp_path, tmp_path / "absent")] == [2, 2]
    assert run(["grade", str(tmp_path), "--gradescope", str(tmp_path / "results.json")]) == 2
    assert "no submission" in json.loads((tmp_path / "results.json").read_text())["output"]
    assert "holds no submission" in capsys.readouterr().err


def test_a_platforms_zip_file_gives_ids_and_a_gradebook(capsys, tmp_path):
    files = {"doejo_12_1_a.py": "", "doejo_12_2_a.py": RIGHT, "ng_13_3_a.py": "", "a.pdf": ""}
    (download := tmp_path / "submissions.ZIP").write_bytes(zipped(files))
    rows = graded(capsys, download, "--gradebook", tmp_path / "canvas.csv")
    assert [(row["id"], row["score"]) for row in rows.values()] == [("12", 6), ("13", 0)]
    assert (tmp_path / "canvas.csv").read_text().splitlines()[2:] == ["doejo,12,,6", "ng,13,,0"]
    assert run(["grade", str(FIXTURE), "--gradebook", str(tmp_path / "none.csv")]) == 2
    assert "from Canvas or Moodle" in capsys.readouterr().err


def test_the_autograders_two_scripts_work_with_nothing_else_installed(tmp_path):
    source = tmp_path / "source"
    zipfile.ZipFile(io.BytesIO(autograder.package("es"))).extractall(source)
    shutil.copy(source / "run_autograder", tmp_path)
    for folder in ("submission", "results"):
        (tmp_path / folder).mkdir()
    variables = os.environ | {"AUTOGRADER": str(tmp_path), "DRAFTLAB_CACHE": str(cache_folder())}

    def results():
        subprocess.run(["bash", tmp_path / "run_autograder"], env=variables, check=True)
        return json.loads((tmp_path / "results" / "results.json").read_text())

    subprocess.run(["bash", source / "setup.sh"], env=variables, check=True)
    assert not [*tmp_path.glob("venv/lib/*/site-packages/torch")]
    assert "ninguna entrega" in results()["output"]
    shutil.copy(FIXTURE, tmp_path / "submission")
    assert results()["score"] == 20
