"""The model that runs in the learner's browser."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.browser_model import run_prompt
from tests.browser.conftest import PHONE
from tests.browser.site import python_is_ready
from tests.browser.test_hosts_agree import GO

PIECE = re.compile(r"/model-\w+/(\d+)\.bin$")
LONG = 120_000


def pieces_asked_for(page):
    numbers = []
    page.context.on(
        "request", lambda r: (found := PIECE.search(r.url)) and numbers.append(int(found[1]))
    )
    page.context.set_default_timeout(LONG)
    return numbers


@contextmanager
def answered(page, piece, how):
    page.context.route(f"**/model-*/{piece}.bin", how)
    yield
    page.context.unroute_all(behavior="ignoreErrors")


def with_a_bit_flipped(route):
    body = bytearray(route.fetch().body())
    body[len(body) // 2] ^= 1
    route.fulfill(body=bytes(body))


@pytest.mark.parametrize("host", ["site"], indirect=True)
def test_a_download_is_announced_survives_every_mishap_and_can_be_removed(visit):
    page = visit("?step=own", size=PHONE, reduced_motion="reduce")
    asked, run = pieces_asked_for(page), page.get_by_test_id("run-live")
    expect(run).to_have_text(re.compile(r"Download 1[23]\d MB and run"))
    whole = run.inner_text()
    python_is_ready(page)
    page.get_by_role("textbox").fill("  ")
    run.click()
    expect(page.get_by_role("textbox")).to_be_focused()
    page.get_by_role("button", name="A list").click()
    assert asked == []

    with (
        answered(page, 4, lambda route: None),
        page.context.expect_event(
            "request", lambda request: request.url.endswith("/4.bin")
        ) as held,
    ):
        run.dblclick()
        assert held.value
        expect(page.locator(".job")).to_contain_text(re.compile(r"Downloading: \d of 1\d\d MB"))
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_text("Stopped.")).to_be_visible()
    expect(run).to_have_text(re.compile(r"Download 11\d MB and run"))
    for piece, mishap, said in (
        (5, lambda route: route.abort(), "broke off"),
        (6, with_a_bit_flipped, "arrived damaged"),
    ):
        with answered(page, piece, mishap):
            run.click()
            expect(page.get_by_role("alert")).to_contain_text(said, timeout=LONG)

    result = run_prompt(page, "<b>Name three colours.</b>")
    assert asked[:10] == [0, 1, 2, 3, 4, 4, 5, 5, 6, 6]
    assert result.identical
    expect(page.get_by_test_id("prompt")).to_have_text("<b>Name three colours.</b>")
    expect(page.get_by_test_id("speculative-passes")).to_have_text(
        str(result.speculative.target_passes)
    )
    expect(page.get_by_test_id("finding-seconds")).to_have_count(0)
    expect(page.locator(".remark")).to_contain_text(f"{result.plain.seconds:.1f} s alone")

    page.get_by_role("link", name="Look closer at this run").click()
    expect(page.locator(".view-inspector .round")).to_have_count(result.speculative.target_passes)
    page.get_by_role("button", name="Remove the model").click()
    expect(run).to_have_text(whole)


@pytest.mark.parametrize("host", ["site"], indirect=True)
def test_once_it_is_kept_it_runs_offline(visit):
    page = visit("?step=own", reduced_motion="reduce", service_workers="allow")
    page.context.set_default_timeout(LONG)
    first = run_prompt(page, "Hello")
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    page.context.set_offline(True)
    page.reload()
    expect(page.get_by_test_id("run-live")).to_have_text("Run live")
    assert run_prompt(page, "Hello").speculative.tokens == first.speculative.tokens


def test_a_server_without_models_offers_it_in_the_race_the_game_and_the_slides(visit):
    page = visit("live", reduced_motion="reduce")
    asked = pieces_asked_for(page)
    page.get_by_text("Settings").click()
    page.get_by_role("slider", name="Length").fill("256")
    page.get_by_role("textbox").fill("Write a long story.")
    page.get_by_test_id("run-live").click()
    page.get_by_text("writing both answers").wait_for()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".badge")).to_have_text("Recorded")
    downloaded = len(asked)

    page.get_by_role("slider", name="Length").fill("16")
    page.get_by_role("slider", name="Temperature").fill("1.5")
    sampled = run_prompt(page, "Write a long story.")
    assert sampled.plain.tokens != sampled.speculative.tokens
    expect(page.get_by_test_id("finding-sameness")).to_contain_text("Same distribution")
    page.get_by_role("link", name="Where the time went").click()
    expect(page.locator(".prompt")).to_contain_text("Write a long story.")
    expect(page.get_by_role("link", name="Open these in the simulator")).to_be_visible()

    page.evaluate(GO, "/live?step=drafter")
    expect(page.get_by_text("on this device")).to_be_visible()
    for turn in (1, 2):
        page.get_by_role("textbox").fill("xylophone")
        page.get_by_role("button", name="Check my guess").dblclick()
        expect(page.locator(".round")).to_have_count(turn, timeout=LONG)

    page.goto("./teach?cut=50&step=code")
    page.get_by_role("textbox").fill("Say hello.")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("prompt")).to_have_text("Say hello.", timeout=LONG)
    expect(page.locator(".badge")).to_have_text("Live")
    page.get_by_role("heading").click()
    page.keyboard.press("r")
    expect(page.locator(".badge")).to_have_text("Recorded")

    # A button that states no download starts none, even if another tab has removed the model.
    page.add_init_script("if (location.host) sessionStorage['draftlab.model-in-memory'] = 1")
    page.goto("./live")
    expect(page.get_by_test_id("run-live")).to_have_text("Run live")
    with page.context.new_page() as other:
        other.goto("./live")
        other.get_by_role("button", name="Remove the model").click()
        expect(other.get_by_text("has been removed")).to_be_visible()
    page.get_by_test_id("run-live").click()
    expect(page.get_by_role("alert")).to_contain_text("no longer on this device", timeout=LONG)
    expect(page.get_by_test_id("run-live")).to_contain_text("Download")
    assert len(asked) == downloaded


def test_a_device_without_the_memory_is_told_so_before_any_download(visit):
    page = visit("live?lang=es")
    asked = pieces_asked_for(page)

    def larger_than_any_memory(route):
        state = route.fetch().json()
        state["settings"]["model"]["bytes"] = 2**40
        route.fulfill(json=state)

    page.context.route("**/lesson-python/state*", larger_than_any_memory)
    page.reload()
    page.get_by_test_id("run-live").click()
    expect(page.get_by_role("alert")).to_contain_text("memoria libre suficiente", timeout=LONG)
    expect(page.locator(".badge.recorded")).to_be_visible()
    assert asked == []


def test_a_tab_that_died_of_it_says_so_once(visit):
    died = (
        "if (location.host) sessionStorage.once ??= sessionStorage['draftlab.model-in-memory'] = 1"
    )
    page = visit("live", script=died)
    expect(page.get_by_role("alert")).to_contain_text("ran short of memory")
    page.reload()
    expect(page.get_by_test_id("run-live")).to_contain_text("Download")
    expect(page.get_by_role("alert")).to_have_count(0)
