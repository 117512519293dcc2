"""The learner's work, through slips of the finger, closed tabs, second tabs and full storage."""

import json

import pytest
from playwright.sync_api import expect

from lesson.progress.record import PROGRESS_FORMAT
from tests.browser.conftest import PHONE, on_both_hosts
from tests.browser.site import INTERPRETER, python_is_ready, without_python
from tests.browser.test_progress import FIXTURE, STORED, answer_duel, stored_progress
from tests.browser.test_site import storing

STILL = {"reduced_motion": "reduce"}
TOUCH = {"size": PHONE, "has_touch": True, "is_mobile": True}
PYTHON = {"timeout": 90_000}
SAFARI = "Mozilla/5.0 (iPhone) AppleWebKit/605.1.15 Version/17.5 Mobile/15E148 Safari/604.1"
NO_WEB_LOCKS = "delete Navigator.prototype.locks;"
FILL_STORAGE = """() => {
  for (let size = 2 ** 22, key = 0; size >= 1; ) {
    try { localStorage[`${key++}`] = "x".repeat(size); } catch { size /= 2; }
  }
}"""
NO_ROOM_IN_THIS_TAB = """() => {
  const usual = Storage.prototype.setItem;
  Storage.prototype.setItem = function (...item) {
    if (this === localStorage && !this["draftlab.progress"]) throw new Error("Storage is full");
    usual.apply(this, item);
  };
}"""


def button(page, name):
    return page.get_by_role("button", name=name)


def double_tap(page, control, across=0.5):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + across * box["width"], box["y"] + box["height"] / 2)


def answers(text):
    return {name: answer.given for name, answer in PROGRESS_FORMAT.loads(text).answers.items()}


def saved_file(page):
    with page.expect_download() as saving:
        button(page, "Save my progress as a file").click()
    return PROGRESS_FORMAT.loads(saving.value.path().read_bytes())


@on_both_hosts
def test_a_double_tap_erases_nothing_and_a_reset_can_be_undone_after_a_reload(visit):
    page = visit("progress", script=storing(FIXTURE.read_text()), **TOUCH)
    for across in (0.1, 0.9):
        double_tap(page, button(page, "Reset my progress"), across)
        button(page, "Keep it").press("Enter")
    assert answers(stored_progress(page)) == answers(FIXTURE.read_text())
    button(page, "Reset my progress").press("Enter")
    button(page, "Erase it").click()
    button(page, "Undo the reset").wait_for()
    assert answers(stored_progress(page)) == {}
    page.reload()
    double_tap(page, button(page, "Undo the reset"))
    expect(page.get_by_text("Your progress is back.")).to_be_visible()
    expect(button(page, "Undo the reset")).to_be_hidden()
    restored = PROGRESS_FORMAT.loads(stored_progress(page))
    assert restored == PROGRESS_FORMAT.loads(FIXTURE.read_bytes())


def test_the_second_click_of_two_does_not_press_what_the_first_brought_up(visit):
    page = visit("predict", **STILL)
    button(page, "Lock my answer").click()
    button(page, "Guess again").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert PROGRESS_FORMAT.loads(stored_progress(page)).answer_to("predict.costly")


def test_starting_over_can_be_undone_and_code_outlasts_full_storage(exported, visit):
    page = visit("code", **TOUCH, **STILL)
    editor = page.get_by_role("textbox")
    editor.fill("solved = 1", **PYTHON)
    double_tap(page, button(page, "Start over"))
    expect(editor).to_contain_text("def ")
    page.reload()
    editor.fill("since = 2", **PYTHON)
    double_tap(page, button(page, "Undo, and bring it back"))
    expect(editor).to_have_text("since = 2solved = 1")
    expect(button(page, "Undo, and bring it back")).to_be_hidden()

    stored_progress(page)
    # Or it would make room later.
    page.wait_for_function("() => !Object.keys(localStorage).join().includes('outbox')")
    page.evaluate(FILL_STORAGE)
    code = "much_longer = 3" + "  # than before" * 20
    editor.fill(code)
    expect(page.get_by_text("is not saving your work")).to_be_in_viewport()
    page.reload()
    expect(editor).to_have_text(code, **PYTHON)
    assert saved_file(page).work == {"code.greedy": code}
    page.evaluate("localStorage.removeItem('0'); dispatchEvent(new StorageEvent('storage'))")
    expect(page.get_by_text("is not saving your work")).to_have_count(0)
    assert "much_longer" in page.evaluate(STORED)


def test_an_answer_that_found_no_room_joins_what_another_tab_stores_later(visit):
    page = visit("predict?step=duel", **STILL)
    page.evaluate(NO_ROOM_IN_THIS_TAB)
    answer_duel(page)
    page.get_by_text("is not saving your work").wait_for()
    other = page.context.new_page()
    other.goto("./_stcore/health")
    other.evaluate("text => (localStorage['draftlab.progress'] = text)", FIXTURE.read_text())
    page.wait_for_function(f"{STORED}?.includes('predict.duel')")
    assert answers(page.evaluate(STORED)).keys() == {*answers(FIXTURE.read_text()), "predict.duel"}


