"""No action is lost, and nothing is claimed before it has happened."""

import re
import sys

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.stage import served
from lesson.classroom.votes import Votes
from lesson.texts import texts_for
from tests.browser.classroom import arrived, classroom, click, phone
from tests.browser.conftest import WITHOUT_TORCH
from tests.browser.relay import relayed
from tests.browser.test_live import open_file
from tests.browser.test_progress import FIXTURE, STORED, answer_duel
from tests.browser.test_teach import present

# The question and the line that reports on the connection load apart.
READY = "document.querySelector('.option') && document.querySelector('.connection')"


def test_what_is_done_while_the_server_is_down_happens_when_it_is_back(visit):
    with served(command=WITHOUT_TORCH) as first:
        question = visit("predict?step=duel&lang=es", at=first)
        importing, resetting = visit("progress", at=first), visit("predict?step=duel", at=first)
        answer_duel(resetting)
        resetting.goto("./progress")
        resetting.get_by_role("button", name="Reset my progress").click()
        importing.get_by_role("button", name="Import progress").wait_for()
        question.locator(".option").last.wait_for()
    question.locator(".option").last.click()
    open_file(importing, FIXTURE.read_bytes())
    resetting.get_by_role("button", name="Erase it").click()
    expect(question.locator(".connection")).to_contain_text(
        "Lo seguimos intentando… Guardaremos tu respuesta"
    )
    expect(question.locator(".option").last).to_have_attribute("aria-busy", "true")
    question.wait_for_event("requestfailed", lambda request: "/health" in request.url)
    expect(question.get_by_role("dialog")).to_have_count(0)
    expect(importing.get_by_text("has been added")).to_have_count(0)
    expect(resetting.get_by_text("has been reset")).to_have_count(0)

    with served(command=WITHOUT_TORCH, port=first.port):
        expect(question.locator(".verdict.good")).to_be_visible()
        expect(question.locator(".connection")).to_be_empty()
        expect(importing.get_by_text("has been added")).to_be_visible()
        expect(importing.get_by_text("Answers: 4.")).to_be_visible()
        expect(resetting.get_by_text("has been reset")).to_be_visible()
        assert "predict.duel" not in resetting.evaluate(STORED)


def test_an_answer_counts_where_it_was_given_though_the_learner_moved_on(visit, server):
    with relayed(server) as network:
        page = visit("predict?step=duel", at=network)
        page.wait_for_function(READY)
        network.cut()
        page.get_by_role("button", name="Speedy").click()
        page.get_by_text("Contents", exact=True).click()
        page.get_by_role("link", name="Your progress").click()
        network.mend()
        expect(page.get_by_text("Answers: 1.")).to_be_visible()


def test_a_reload_before_the_verdict_loses_nothing(visit, server):
    with relayed(server) as network:
        page = visit("predict?step=duel", at=network)
        page.wait_for_function(READY)
        network.stall()
        page.get_by_role("button", name="Speedy").click()
        expect(page.locator(".connection")).to_contain_text("Waiting for the server")
        network.cut()
        network.mend()
        page.reload()
        expect(page.locator(".verdict.good")).to_be_visible()


def test_a_tab_that_was_offline_during_a_reset_brings_nothing_back(visit, server):
    sockets = []
    page = visit("predict?step=duel")
    answer_duel(page)
    page.route_web_socket("**/stream", lambda ws: sockets.append(ws) or ws.connect_to_server())
    page.goto("./predict?step=window")
    page.get_by_role("button", name="Lock my answer").wait_for()
    other = page.context.new_page()
    other.goto("./progress")
    page.route("**/_stcore/health", lambda route: route.abort())
    sockets[-1].close()
    other.get_by_role("button", name="Reset my progress").click()
    other.get_by_role("button", name="Erase it").click()
    expect(other.get_by_text("has been reset")).to_be_visible()
    page.get_by_role("button", name="Lock my answer").click()
    expect(page.locator(".verdict")).to_have_count(0)
    page.unroute("**/_stcore/health")
    expect(other.get_by_text("Answers: 1.")).to_be_visible()
    assert "predict.window" in page.evaluate(STORED)
    assert "predict.duel" not in page.evaluate(STORED)


