"""What a learning platform is told about a learner, in the terms of SCORM 1.2."""

import base64
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import TypedDict

from lesson.course import PART_ONE
from lesson.progress import skills
from lesson.progress.record import PROGRESS_FORMAT, Progress

LONGEST_SUSPEND_DATA = 4095  # of 4,096, since a retry adds a space
_ENDLESS = ("review.", "practice.", "theory.practice.")  # places of which there can be any number


class Report(TypedDict):
    completed: bool
    score: int  # out of 100
    suspend_data: str  # web/host/site/platform-start.js unpacks it
    left_out: bool  # whether some of the learner's work did not fit


def report(progress: Progress) -> Report:
    """Until part one is finished, its unanswered questions count as missed."""
    scores = skills.scores(progress)
    asked = sum(each.answered for each in scores) + skills.still_to_answer(progress)
    kept, packed = next(
        (each, packed)
        for each in _ever_smaller(progress)
        if len(packed := _packed(each)) <= LONGEST_SUSPEND_DATA
    )
    return Report(
        completed=all(skills.is_done(page, progress) for page in PART_ONE),
        score=round(100 * sum(each.right for each in scores) / max(asked, 1)),
        suspend_data=packed,
        left_out=kept != progress,
    )


def _ever_smaller(progress: Progress) -> Iterator[Progress]:
    """Typed code goes first, then endless practice, and last the latest answers."""
    yield progress
    yield (progress := replace(progress, work={}))
    places = sorted(progress.answers, key=lambda place: place.startswith(_ENDLESS))
    while places:
        del places[len(places) * 9 // 10 :]
        yield replace(progress, answers={place: progress.answers[place] for place in places})
    yield Progress()


def _packed(progress: Progress) -> str:
    return base64.b64encode(zlib.compress(PROGRESS_FORMAT.dumps(progress).encode(), 9)).decode()
