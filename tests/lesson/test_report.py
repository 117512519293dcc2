"""What a learning platform is told."""

import base64
import random
import zlib
from dataclasses import replace

from lesson.progress import skills
from lesson.progress.record import PROGRESS_FORMAT, Progress
from lesson.progress.report import LONGEST_SUSPEND_DATA, report
from tests.ui.test_course import walk  # noqa: F401


def unpacked(told):
    assert len(told["suspend_data"]) <= LONGEST_SUSPEND_DATA
    return PROGRESS_FORMAT.loads(zlib.decompress(base64.b64decode(told["suspend_data"])))


def test_one_right_answer_is_not_full_marks():
    told = report(Progress().answered("why.time", "1.2", True))
    assert (told["completed"], told["score"]) == (False, round(100 / 13))


def test_the_whole_course_fits_and_scores_as_the_card_does(walk):  # noqa: F811
    _, progress = walk
    told, scores = report(progress), skills.scores(progress)
    share = sum(each.right for each in scores) / sum(each.answered for each in scores)
    assert (told["completed"], told["score"], told["left_out"]) == (True, round(100 * share), False)
    assert unpacked(told) == progress


def test_what_does_not_fit_is_code_and_then_practice_and_is_owned_up_to(walk):  # noqa: F811
    _, progress = walk
    dice = random.Random(0)
    typed = replace(progress, work={"code.verify": dice.randbytes(4000).hex()})
    assert (unpacked(report(typed)), report(typed)["left_out"]) == (
        replace(progress, work={}),
        True,
    )
    for _ in range(2000):
        typed = typed.answered(f"practice.{dice.randrange(10**6)}", "50", True)
    lesson = {place for place in progress.answers if "practice" not in place}
    assert lesson <= unpacked(report(typed)).answers.keys()
