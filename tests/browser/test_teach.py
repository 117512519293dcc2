"""The projector and the phones, together."""

import csv
import re

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from benchmarks.stage import DRAFTLAB
from lesson.classroom.deck_file import built_in
from lesson.texts import languages
from pages.teach import KINDS
from tests.browser.classroom import KEY, arrived, classroom, click, phone, unlock
from tests.browser.conftest import on_both_hosts
from tests.browser.test_course import inspect
from ui.classroom import deck

PROJECTORS = [(1024, 768), (1280, 720), (1920, 1080)]
FAULTS = """() => {
  const faults = [], floor = document.querySelector(".view-deck").getBoundingClientRect().top;
  for (const element of document.querySelectorAll("html, .slide *")) {
    if (!element.checkVisibility() || element.closest(".js-plotly-plot *")) continue;
    const style = getComputedStyle(element), box = element.getBoundingClientRect();
    const name = `${element.tagName}.${element.className}`;
    const over = Math.max(element.scrollHeight - element.clientHeight,
                          element.scrollWidth - element.clientWidth);
    if (/auto|scroll/.test(style.overflow) && over > 1) faults.push(`scrolls by ${over}: ${name}`);
    const isPart = element.matches(".dl, .chart");
    if (isPart && box.bottom > floor + 1) faults.push(`low: ${name}`);
    if (box.right > innerWidth + 1 && !element.closest(".ticks")) faults.push(`wide: ${name}`);
    const isToken = element.matches(".token, .written, .position span, .so-far");
    const least = element.matches(".reading .written") ? 22 : 28;  // a long answer is shown whole
    if (isToken && parseFloat(style.fontSize) < least) faults.push(`small: ${name}`);
  }
  return faults;
}"""


@pytest.fixture
def room(tmp_path):
    with classroom(tmp_path) as server:
        yield server


def present(visit, server, query="", **options):
    page = visit(f"teach?{query}", at=server, **options)
    unlock(page)
    page.locator(".view-deck").wait_for()
    return page


def hands(page, *counts):
    page.get_by_test_id("votes").wait_for()
    page.keyboard.press("h")
    for field, count in zip(page.locator("dialog input").all(), counts, strict=False):
        field.fill(str(count))
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)


def faults_on(page, small_type=False):
    """Of the slide that is shown, on each projector."""
    faults = {}
    found = f"({FAULTS})().filter(fault => !({small_type:d} && fault.startsWith('small')))"
    for width, height in PROJECTORS:
        page.set_viewport_size({"width": width, "height": height})
        try:  # a chart is redrawn for the new size
            page.wait_for_function(f"!{found}.length", timeout=4000)
        except PlaywrightTimeout:
            faults[page.url, width] = page.evaluate(found)
    page.set_viewport_size({"width": 1280, "height": 720})
    return faults


@pytest.mark.parametrize("language", languages())
def test_every_beat_fits_every_projector(visit, room, language):
    page = present(visit, room, f"lang={language}", reduced_motion="reduce")
    faults = {}
    for number, (slide, beat) in enumerate(deck.presses(built_in(50), KINDS)):
        if number:
            click(page, f"{slide}/{beat}")
        if beat in deck.ROUND_OF_BEAT:
            expect(page.locator(".verdict, .js-plotly-plot, .winner")).to_have_count(0)
            hands(page, 12, 140, 7)
        elif beat == "reveal":
            page.locator(".scatterlayer .trace, .winner").first.wait_for()
        elif slide == "sliders":
            page.get_by_role("slider").first.fill("12")
        elif slide == "game":
            for turn in range(3):
                page.get_by_role("textbox").fill(
                    "extraordinarily " * 2 + "an unusual thing to say here"
                )
                page.keyboard.press("Enter")
                expect(page.locator(".round")).to_have_count(turn + 1)
        faults |= faults_on(page)
        expect(page.get_by_role("alert")).to_have_count(0)
        assert KEY[:4] not in page.url + page.locator("body").inner_text()
    assert faults == {}