@pytest.mark.parametrize("host", ["site"], indirect=True)
def test_guesses_made_before_python_stay_locked_and_outlive_their_tab(visit):
    page, _ = without_python(visit, "?step=bet", **STILL)
    button(page, "Later").click()
    page.goto("./predict?step=window")
    slider = page.get_by_role("slider")
    slider.fill("8")  # the ninth window
    button(page, "Lock my answer").click()
    expect(slider).to_be_disabled()
    page.reload()
    expect(page.locator(".connection")).to_contain_text("We will save your answer")
    context = page.context
    page.close()
    context.unroute(INTERPRETER)
    later = context.new_page()
    later.goto("./predict?step=window")
    expect(later.get_by_role("slider")).to_have_attribute("aria-valuetext", "9")
    expect(later.get_by_role("slider")).to_be_disabled()
    python_is_ready(later)
    assert answers(stored_progress(later)) == {"home.speed": "slower", "predict.window": "9"}


@pytest.mark.parametrize("host", ["site"], indirect=True)
def test_no_kind_of_question_can_be_changed_while_its_answer_is_on_its_way(visit):
    page, _ = without_python(visit, **STILL)
    for path in ("simulator?step=guess", "quiz?step=lab", "predict?step=duel"):
        page.goto(f"./{path}")
        page.locator(".option").first.click()
        if "duel" not in path:
            button(page, "Lock my answer").click()
        for _ in range(2):
            expect(page.locator("button[aria-busy]")).to_have_count(1)
            expect(page.locator(".option[aria-disabled=false], input:enabled")).to_have_count(0)
            expect(page.locator(".option").first).to_have_attribute(
                "aria-busy" if "duel" in path else "aria-pressed", "true"
            )
            page.reload()


def test_an_answer_that_another_tab_wrote_over_is_saved_again(visit):
    """Each tab has a copy of the storage, so both can find it unchanged and then write."""
    page = visit("predict?step=duel", script=NO_WEB_LOCKS, **STILL)
    other = page.context.new_page()
    other.goto("./_stcore/health")
    other.evaluate(
        """text => addEventListener("storage", function overwrite({key}) {
          if (key !== "draftlab.progress") return;
          removeEventListener("storage", overwrite);
          localStorage[key] = text;
        })""",
        FIXTURE.read_text(),
    )
    answer_duel(page)
    both = ("predict.duel", "home.speed")
    page.wait_for_function(f"{json.dumps(both)}.every(name => {STORED}?.includes(name))")


def test_a_field_that_has_the_focus_is_kept_by_a_reload_and_by_closing_the_tab(visit):
    page = visit("code?step=homework", **STILL)
    page.get_by_label("Your full name").press_sequentially("Ana")
    page.reload()
    page.locator(".sheet input").first.press_sequentially("2.5")
    page.reload()
    expect(page.locator(".sheet input").first).to_have_value("2.5")
    page.locator(".sheet input").last.press_sequentially("0.3")
    later = page.context.new_page()
    page.close(run_before_unload=True)
    later.goto("./code?step=homework")
    expect(later.locator(".sheet input").last).to_have_value("0.3")


def test_the_servers_forms_keep_what_was_typed_through_a_reload(visit):
    page = visit("serving?step=log", **STILL)
    button(page, "example").click()
    page.get_by_test_id("acceptance").wait_for()
    log = page.locator("textarea").input_value()
    page.reload()
    expect(page.locator("textarea")).to_have_value(log)
    expect(page.get_by_test_id("acceptance")).to_contain_text("80%")

    page.goto("./serving?step=flags")
    page.locator(".view-server-form summary").click()
    page.locator("textarea").fill("{")
    field = page.locator(".view-server-form input").nth(2)
    field.fill("37")
    page.wait_for_url("**=37*")
    page.reload()
    expect(field).to_have_value("37")
    expect(page.locator("textarea")).to_have_value("{")


def test_lasting_storage_is_asked_for_and_safari_is_offered_the_file(visit):
    spy = "if (location.host) navigator.storage.persist = async () => !(window.asked = true);"
    page = visit("simulator?step=prove", script=spy, user_agent=SAFARI, **STILL)
    button(page, "One token").wait_for()
    assert page.evaluate("window.asked") is None
    button(page, "One token").click()
    expect(page.get_by_text("if you stay away for a week")).to_be_visible()
    assert page.evaluate("window.asked")
    stored_progress(page)
    assert saved_file(page).answers.keys() == {"simulator.prove"}


@on_both_hosts
def test_a_download_of_python_that_stalls_is_tried_again(exported, visit, host, server):
    """The site's own Python, and on a server the one for the learner's code."""
    page, asked = visit("glossary" if host is server else "licences/", **STILL), []

    def stall_once(route):
        asked.append(route)
        if len(asked) > 1:
            route.continue_()

    page.context.route(INTERPRETER, stall_once)
    if host is server:
        page.goto("./code")
        button(page, "Run and check").click(**PYTHON)
    else:
        page.goto("./predict?step=duel")
        button(page, "Speedy").click()
    expect(page.locator(".verdict")).to_be_visible(**PYTHON)
    assert len(asked) == 2
