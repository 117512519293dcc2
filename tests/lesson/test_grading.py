"""Platforms' downloads, gradebooks, and grading by replay. The code here is ours, so no sandbox."""

import csv
import io
import json
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from lesson.exercises.calling import Program
from lesson.exercises.homework import SUBMISSION_FORMAT
from lesson.grading import archive, reports
from lesson.grading.batch import Batch
from lesson.grading.replay import Marking
from lesson.grading.scoring import Marker, Part
from lesson.texts import texts_for
from tests import rules
from tests.toys import refused

PERFECT = SUBMISSION_FORMAT.loads(
    (Path(__file__).parents[1] / "fixtures" / "submission-v1.json").read_bytes()
)
WHOLE = SUBMISSION_FORMAT.dumps(PERFECT)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", compression) as made:
        for name, content in files.items():
            made.writestr(zipfile.ZipInfo(name), content, compression)
    return stream.getvalue()


def batch_of(data, language="en"):
    return Batch(archive.unpacked(io.BytesIO(data), "class.zip"), texts_for(language))


@pytest.mark.parametrize(
    ("earlier", "later", "id_"),
    [
        ("doejo_12_99_z.py", "doejo_LATE_12_100_a.py", "12"),
        (
            "HW_jd_attempt_2026-03-01-10-00-00_a.json",
            "HW_jd_attempt_2026-03-02-09-00-00_a.py",
            "jd",
        ),
        ("5-6 - Jo - Mar 9, 2026 1100 AM - zz.py", "5-6 - Jo - Mar 9, 2026 105 PM - a.py", "5"),
        ("5-6 - Jo - Mar 9, 2026 905 AM/zz.py", "5-6 - Jo - Apr 1, 2026 905 AM/a.py", "5"),
    ],
)
def test_of_two_attempts_the_later_counts_and_its_row_says_so(earlier, later, id_):
    for names in ((earlier, later), (later, earlier)):
        batch = batch_of(zipped(dict.fromkeys(names, "")))
        (row,) = map(reports.as_row, batch.grades.values())
        assert (row["file"], row["id"], batch.superseded) == (later, id_, [earlier])
        assert f"also handed in {earlier}. Only the latest" in row["feedback"]


@pytest.mark.parametrize(
    "files",
    [
        {"doejo_12_1_a.json": WHOLE, "doejo_12_2_a.ipynb": '{"cells": []}'},
        {"doejo_12_1_a.json": WHOLE, "doejo_12_2_draftlab-progress.json": "{}"},
        {f"Jo D_7_assignsubmission_file/{name}.py": "" for name in ("r (1)", "r")},
    ],
)
def test_where_time_does_not_decide_the_best_file_counts_and_the_row_asks_for_a_look(files):
    (grade,) = batch_of(zipped(files)).grades.values()
    assert (grade.file, "check that this is the right one" in grade.feedback) == (min(files), True)


def test_names_that_only_look_like_canvass_merge_nobody():
    ben = SUBMISSION_FORMAT.dumps(replace(PERFECT, name="Ben"))
    for files in (
        {"hw_3_20231_ana.json": WHOLE, "hw_3_20457_ben.json": ben},
        {f"hw_3_{number}_rule.py": "" for number in range(9)},
    ):
        rows = map(reports.as_row, batch_of(zipped(files)).grades.values())
        assert {row["file"]: row["id"] for row in rows} == dict.fromkeys(files, "")


def test_two_downloads_that_overlap_keep_their_ids():
    batch = batch_of(zipped(dict.fromkeys(["1/a_1_5_r.py", "2/a_1_5_r.py", "2/b_2_6_r.py"], "")))
    assert [reports.as_row(grade)["id"] for grade in batch.grades.values()] == ["1", "2"]


def test_rows_that_a_gradebook_would_hide_or_change_say_so():
    files = {"a_1_5_r.json": WHOLE, "b_2_6_r.py": "", "c_3_7_r.pdf": "", "by-mail.py": ""}
    said = {name: grade.feedback for name, grade in batch_of(zipped(files)).grades.items()}
    assert said["a_1_5_r.json"] == ""
    assert "only 6 of the homework's 20" in said["b_2_6_r.py"]
    assert "nothing could be graded" in said["c_3_7_r.pdf"]
    assert "left out of the gradebook" in said["by-mail.py"]