@on_both_hosts
def test_the_clicker_wins_over_a_slider_and_f5_keeps_the_place(visit):
    page = visit("teach?cut=15&step=sliders")  # on its own laptop it needs no key
    arrived(page, "sliders/show")
    slider = page.get_by_role("slider", name="Acceptance rate")
    slider.click()
    click(page, "breakeven/vote")
    for _ in range(3):  # faster than the server answers
        page.keyboard.press("PageDown")
    arrived(page, "breakeven/reveal")
    page.reload()
    arrived(page, "breakeven/reveal")
    expect(page.locator(".verdict")).to_contain_text("57%")
    click(page, "breakeven/revote", "PageUp")
    expect(page.locator(".verdict")).to_have_count(0)
    inspect(page)
    page.goto("./teach?cut=15&step=sliders")
    arrived(page, "sliders/show")
    slider.click()
    click(page, "round/6", "PageUp")
    expect(page.get_by_test_id("target-passes")).to_have_text("3")
    click(page, "round/5", "PageUp")
    expect(page.get_by_test_id("target-passes")).to_have_text("2")


def test_a_class_votes_changes_its_mind_and_votes_again(visit, room):
    page = present(visit, room)
    ana, ben = phone(visit, room), phone(visit, room, locale="es-MX")
    expect(page.get_by_test_id("phones")).to_have_text("2 phones have joined")
    assert len(ana.request.get("./join").body()) < 100_000
    assert ana.evaluate(
        "performance.getEntriesByType('resource').every(e => /join.state/.test(e.name))"
    )

    page.goto("./teach?step=speed")
    ana.get_by_role("button", name="Later").click()
    ana.get_by_role("button", name="Sooner").click()
    expect(ana.get_by_role("status")).to_contain_text("Counted: Sooner")
    second_tab = ana.context.new_page()
    second_tab.goto("./join")
    expect(second_tab.get_by_role("button", name="Sooner")).to_have_attribute(
        "aria-pressed", "true"
    )
    second_tab.get_by_role("button", name="Sooner").click()
    ben.get_by_role("button", name="Más tarde").click()
    expect(page.get_by_test_id("votes")).to_have_text("2")

    ben.context.set_offline(True)  # asleep while the class moves on
    page.goto("./teach?step=breakeven")
    ana.get_by_role("slider").fill("20")
    expect(ana.get_by_role("status")).to_contain_text("Counted: 20%")
    hands(page, 0, 0, 3)
    expect(page.get_by_test_id("votes")).to_have_text("4")
    click(page, "breakeven/discuss")
    expect(ana.get_by_role("status")).to_contain_text("closed. You said: 20%")
    click(page, "breakeven/revote")
    ben.context.set_offline(False)
    expect(ben.locator(".context")).to_contain_text("Segunda votación")
    for student, guess in ((ana, "55"), (ben, "90")):
        student.get_by_role("slider").fill(guess)
        expect(student.get_by_role("status")).to_contain_text(f": {guess}")
    click(page, "breakeven/reveal")
    expect(page.locator(".legendtext")).to_contain_text(
        ["First vote: 0 of 4 right", "Second vote: 1 of 2 right"]
    )

    page.goto("./teach?step=end")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save the votes").click()
    rows = csv.DictReader(saving.value.path().read_text("utf-8-sig").splitlines())
    assert [(r["poll"], r["round"], r["answer"], r["phones"], r["hands"]) for r in rows] == [
        ("speed", "1", "faster", "1", "0"),
        ("speed", "1", "slower", "1", "0"),
        ("breakeven", "1", "20", "1", "3"),
        ("breakeven", "2", "55", "1", "0"),
        ("breakeven", "2", "90", "1", "0"),
    ]
    other = page.context.new_page()
    other.goto("./teach")
    arrived(other, "welcome/show")
    page.get_by_role("button", name="Lock this browser").click()
    for tab in (page, other):
        expect(tab.locator("h1")).to_have_text("For the presenter")


def test_a_killed_server_comes_back_to_the_same_class(visit, tmp_path):
    with classroom(tmp_path) as server:
        page, ana, ben = (
            present(visit, server, "step=speed"),
            phone(visit, server),
            phone(visit, server),
        )
        ana.get_by_role("button", name="Later").click()
        expect(ana.get_by_role("status")).to_contain_text("Counted")
    ben.get_by_role("button", name="Sooner").click()
    expect(ben.get_by_role("status")).to_contain_text("Trying again")
    with classroom(tmp_path, port=server.port):
        expect(ben.get_by_role("status")).to_contain_text("Counted: Sooner")
        page.reload()
        expect(page.get_by_test_id("votes")).to_have_text("2")
        other = page.context.new_page()  # as `draftlab --classroom` opens one
        other.goto("./teach")
        arrived(other, "welcome/show")
        ana.get_by_role("button", name="Sooner").click()
        expect(ana.get_by_role("status")).to_contain_text("Counted: Sooner")
        click(other, "speed/vote")  # it resumes, and the vote is still open
        expect(other.get_by_test_id("votes")).to_have_text("2")
        click(other, "tokens/99", "PageUp")
        expect(ana.locator("h1")).to_have_text("You are in")
        page.get_by_role("button", name="bring them back").click()
        expect(ana.get_by_role("status")).to_contain_text("Counted: Sooner")