@pytest.mark.parametrize("outage", ["cut", "stall"])
def test_the_clicker_skips_no_reveal_and_hands_wait_to_be_saved(visit, tmp_path, outage):
    with classroom(tmp_path) as server, relayed(server) as network:
        page = present(visit, network, "step=window")
        expect(page.get_by_test_id("votes")).to_have_text("0")
        getattr(network, outage)()
        page.keyboard.type("h7\n")
        expect(page.locator("dialog")).to_contain_text("We will save this count")
        for _ in range(3):
            page.keyboard.press("PageDown")
            expect(page.locator(".connection")).to_contain_text("We will save your answer")
        network.mend()
        arrived(page, "window/reveal")
        expect(page.locator(".legendtext").first).to_contain_text("0 of 7 right")
        click(page, "prompt/vote")


def test_a_tab_that_reconnects_does_not_move_the_class(visit, tmp_path):
    with classroom(tmp_path) as server:
        forgotten = present(visit, server, "step=speed")
        arrived(forgotten, "speed/vote")
        arrived(present(visit, server, "step=window"), "window/vote")
    with classroom(tmp_path, port=server.port):
        expect(forgotten.get_by_role("button", name="bring them back")).to_be_visible()
        assert Votes(tmp_path / "votes.sqlite").current()[1].poll == "window"


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs to limit a running process")
def test_the_projector_warns_as_soon_as_votes_cannot_be_stored(visit, tmp_path):
    with classroom(tmp_path) as server:
        page, ana = present(visit, server, "step=speed"), phone(visit, server)
        ana.get_by_role("button", name="Later").wait_for()
        process = psutil.Process(server.process.pid)
        process.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
        ana.get_by_role("button", name="Later").click()
        expect(page.get_by_role("alert")).to_contain_text("cannot be stored")
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        expect(ana.get_by_role("status")).to_contain_text("Counted: Later")
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_screen_whose_script_is_late_says_so_and_does_not_replace_a_newer_one(visit):
    held = []
    page = visit("?step=bet&lang=es")
    page.route(re.compile(r"lesson-scripts/.*/your-guess\.js"), lambda route: held.append(route))
    steps = page.locator(".steps a")
    steps.nth(2).click()
    expect(page.locator(".connection")).to_contain_text("Esperando")
    expect(steps.nth(1)).to_have_attribute("aria-current", "step")
    steps.nth(3).click()
    expect(page.locator(".view-confidence")).to_be_visible()
    (late,) = held
    late.continue_()
    page.evaluate("address => import(address).then(() => {})", late.request.url)
    expect(page.locator(".view-confidence")).to_be_visible()
    expect(page.locator(".view-your-guess")).to_have_count(0)


def test_hands_that_could_not_be_stored_come_back_in_their_form(visit, tmp_path):
    (tmp_path / "votes.sqlite").write_text("not a database" * 99)
    with classroom(tmp_path) as server:
        page = present(visit, server, "step=window")
        page.get_by_test_id("votes").wait_for()
        page.keyboard.type("h7")
        click(page, "window/reveal")
        expect(page.locator("dialog input").first).to_have_value("7")
        expect(page.locator("dialog")).to_contain_text("cannot be stored")


def test_a_failure_outside_any_screen_gets_a_sentence(browser):
    broken = (
        "import sys, cli.launch, ui.frame; ui.frame.respond_or_apologise = None;"
        "sys.exit(cli.launch.main())"
    )
    with served(command=(sys.executable, "-c", broken, "--no-browser", "--port")) as server:
        page = browser.new_page()
        page.goto(f"{server.url}?lang=es")
        expect(page.get_by_role("alert")).to_have_text(texts_for("es")("errors.unexpected"))
        page.context.close()


def test_streamlit_is_told_to_open_no_dialog_of_its_own_in_an_outage(visit):
    assert visit().request.get("./_stcore/host-config").json()["blockErrorDialogs"]
