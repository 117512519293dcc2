"""The card's counts, against a tally kept while the lesson is answered."""

import random

import pytest

from lesson.course import PAGES, PART_ONE
from lesson.progress import skills
from lesson.progress.record import PROGRESS_FORMAT, Progress
from lesson.questions.bets import OPENING
from lesson.questions.quiz import quiz_round
from pages import SCREENS
from tests.ui.tabs import Tab
from ui.kit.ask import Slot


def guesses(name, data):
    """What a view of each kind can send."""
    if name in ("choice", "guess"):
        return [key for key, _ in data["options"]]
    if name == "typed-answer":
        return ["0.5", "3"]
    if name == "lab":
        return ["off", "A3", "B3"]
    size = len(data["drafted"])
    return ["1" * kept + "0" * (size - kept) for kept in range(size + 1)]


def answer_everything(pages, seed):
    """Returns the card, and whether each answer was right. Any view that takes a guess asks."""
    tab, choose = Tab("home"), random.Random(seed).choice
    addresses = [f"{page.name}?step={step}" for page in pages for step in SCREENS[page.name]]
    for address in addresses + [f"quiz?step=round&question={n}" for n in range(2, 6)]:
        tab.go(address)
        for view in tab.every_view:
            if "given" in view["data"] and view["data"]["given"] is None:
                given = choose(guesses(view["script"].rpartition("/")[2], view["data"]))
                assert tab.send(tab.action(view["key"], given=given)) == [None]
    tab.go("quiz?step=card")
    answers = PROGRESS_FORMAT.loads(tab.stored).answers.values()
    return tab.views["skills-card"]["data"], [answer.right for answer in answers]


@pytest.mark.parametrize("seed", range(3))
def test_the_card_counts_all_18_questions_of_part_one(seed):
    card, results = answer_everything(PART_ONE, seed)
    right = results.count(True)
    assert len(results) == 18
    assert card["totals"] == {"answered": 18, "right": right}
    assert (card["how_many"] == "few") == (right < 9)


def test_the_card_counts_the_questions_of_the_deeper_pages_too():
    card, results = answer_everything([p for p in PAGES.values() if p.name != "teach"], seed=0)
    assert card["totals"]["answered"] == len(results) > 18
    assert card["totals"]["right"] == results.count(True)


def test_a_question_that_the_card_would_leave_out_cannot_be_asked():
    with pytest.raises(LookupError, match=r"why\.new"):
        Slot("why.new", OPENING["speed"])


def test_the_quiz_alone_earns_no_card_and_leads_to_what_is_left():
    progress = Progress().answered("lab.1", "off", False).answered("predict.costly", "57", True)
    for name in quiz_round(1):
        progress = progress.answered(skills.round_place(1, name), "given", True)
    tab = Tab("quiz?step=card", PROGRESS_FORMAT.dumps(progress))
    assert "skills-card" not in tab.views
    assert all(f"step={step}" in tab.markup for step in ("duel", "time", "bet"))
