"""What only the static site has: screens before Python, and documents without scripts."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from lesson.serving.server_log import EXAMPLE
from lesson.story import story
from lesson.texts import languages, texts_for
from tests.browser.classroom import arrived, click
from tests.browser.conftest import PHONE
from tests.browser.site import INTERPRETER, python_is_ready, without_python
from tests.browser.test_course import inspect
from tests.browser.test_live import open_file
from tests.browser.test_progress import FIXTURE, STORED, answer_duel, stored_progress
from tests.browser.test_teach import hands

STILL = {"reduced_motion": "reduce"}


@pytest.fixture
def host(site):
    return site


def storing(text):
    return f"if (location.host) localStorage['draftlab.progress'] ??= {json.dumps(text)};"


@pytest.mark.parametrize("language", languages())
def test_the_whole_story_plays_before_python_and_its_bets_are_stored_after(visit, language):
    page, release = without_python(visit, size=PHONE, locale=language, **STILL)
    texts = texts_for(language)

    def go_on(step):
        page.locator("a.next").click()
        expect(page.locator("h1")).to_have_text(texts(f"home.{step}.title"))

    def press(key):
        page.get_by_role("button", name=texts(key), exact=True).click()

    go_on("bet")
    press("home.bet.speed.slower")
    press("home.bet.quality.worse")
    go_on("guess")
    page.locator(".word-picks button").nth(1).click()
    expect(page.locator(".card.accepted").first).to_have_text(story(texts, "dragon").words[1])
    go_on("easy")
    go_on("race")
    page.reload()
    expect(page.locator(".caption")).to_contain_text(texts("home.race.quality_worse"))
    for step in ("check", "trip", "catch"):
        go_on(step)
    page.get_by_role("slider").press("End")
    expect(page.locator(".verdict")).to_have_text(texts("home.catch.lost"))
    for step in ("real", "own", "end"):
        go_on(step)
    expect(page.locator(".connection")).to_be_empty()
    assert page.evaluate(STORED) is None
    release()
    page.wait_for_function(STORED)
    answers = json.loads(page.evaluate(STORED))["answers"]
    assert (answers["home.speed"]["given"], answers["home.quality"]["given"]) == ("slower", "worse")


@pytest.mark.parametrize(
    "link",
    [
        "simulator?window=6",
        "simulator/?acceptance=0.35&window=12&cost=0.27&verify=1.4&lang=es",
        "es/simulator/index.html?acceptance=1&seed=399&theme=dark",
    ],
)
def test_a_returning_learners_link_works_at_once_and_python_changes_nothing(visit, link):
    page, release = without_python(visit, link, script=storing(FIXTURE.read_text()), **STILL)
    control = page.get_by_role("slider").first.element_handle()
    shown = page.locator(".view-simulator").inner_text()
    release()
    assert page.locator(".view-simulator").inner_text() == shown
    assert control.evaluate("control => control.isConnected")  # or a finger on it would slip


def test_a_tap_that_needs_python_is_kept_shown_as_pending_and_carried_out(visit):
    page, release = without_python(visit, "predict?step=duel")
    page.get_by_role("button", name="Speedy").click()
    expect(page.locator(".connection")).to_contain_text("Loading the rest of the lesson… We will")
    expect(page.locator(".verdict")).to_have_count(0)
    page.reload()
    expect(page.locator(".connection")).to_contain_text("We will save your answer")
    release()
    expect(page.locator(".verdict.good")).to_be_visible()
    expect(page.locator(".connection")).to_be_empty()


def test_a_screen_is_never_shown_with_someone_elses_answers(visit):
    page, release = without_python(visit, script=storing(FIXTURE.read_text()))
    page.goto("./progress")
    expect(page.locator(".connection")).to_contain_text("Loading the rest")
    expect(page.get_by_text("Answers:")).to_have_count(0)
    release()
    expect(page.get_by_text("Answers: 4.")).to_be_visible()


def test_a_download_that_breaks_is_tried_again(visit):
    page = visit("licences/")
    page.context.route(INTERPRETER, lambda route: route.abort())
    page.goto("./predict?step=duel")
    page.get_by_role("button", name="Speedy").click()
    expect(page.locator(".connection")).to_contain_text("No connection")
    page.context.unroute(INTERPRETER)
    expect(page.locator(".verdict.good")).to_be_visible(timeout=60_000)


def test_a_browser_that_cannot_run_python_is_told_so(visit):
    page = visit("licences/")
    no_webassembly = "WebAssembly.validate = () => false; console.error = () => {};"
    page.context.route(
        "**/site/worker.js",
        lambda route: route.fulfill(
            response=(got := route.fetch()), body=no_webassembly + got.text()
        ),
    )
    page.goto("./predict?step=duel")
    page.get_by_role("button", name="Speedy").click()
    expect(page.locator(".connection")).to_contain_text("This browser cannot run this part")


def test_a_folder_opened_as_files_says_that_it_needs_a_host(visit, exported):
    page = visit("licences/", locale="es")
    page.goto((exported / "index.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("python -m http.server")


def test_progress_moves_from_the_site_to_a_server_and_back(visit, server):
    here, there = visit("predict?step=duel"), visit("simulator?step=prove", at=server)
    answer_duel(here)
    there.get_by_role("button", name="One token").click()
    there.locator(".verdict.good").wait_for()
    for page in (here, there):
        page.goto("./progress")
        expect(page.get_by_text("Answers: 1.")).to_be_visible()
    for source, target in ((here, there), (there, here)):
        with source.expect_download() as saving:
            source.get_by_role("button", name="Export my progress").click()
        open_file(target, saving.value.path().read_bytes())
        expect(target.get_by_text("Answers: 2.")).to_be_visible()
    assert "simulator.prove" in stored_progress(here)


@pytest.mark.parametrize(
    ("path", "button"), [("progress", "Import progress"), ("live", "Save this run")]
)
def test_a_file_nested_too_deeply_does_not_bring_python_down(visit, path, button):
    page = visit(path, **STILL)
    page.get_by_role("button", name=button).wait_for()
    open_file(page, b"[" * 200_000)
    expect(page.get_by_role("alert")).to_contain_text("too large or too complicated")
    open_file(page, b"[")
    expect(page.get_by_role("alert")).to_contain_text("not JSON")


def test_a_log_never_leaves_the_browser(visit):
    page, sent = visit("serving?step=log"), []
    python_is_ready(page)
    page.context.on("request", sent.append)
    log = {"name": "a.log", "mimeType": "text/plain", "buffer": b"x" * 600_000 + EXAMPLE.encode()}
    page.locator("input[type=file]").set_input_files(log)
    expect(page.get_by_test_id("acceptance")).to_contain_text("80%")
    expect(page.get_by_text("never leaves it")).to_be_visible()
    assert [each.url for each in sent if each.method != "GET" or "?" in each.url] == []


def test_a_class_by_show_of_hands(visit, site):
    page = visit("teach?cut=15")
    expect(page.locator(".invitation")).to_have_text("Press H to count a show of hands.")
    page.goto("./teach?cut=15&step=breakeven")
    hands(page, 0, 0, 3, 1)
    expect(page.get_by_test_id("votes")).to_have_text("4")
    click(page, "breakeven/discuss")
    click(page, "breakeven/revote")
    hands(page, 0, 0, 0, 0, 0, 0, 5)
    click(page, "breakeven/reveal")
    page.reload()
    arrived(page, "breakeven/reveal")
    expect(page.locator(".legendtext")).to_contain_text(["0 of 4 right", "5 of 5 right"])
    page.goto("./teach?cut=15&step=end")
    expect(page.locator(".address")).to_have_text(site.url.removeprefix("http://").rstrip("/"))
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save the votes").click()
    rows = csv.DictReader(saving.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["round"], row["hands"]) for row in rows] == [("1", "3"), ("1", "1"), ("2", "5")]


def test_hands_counted_before_python_are_not_lost_to_an_empty_form(visit):
    page, release = without_python(visit, "teach?step=speed")
    page.get_by_test_id("votes").wait_for()
    for key in ("h", "7", "Tab", "3", "PageDown"):
        page.keyboard.press(key)
    page.goto("./teach?step=speed")
    expect(page.locator(".connection")).to_contain_text("We will save your answer")
    expect(page.get_by_test_id("votes")).to_have_count(0)
    release()
    expect(page.get_by_test_id("votes")).to_have_text("10")


def test_last_nights_rehearsal_does_not_hold_up_the_first_slides(visit):
    page = visit("teach?step=speed")
    python_is_ready(page)
    page.evaluate("localStorage['draftlab.votes.changed'] -= 7 * 3600")
    page.context.route(INTERPRETER, lambda _: None)
    page.evaluate("caches.keys().then(names => Promise.all(names.map(n => caches.delete(n))))")
    page.goto("./teach")
    arrived(page, "welcome/show")
    page.keyboard.press("PageDown")
    expect(page.locator(".view-deck")).to_have_attribute("data-at", re.compile("tokens/"))
    expect(page.locator(".lesson")).not_to_have_attribute("data-python", "ready")


def test_live_offers_the_download_and_phone_votes_say_how_to_get_them(visit):
    page = visit("live")
    expect(page.get_by_test_id("run-live")).to_contain_text("MB")
    expect(page.locator(".badge")).to_have_text("Recorded")
    page.goto("./es/join/")
    expect(page.locator(".lede")).to_contain_text("draftlab --classroom")


@pytest.mark.parametrize("language", languages())
def test_the_article_and_the_glossary_with_scripts_off(visit, language):
    texts, folder = texts_for(language), "" if language == "en" else f"{language}/"
    page = visit(folder, size=PHONE, java_script_enabled=False)
    expect(page.locator("main")).to_contain_text(texts("site.needs.scripts"), use_inner_text=True)
    page.get_by_role("link", name=texts("site.page.explainer")).click()
    assert len(page.locator("main").inner_text().split()) > 500
    page.locator("a[data-term]").first.click()
    expect(page.locator(".glossary > :target")).to_be_in_viewport()
    expect(page.locator("html")).to_have_attribute("lang", language)


def test_a_shared_link_opens_a_document_in_its_language(visit, site):
    page = visit("why?step=mask&lang=es")
    page.get_by_role("button", name="Compartir").click()
    link = page.locator("dialog textarea").input_value()
    assert link == f"{site.url}es/why/?step=mask"
    assert re.search(r'og:image" content="[./]+preview-es.png', page.request.get(link).text())
    page.goto(link)
    expect(page.locator("h1")).to_have_text("Nadie tiene que esperar")


def test_the_policy_stops_scripts_that_the_site_did_not_write(browser, site):
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        page.goto(f"{site.url}glossary")
        with page.expect_console_message(lambda said: "Content Security Policy" in said.text):
            markup = '<img src="data:," onerror="window.ran = true">'
            page.locator("h1").evaluate("(title, html) => title.innerHTML = html", markup)
        assert page.evaluate("window.ran") is None


def test_the_licences_are_a_link_away(visit):
    page = visit(size=PHONE)
    page.get_by_text("Contents", exact=True).click()
    inspect(page)
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Licences").click()
    opened.value.get_by_text(re.compile("^numpy")).click()
    expect(opened.value.locator("details[open]")).to_contain_text("NumPy Developers")