def test_slides_go_on_when_votes_cannot_be_stored(visit, tmp_path):
    (tmp_path / "votes.sqlite").write_text("not a database" * 99)
    with classroom(tmp_path) as server:
        page = present(visit, server, "step=window")
        expect(page.get_by_role("alert")).to_contain_text("Votes cannot be stored")
        click(page, "window/reveal")
        expect(page.locator(".verdict")).to_contain_text("A window of 6")


def test_live_steps_are_warm_guarded_and_one_key_from_a_recording(visit, tmp_path, tiny):
    models = ("--target", tiny.target, "--draft", tiny.draft)
    with classroom(tmp_path, *models, command=(*DRAFTLAB, "--no-browser", "--port")) as server:
        student = visit("live", at=server)
        expect(student.get_by_test_id("run-live")).to_contain_text("MB")  # runs in their browser
        page = present(visit, server)
        expect(page.get_by_test_id("models")).to_have_text("The models are ready.", timeout=120_000)
        student.goto("./live?step=drafter")
        expect(student.locator(".badge")).to_have_text("Recorded")

        page.goto("./teach?step=code")
        arrived(page, "code/ready")
        click(page, "code/run")
        expect(page.locator(".view-race .badge")).to_have_text("Live")
        seconds = page.get_by_test_id("finding-seconds").text_content()
        page.keyboard.press("r")
        expect(page.locator(".view-race .badge")).to_have_text("Recorded")
        page.reload()
        arrived(page, "code/run")
        expect(page.locator(".view-race .badge")).to_have_text("Recorded")
        page.keyboard.press("r")
        expect(page.locator(".view-race .badge")).to_have_text("Live")
        expect(page.get_by_test_id("finding-seconds")).to_have_text(seconds)  # the same run

        click(page, "code/ready", "PageUp")
        page.get_by_role("textbox").click()
        page.keyboard.type("for fun <b>\n")  # with letters that are the presenter's keys
        arrived(page, "code/run")
        expect(page.locator(".view-race .badge")).to_have_text("Live")
        expect(page.locator(".view-race")).to_contain_text("for fun <b>")

        page.goto("./teach?step=game")
        expect(page.get_by_role("textbox")).to_be_focused()
        page.keyboard.type("before.\nand ")  # typing goes on while the guess is judged
        expect(page.locator(".round")).to_have_count(1)
        expect(page.get_by_role("textbox")).to_have_value("and ")
        expect(page.get_by_text("one real pass")).to_be_visible()
        page.get_by_role("textbox").blur()
        page.keyboard.press("r")
        expect(page.locator(".badge")).to_have_text("Recorded")
        page.keyboard.press("r")
        expect(page.get_by_text("one real pass")).to_be_visible()
        page.keyboard.type("because")
        expect(page.get_by_role("textbox")).to_have_value("and because")


def test_a_live_step_that_fails_shows_its_recording(visit, tmp_path):
    (broken := tmp_path / "model").mkdir()
    models = ("--target", str(broken), "--draft", str(broken))
    with classroom(tmp_path, *models, command=(*DRAFTLAB, "--no-browser", "--port")) as server:
        page = present(visit, server, "step=code&beat=run")
        expect(page.locator(".view-race .badge")).to_have_text("Recorded", timeout=120_000)
        expect(page.locator(".caution")).to_have_text(re.compile("did not finish"))


def test_the_hands_form_stays_open_on_a_slip_and_selects_what_it_holds(visit, room):
    page = present(visit, room, "step=speed")
    votes = page.get_by_test_id("votes")
    votes.wait_for()
    for key in ("h", "1", "o", "Tab", "1", "4", "Tab", "6", "Enter", "PageDown"):
        page.keyboard.press(key)
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    expect(votes).to_have_text("0")
    page.keyboard.type("1\n")
    expect(votes).to_have_text("21")
    page.keyboard.type("h10\n")
    expect(votes).to_have_text("30")
    arrived(page, "speed/vote")
