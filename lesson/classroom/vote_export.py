"""Class results as a CSV file that is safe to open in a spreadsheet."""

import csv
import datetime
import io
from collections.abc import Iterable

from lesson.classroom.polls import polls
from lesson.classroom.votes import Tally
from lesson.texts import Texts

FILE_NAME = "draftlab-votes.csv"
COLUMNS = (
    "class",
    "started",
    "poll",
    "question",
    "round",
    "answer",
    "answer_text",
    "right",
    "phones",
    "hands",
)


def as_csv(tallies: Iterable[Tally], texts: Texts) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    for tally in tallies:
        started = datetime.datetime.fromtimestamp(tally.started).strftime("%Y-%m-%d %H:%M")
        poll = polls().get(tally.poll)  # another release may have asked other questions
        question = texts(poll.prompt, **poll.values) if poll else ""
        for answer in sorted(tally.counts, key=lambda key: (key.isdecimal() and len(key), key)):
            graded: tuple[object, object] = ("", "")
            if poll and (option := poll.options.get(answer)):
                graded = texts.say(option.label), int(option.right)
            where = (tally.class_id, started, tally.poll, question, tally.number)
            cells = (*where, answer, *graded, tally.phones[answer], tally.hands[answer])
            writer.writerow(_inert(str(cell)) for cell in cells)
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and in Spanish splits cells at `;`."""
    cell = cell.replace(";", ",")
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
