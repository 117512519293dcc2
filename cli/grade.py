"""`draftlab grade`: homework, from one file, a folder or a zip file."""

import os
import signal
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager, suppress

from tqdm import tqdm

from cli.grading import folder, runtime
from cli.grading.sandbox import Sandbox
from cli.terminal import check_writable, explained, note, say, say_json, say_table, write_file
from lesson.exercises.homework import Submission
from lesson.exercises.marking import Code
from lesson.grading import files, reports
from lesson.grading.archive import File
from lesson.grading.batch import Batch
from lesson.grading.scoring import Grade, Marker, Part
from lesson.texts import Texts
from sim.errors import DraftlabError

_MOST_AT_ONCE = 4  # each may take its limit of memory
_INTERRUPTED = 130
Work = Mapping[str, Submission | Code]  # by file


def main(options: Namespace, texts: Texts) -> int:
    outputs = [path for path in (options.csv, options.gradebook, options.gradescope) if path]
    with folder.listed(options.path, leaving_out=outputs) as (found, links):
        for path in outputs:
            check_writable(path)
        batch = Batch(_handed_in(found, options, texts), texts)
    grades, work = batch.grades, batch.work
    if options.gradebook and not reports.platform_of([*grades.values()]):
        raise DraftlabError("no_gradebook", path=options.path)
    for why, names in {"skipped": batch.skipped, "link": links}.items():
        for name in names:
            note(texts(f"cli.grade.{why}", file=name))

    def save_csv() -> None:
        with explained("cannot_write", options.csv):
            options.csv.write_bytes(reports.as_csv([*grades.values()], texts))

    def keep(name: str, parts: list[Part]) -> None:
        grades[name].parts, grades[name].is_graded = parts, True
        if options.csv and (options.csv.is_file() or not options.csv.exists()):  # not a pipe
            with suppress(DraftlabError):  # it is tried again at the end
                save_csv()

    with suppress(KeyboardInterrupt), _terminating_as_interrupt():
        _grade(work, Marker(texts, options.seconds, shows_answers=not options.gradescope), keep)
    done = [each for each in grades.values() if each.is_graded]
    due = [name for name, each in grades.items() if not each.is_graded]
    if due:
        note(texts("cli.grade.interrupted", count=len(done), total=len(grades)))
    if options.json:
        left_out = {"skipped": batch.skipped + links, "superseded": batch.superseded}
        say_json({"submissions": [*map(reports.as_row, done)], **left_out, "not_graded": due})
    elif done:
        _say(done, texts)
    if options.csv and done:
        save_csv()
    if options.gradebook and done:
        for each in (each for each in done if not each.owner):
            note(texts("cli.grade.unowned", file=each.file))
        with explained("cannot_write", options.gradebook):
            options.gradebook.write_bytes(reports.for_gradebook([*grades.values()], texts))
    if options.gradescope and done:
        write_file(options.gradescope, reports.for_gradescope(done[0]))
    return _INTERRUPTED if due else 0


def _handed_in(found: Mapping[str, File], options: Namespace, texts: Texts) -> Mapping[str, File]:
    handed_in = {name: file for name, file in found.items() if files.kind_of(name)}
    if options.gradescope:  # a student may upload the notebook beside the submission
        whole = {name: file for name, file in handed_in.items() if files.kind_of(name) == "json"}
        handed_in = whole or handed_in
    if not handed_in or (options.gradescope and len(handed_in) > 1):
        code = "gradescope_needs_one" if handed_in else "no_submissions"
        error = DraftlabError(code, path=options.path, count=len(handed_in))
        if options.gradescope:  # or the student would be told nothing
            refusal = Grade("", "", 0, [], [texts.error(error)])
            write_file(options.gradescope, reports.for_gradescope(refusal))
        raise error
    return handed_in | {name: file for name, file in found.items() if not files.kind_of(name)}


def _grade(work: Work, marker: Marker, keep: Callable[[str, list[Part]], None]) -> None:
    if not work:
        return
    ready = runtime.prepare(lambda: note(marker.texts("cli.grade.preparing")))
    cancelled = threading.Event()

    def parts_of(name: str) -> list[Part]:
        with closing(Sandbox(ready, cancelled)) as sandbox:
            return [step(sandbox) for step in marker.steps(work[name])]

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(min(cores or 1, _MOST_AT_ONCE))
    try:
        names = {pool.submit(parts_of, name): name for name in work}
        layout = "{bar} {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
        finished = as_completed(names)
        for each in tqdm(finished, total=len(work), bar_format=layout, leave=False, disable=None):
            keep(names[each], each.result())
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _terminating_as_interrupt() -> Iterator[None]:
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def _say(grades: Sequence[Grade], texts: Texts) -> None:
    head = [texts(f"cli.grade.{name}") for name in ("file", "student", "score")]
    say_table(head, *((g.file, g.student, f"{g.score}/{g.max_score}") for g in grades))
    if len(grades) == 1:
        say(f"\n{grades[0].feedback}")
