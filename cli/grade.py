"""`draftlab grade`: homework, from one file or a folder of them."""

import json
import os
from argparse import Namespace
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from cli.grading import files, process
from cli.grading.scoring import Grade, grade
from cli.terminal import check_writable, explained, note, say, say_json, say_table, write_file
from lesson.exercises import homework
from lesson.exercises.steps import STEPS
from lesson.spreadsheet import safe_csv
from lesson.texts import Texts
from sim.errors import DraftlabError

_MOST_AT_ONCE = 4  # each may take its limit of memory
_PARTS = (*(f"q{n + 1}" for n in range(len(homework.problems("")))), *STEPS)


def main(options: Namespace, texts: Texts) -> int:
    outputs = [path for path in (options.csv, options.gradescope) if path]
    ours = [path.resolve() for path in outputs]
    found = {
        n: file for n, file in files.listed(options.path).items() if file.resolve() not in ours
    }
    handed_in = {name: file for name, file in found.items() if files.kind_of(name)}
    for path in outputs:
        check_writable(path)
    if options.gradescope:  # a student may upload the notebook beside the submission
        whole = {name: file for name, file in handed_in.items() if files.kind_of(name) == "json"}
        handed_in = whole or handed_in
    if not handed_in or (options.gradescope and len(handed_in) > 1):
        code = "gradescope_needs_one" if handed_in else "no_submissions"
        error = DraftlabError(code, path=options.path, count=len(handed_in))
        if options.gradescope:  # or the student would be told nothing
            write_file(
                options.gradescope, _for_gradescope(Grade("", "", 0, [], [texts.error(error)]))
            )
        raise error
    note(texts("cli.grade.warning"))
    grades = _graded(handed_in, options.seconds, texts)
    for name in (skipped := [name for name in found if not files.kind_of(name)]):
        note(texts("cli.grade.skipped", file=name))

    if options.csv:
        with explained("cannot_write", options.csv):
            options.csv.write_bytes(_as_csv(grades))
    if options.gradescope:
        write_file(options.gradescope, _for_gradescope(grades[0]))
    if options.json:
        keys = ("file", "student", "score", "max_score", "feedback")
        rows = [{key: getattr(each, key) for key in keys} for each in grades]
        say_json({"submissions": rows, "skipped": skipped})
    else:
        head = [texts(f"cli.grade.{name}") for name in ("file", "student", "score")]
        say_table(head, *((g.file, g.student, f"{g.score}/{g.max_score}") for g in grades))
        if len(grades) == 1:
            say(f"\n{grades[0].feedback}")
    return 0


def _graded(handed_in: Mapping[str, Path], seconds: int, texts: Texts) -> list[Grade]:
    process.INTERRUPTED.clear()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(min(cores or 1, _MOST_AT_ONCE))
    try:
        results = pool.map(lambda name: grade(name, handed_in[name], seconds, texts), handed_in)
        layout = "{bar} {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
        grades = [
            *tqdm(results, total=len(handed_in), bar_format=layout, leave=False, disable=None)
        ]
    finally:
        process.INTERRUPTED.set()
        pool.shutdown(cancel_futures=True)
    for each in grades:
        twins = (other for other in grades if other is not each and other.case == each.case)
        if each.case and (twin := next(twins, None)):
            each.remarks.append(texts("cli.grade.same_name", file=twin.file))
    return grades


def _as_csv(grades: Sequence[Grade]) -> bytes:
    rows: list[Sequence[object]] = [("file", "student", "score", "max_score", *_PARTS, "feedback")]
    for each in grades:
        scores = {part.key: part.score for part in each.parts}
        parts = (scores.get(key, "") for key in _PARTS)
        rows.append((each.file, each.student, each.score, each.max_score, *parts, each.feedback))
    return safe_csv(rows)


def _for_gradescope(result: Grade) -> str:
    keys = ("name", "score", "max_score", "output")
    tests = [{key: getattr(part, key) for key in keys} for part in result.parts]
    plain = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    report = {"score": result.score, "output": "\n".join(result.remarks), "tests": tests}
    return json.dumps(report | plain, indent=2)
