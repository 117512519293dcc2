"""The path through the course, and the figures of part two against sums done by hand."""

import html
import re

import pytest

from lesson import measured
from lesson.course import COURSE, PAGES, PART_TWO
from lesson.exercises import homework
from lesson.progress import skills
from lesson.progress.record import PROGRESS_FORMAT
from pages import SCREENS
from tests.ui.tabs import Tab
from tests.ui.test_skills_card import guesses


def answer(tab):
    for view in tab.every_view:
        name = view["script"].rpartition("/")[2]
        if view["data"].get("given", "") is None:
            given = guesses(name, view["data"])[0]
            assert tab.send(tab.action(view["key"], given=given)) == [None]


@pytest.fixture(scope="module")
def walk():
    """Every screen that the Next button leads through, and the progress at the end."""
    tab, seen = Tab("home?step=tokens"), []
    while tab.page != "progress":
        seen.append((tab.page, tab.query["step"]))
        answer(tab)
        if "exercise" in tab.views:
            tab.send(tab.action("exercise", passed=True))
        (href,) = re.findall(r'class="button primary next" href="([^"]*)"', tab.markup)
        page, _, query = html.unescape(href).removeprefix("./").partition("?")
        tab.go(f"{page or tab.page}?{query}")
    return seen, PROGRESS_FORMAT.loads(tab.stored)


def test_next_leads_through_both_parts_and_past_the_extras(walk):
    seen, progress = walk
    on_path = [(p.name, step) for p in COURSE for step in SCREENS[p.name] if step not in p.extras]
    on_path.remove(("home", "own"))  # this host has no model
    assert list(dict.fromkeys(seen)) == on_path
    story = sum(page == "home" for page, _ in seen)
    assert (story, seen.index(("sampling", "guess")) - story) == (10, 14)
    assert [page.name for page in COURSE if not skills.is_done(page, progress)] == []


def test_nothing_in_part_two_is_done_before_it_is_answered():
    tab = Tab("code?step=verify")
    tab.send(tab.action("exercise", code="def verify(): pass"))
    assert not any(skills.is_done(page, PROGRESS_FORMAT.loads(tab.stored)) for page in PART_TWO)


@pytest.mark.parametrize("page", [page.name for page in COURSE if page.extras])
def test_the_last_screen_of_a_page_offers_its_extras(page):
    extras = PAGES[page].extras
    tab = Tab(f"{page}?step={[step for step in SCREENS[page] if step not in extras][-1]}")
    answer(tab)
    assert all(f'data-set="?step={step}"' in tab.markup for step in extras)


def test_the_ledger_has_the_worked_answers_and_no_speedup():
    rounds = Tab("predict?step=costly").views["ledger"]["data"]["rounds"]
    assert (rounds["80"]["tokens"], rounds["80"]["cost"]) == pytest.approx((3.3616, 2.2))
    assert "speedup" not in rounds["80"]


def test_the_hardware_sum():
    passes = {
        each["tokens"]: each for each in Tab("serving?step=sum").views["sum"]["data"]["passes"]
    }
    # 8.03e9 × 2 B ÷ 3.35e12 B/s, and 2 × 8.03e9 ÷ 989e12
    assert (passes[1]["reading"], passes[1]["arithmetic"]) == pytest.approx((4.794, 0.01624), 1e-3)
    assert [passes[n]["bound"] for n in (256, 512)] == ["memory", "arithmetic"]
    assert [passes[n]["teraflops"] for n in (1, 2048)] == pytest.approx([3.35, 989])
    tab = Tab("serving")
    tab.send(tab.action("choice", given="reading"))
    assert "Right. Reading the weights takes about 295 times" in tab.text


def test_siblings_in_a_tree_leave_the_odds_as_they_were():
    text = Tab("drafters?step=branches").text
    assert (
        "“dog” fails 70% of the time, and 86% of those times “cat” is kept. That makes 60%" in text
    )
    assert "“cat” is kept with chance 86%" in text


def test_the_recorded_odds_are_distributions_whose_overlap_is_the_acceptance():
    _, odds = measured.odds()
    for row in odds["grid"]:
        for at in row:
            assert (sum(at["p"]), sum(at["q"])) == pytest.approx((1, 1), abs=0.004)
            # The other words are lumped together, which can only add to the overlap.
            shared = [min(pair) for pair in zip(at["p"], at["q"], strict=True)]
            assert sum(shared[:-1]) - 0.004 <= at["here"] <= sum(shared) + 0.004
    same, other = measured.vocabularies().values()
    assert same["read"] == same["meant"]
    assert not set(other["read"]) & set(other["meant"])


def test_the_ranking_waits_for_the_bet_and_has_dsparks_own_figures():
    tab = Tab("drafters?step=ranking")
    assert "contest" not in tab.markup
    tab.send(tab.action("choice", given="medusa"))
    assert f"on {measured.ranking().prompts} everyday prompts" in tab.text
    assert "DSpark3.64" in tab.text


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("case", range(1, 11))
def test_practice_marks_each_kind_of_question_once(case, language):
    problem = list(homework.problems(f"practice {case}").values())[(case - 1) % 5]
    tab = Tab(f"theory?step=practice&case={case}&lang={language}")
    assert "verdict" not in tab.markup
    assert tab.send(tab.action("typed-answer", given="two")) != [None]
    given = f"{problem.answer:.2f}".replace(".", ",") if case <= 5 else "99"
    tab.send(tab.action("typed-answer", given=given), tab.action("typed-answer", given="0"))
    assert ("verdict good" in tab.markup) == (case <= 5)
    assert tab.views["typed-answer"]["data"]["given"] == given
