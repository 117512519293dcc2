import json
import time
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.stage import served
from lesson.progress.record import PROGRESS_FORMAT, Progress
from lesson.progress.review import reviewed
from tests.browser.conftest import on_both_hosts
from tests.browser.test_live import open_file

FIXTURE = Path(__file__).parent.parent / "fixtures" / "progress-v1.json"
STORED = "localStorage.getItem('draftlab.progress')"
NOTHING_PENDING = f"""() => (sessionStorage['draftlab.outbox'] ?? '[]') === '[]' &&
    Object.entries(localStorage).filter(([key]) => key.startsWith('draftlab.outbox.'))
    .map(([, text]) => JSON.parse(text))
    .every(action => 'outcome' in action || {STORED}?.includes(action.id))"""
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(
    window, name, {get() { throw new DOMException("denied", "SecurityError"); }});"""


def answer_duel(page):
    page.get_by_role("button", name="Speedy").click()
    expect(page.locator(".verdict.good")).to_be_visible()


def stored_progress(page):
    """An action's effect can be drawn a moment before it is stored."""
    page.wait_for_function(NOTHING_PENDING)
    return page.evaluate(STORED)


def open_progress(page):
    page.get_by_text("Contents", exact=True).click()
    page.locator(".contents").get_by_role("link", name="Your progress").click()


def test_an_open_tab_carries_on_after_a_server_restart(visit):
    with served() as first:
        page = visit("predict?step=duel", at=first)
        answer_duel(page)
    expect(page.locator(".connection")).to_contain_text("No connection")
    with served(port=first.port):
        expect(page.locator(".connection")).to_be_empty()
        page.get_by_role("link", name="Breaking even", exact=True).click()
        page.get_by_role("button", name="Lock my answer").click()
        page.locator(".verdict.bad").wait_for()
        page.get_by_role("link", name="A duel", exact=True).click()
        expect(page.locator(".verdict.good")).to_be_visible()


@on_both_hosts
def test_two_tabs_add_up(visit):
    page = visit("predict")
    other = page.context.new_page()
    other.goto("./predict?step=duel")
    answer_duel(other)
    page.get_by_role("button", name="Lock my answer").click()
    page.locator(".verdict").wait_for()
    open_progress(other)
    expect(other.get_by_text("Answers: 2.")).to_be_visible()


@on_both_hosts
def test_import_export_review_and_reset(visit):
    page = visit("progress")
    page.get_by_role("button", name="Import progress").wait_for()
    open_file(page, FIXTURE.read_bytes())
    expect(page.get_by_text("Answers: 4.")).to_be_visible()
    before = stored_progress(page)
    assert "home.speed" in before
    for content, cause in (
        (b"{", "not JSON"),
        (b'{"format": "draftlab-run"}', "not a progress file"),
    ):
        open_file(page, content)
        expect(page.get_by_role("alert")).to_contain_text(cause)
        assert stored_progress(page) == before
    with page.expect_download() as saving:
        page.get_by_role("button", name="Export my progress").click()
    exported = PROGRESS_FORMAT.loads(saving.value.path().read_bytes())
    assert exported == PROGRESS_FORMAT.loads(FIXTURE.read_bytes())

    page.get_by_role("link", name="2 to review").click()
    page.get_by_role("button", name="A small model guesses").click()
    page.get_by_role("button", name="Next question (1 left)").click()
    page.get_by_role("button", name="Nothing: the pass is lost").click()
    page.get_by_role("button", name="Finish").click()
    expect(page.locator(".notice")).to_contain_text("comes back in 10 minutes")
    expect(page.locator(".due")).to_have_count(0)

    open_progress(page)
    page.get_by_role("button", name="Reset my progress").click()
    page.get_by_role("button", name="Erase it").click()
    expect(page.get_by_text("Answers: 0.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Answers: 0.")).to_be_visible()


@on_both_hosts
def test_the_lesson_works_with_storage_blocked(visit):
    page = visit("predict?step=duel", script=BLOCK_STORAGE)
    answer_duel(page)
    open_progress(page)
    expect(page.get_by_text("Answers: 1.")).to_be_visible()
    expect(page.get_by_text("is not saving your work")).to_be_visible()


@on_both_hosts
def test_unreadable_progress_is_set_aside_and_not_erased(visit):
    newer = '{"format":"draftlab-progress","version":99}'
    seed = f"if (location.host) localStorage['draftlab.progress'] ??= '{newer}'"
    page = visit("predict?step=duel", script=seed)
    expect(page.locator(".notice")).to_contain_text("cannot be read")
    answer_duel(page)
    page.wait_for_function(f"{STORED}.includes('predict.duel')")
    assert page.evaluate("localStorage['draftlab.progress.unreadable']") == newer


@on_both_hosts
def test_a_write_that_this_tab_never_heard_of_is_merged_and_not_overwritten(visit):
    page = visit("predict?step=duel")
    page.get_by_role("button", name="Speedy").wait_for()
    page.evaluate("text => localStorage.setItem('draftlab.progress', text)", FIXTURE.read_text())
    answer_duel(page)
    page.wait_for_function(f"{STORED}.includes('predict.duel')")
    assert "home.speed" in page.evaluate(STORED)


@on_both_hosts
def test_guessing_again_does_not_cancel_the_review_of_a_miss(visit):
    page = visit("simulator?step=prove")
    page.get_by_role("button", name="Nothing: the pass is lost").click()
    page.get_by_role("button", name="Guess again").click()
    page.get_by_role("button", name="One token").click()
    page.locator(".verdict.good").wait_for()
    page.goto("./review")
    expect(page.locator(".notice")).to_contain_text("10 minutes")


@on_both_hosts
def test_review_notices_a_question_falling_due_and_never_opens_an_old_answer(visit):
    page = visit("review")
    expect(page.locator(".notice")).to_contain_text("nothing to review")

    def falls_due(seconds):
        progress = reviewed(Progress(), "how", False, int(time.time()) + seconds - 600)
        stored = json.loads(stored_progress(page) or PROGRESS_FORMAT.dumps(progress))
        stored["cards"] = json.loads(PROGRESS_FORMAT.dumps(progress))["cards"]
        page.evaluate("text => localStorage['draftlab.progress'] = text", json.dumps(stored))
        page.evaluate("dispatchEvent(new StorageEvent('storage'))")

    for _ in range(2):  # the second time, its last answer is still on the screen
        falls_due(3)
        page.get_by_role("link", name="1 to review").wait_for()
        expect(page.locator(".verdict")).to_have_count(0)
        page.get_by_role("button", name="A small model guesses").click()
        expect(page.locator(".verdict.good")).to_be_visible()
        expect(page.locator(".due")).to_have_count(0)