def test_litter_is_ignored_and_a_bad_entry_costs_only_its_row():
    files = {"a.py": "x" * 500, "b.py": "", "__MACOSX/._a.py": "", "../c.py": "", "d.pdf": ""}
    damaged = zipped(files, zipfile.ZIP_STORED).replace(b"xxxx", b"xyxx", 1)
    batch = batch_of(damaged)
    assert ([*batch.grades], [*batch.work], batch.skipped) == (
        ["a.py", "b.py"],
        ["b.py"],
        ["d.pdf"],
    )
    assert "could not be unpacked" in batch.grades["a.py"].feedback


def test_what_unpacks_to_too_much_is_refused(monkeypatch):
    assert "20 MB" in batch_of(zipped({"a.py": bytes(21_000_000)})).grades["a.py"].feedback
    assert "unusual" in batch_of(zipped({"a.py": ""}, zipfile.ZIP_BZIP2)).grades["a.py"].feedback
    with refused("not_a_zip"):
        batch_of(zipped({"a.py": ""})[:-30])
    monkeypatch.setattr(archive, "MOST_BYTES", 99)
    with refused("zip_too_large"):
        batch_of(zipped({"a.py": bytes(50), "b.py": bytes(50)}))


def gradebook(names, language):
    grades = [*batch_of(zipped(dict.fromkeys(names, WHOLE)), language).grades.values()]
    for each in grades[:-1]:  # the last is still to be graded
        each.parts, each.is_graded = [Part("q1", "Q", 14, 20, "<b>x</b>")], True
    written = reports.for_gradebook(grades, texts_for(language))
    return [*csv.reader(io.StringIO(written.decode("utf-8-sig")))]


def test_canvas_gets_the_columns_that_its_importer_looks_for():
    assert gradebook(["doejo_12_1_a.json", "loose.json", "zed_13_2_a.json"], "en") == [
        ["Student", "ID", "Section", "Draftlab homework"],
        ["Points Possible", "", "", "20"],
        ["doejo", "12", "", "14"],
    ]


@pytest.mark.parametrize(
    ("language", "titles", "who"),
    [
        ("en", ["Identifier", "Grade", "Last modified (grade)"], "Participant 7"),
        (
            "es",
            ["Identificador", "Calificación", "Última modificación (calificación)"],
            "Participante 7",
        ),
    ],
)
def test_moodle_gets_its_grading_worksheet(language, titles, who):
    names = [f"{name}_assignsubmission_file/a.json" for name in ("Jo Doe_7", "Zed Z_8")]
    head, row = gradebook(names, language)
    identifier, grade, modified = (row[head.index(title)] for title in titles)
    assert (identifier, grade) == (who, "14")
    assert abs((datetime.now(UTC) - datetime.fromisoformat(modified)).total_seconds()) < 600
    assert "<" not in row[-1]


class Direct:
    def __init__(self):
        self.ask = Program().answer

    def allow(self, seconds): ...

    def foresee(self, request): ...


def by_replay(steps, answer):
    marking, answers, turns = Marking(steps), [], []
    while wanted := marking.go_on(answers):
        turns.append(wanted)
        answers = []
        for request in wanted["requests"]:
            answers.append(answer(request))
            if not isinstance(answers[-1], str):
                break
    return marking.parts, turns


@pytest.mark.parametrize("verify", [rules.VERIFY, rules.with_mistake("no_residual"), "1 / 0", ""])
def test_replay_gives_the_grade_that_asking_in_turn_does(texts, verify):
    steps = Marker(texts, 10, True).steps(replace(PERFECT, code=PERFECT.code | {"verify": verify}))
    direct = Direct()
    parts, turns = by_replay(steps, Program().answer)
    assert parts == [step(direct) for step in steps]
    assert sum(turn["turn"] == "7 0" for turn in turns) <= 2  # the long check goes all at once


@pytest.mark.parametrize(
    ("bad", "said", "restarts"),
    [({"stopped": "timeout"}, "stopped after", 0), ("{", "without a result", 1)],
)
def test_a_hang_or_a_garbled_answer_costs_only_its_function(texts, bad, said, restarts):
    program = Program()

    def answer(request):
        return bad if json.loads(request).get("function") == "residual" else program.answer(request)

    parts, turns = by_replay(Marker(texts, 10, True).steps(PERFECT), answer)
    assert [part.score for part in parts[5:]] == [2, 0, 6]
    assert said in parts[6].output
    assert sum(turn["restart"] for turn in turns) == restarts
