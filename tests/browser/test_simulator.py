import re

import pytest
from playwright.sync_api import expect

from lesson.story import story
from sim.simulator import Setting, simulate
from tests.browser.conftest import PHONE, on_both_hosts

ROWS = """rows => rows.map(row => [...row.querySelectorAll(".token")].map(
    token => [token.textContent, token.classList[1]]))"""

ANSWERED = """() => {
  const address = new URL(`${draftlabScripts}/host/channel.js`, location);
  import(address).then(channel => (window.channel = channel));
  return window.channel?.status().waited === 0 && !channel.status().offline;
}"""


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def passes(page):
    return int(page.get_by_test_id("target-passes").inner_text())


def along(control, share):
    box = control.bounding_box()
    return box["x"] + 12 + share * (box["width"] - 24), box["y"] + box["height"] / 2


def test_rows_follow_a_held_slider_with_no_round_trip(visit):
    page = visit("")
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.goto("./simulator")
    control = slider(page, "Acceptance rate")
    control.wait_for()
    page.wait_for_function(ANSWERED)
    assert sent
    sent.clear()
    page.on("request", sent.append)
    page.mouse.move(*along(control, 0))
    page.mouse.down()
    counts = []
    for step in range(21):
        page.mouse.move(*along(control, step / 20))
        counts.append(passes(page))
        assert page.locator(".round").count() == counts[-1]
    assert sent == []
    page.mouse.up()
    assert counts == sorted(counts, reverse=True)
    assert (counts[0], counts[-1]) == (36, 8)


def test_a_finger_and_the_keyboard_work_too(visit):
    page = visit("simulator", size=PHONE, has_touch=True, is_mobile=True)
    control, touch = slider(page, "Acceptance rate"), page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0.7), ("touchMove", 0.5), ("touchMove", 0)):
        x, y = along(control, share)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    expect(page.get_by_test_id("target-passes")).to_have_text("36")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    control.press("End")
    slider(page, "Draft window").press("ArrowRight")
    assert passes(page) == 6


@on_both_hosts
def test_the_browser_shows_what_sim_computes(visit, texts):
    page = visit("simulator?seed=9&verify=1.4")
    for rate, window, cost in (
        (0, 12, 1),
        (0.29, 1, 0),
        (0.58, 7, 0.33),
        (0.93, 12, 0.05),
        (1, 3, 0),
    ):
        for name, value in (
            ("Acceptance rate", rate),
            ("Draft window", window),
            ("Draft cost", cost),
        ):
            slider(page, name).fill(str(value))
        setting, trace = Setting(rate, window, cost, 1.4), simulate(rate, window, 36, 9)
        shown = page.locator(".round").evaluate_all(ROWS)
        assert [list(map(tuple, row)) for row in shown] == story(texts).rows(trace)
        expect(page.get_by_test_id("speedup")).to_have_text(f"{setting.speedup_of(trace):.2f}×")
        expected = f"{setting.expected_speedup:.2f}×"
        expect(page.get_by_test_id("expected-speedup")).to_contain_text(expected)
        for lane in ("plain", "speculative"):
            expect(page.get_by_test_id(f"{lane}-text")).to_have_text(texts("stories.recipe.words"))


@on_both_hosts
def test_the_url_holds_the_run_through_a_reload_and_a_change_of_language(visit):
    page = visit("simulator", reduced_motion="reduce")
    slider(page, "Acceptance rate").fill("0.45")
    expect(page).to_have_url(re.compile(r"acceptance=0\.45&window=4&cost=0\.1.*seed=\d+"))
    before = passes(page)
    page.reload()
    assert passes(page) == before
    page.get_by_role("button", name="Step").click(click_count=4)
    page.get_by_role("link", name="Español").click()
    expect(slider(page, "Tasa de acierto")).to_have_value("0.45")
    expect(page.locator("html")).to_have_attribute("lang", "es")
    assert passes(page) == 2


def test_step_back_play_and_another_run(visit):
    page = visit("simulator?acceptance=1&window=12", reduced_motion="reduce")
    page.get_by_role("button", name="Step").click()
    assert (page.locator(".round .pending").count(), passes(page)) == (12, 0)
    page.get_by_role("button", name="Step").click()
    assert (page.locator(".round .accepted").count(), passes(page)) == (12, 1)
    page.get_by_role("button", name="Back").click()
    assert passes(page) == 0
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_test_id("target-passes")).to_have_text("3")
    slider(page, "Acceptance rate").fill("0.6")
    before = page.locator(".rows").inner_text()
    page.get_by_role("button", name="Another run").click()
    expect(page.locator(".rows")).not_to_have_text(before, use_inner_text=True)
    expect(slider(page, "Acceptance rate")).to_have_value("0.6")


@on_both_hosts
def test_bad_url_values_fall_back_with_a_notice(visit):
    page = visit("simulator?acceptance=<b>x</b>&window=13&cost=0,25&seed=-1&lang=xx&step=no")
    expect(page.locator(".notice")).to_contain_text("acceptance=<b>x</b>, window=13, seed=-1")
    values = [
        slider(page, n).input_value() for n in ("Acceptance rate", "Draft window", "Draft cost")
    ]
    assert values == ["0.7", "4", "0.25"]


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
@pytest.mark.parametrize("language", ["en", "es"])
def test_the_controls_and_their_effect_share_one_screen(visit, size, language):
    page = visit(f"simulator?lang={language}", size=size)
    for part in (".scene", ".sliders >> nth=0", ".scoreboard", ".round >> nth=0", ".next"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_costs_unfold_on_request_and_no_row_is_clipped(visit):
    page = visit("simulator?acceptance=0&window=12", size=PHONE)
    expect(page.get_by_role("slider")).to_have_count(2)
    page.get_by_text("Change the timings").click()
    expect(page.get_by_role("slider")).to_have_count(4)
    page.locator(".round").last.scroll_into_view_if_needed()
    expect(page.locator(".round").last).to_be_in_viewport(ratio=1)
    assert page.locator(".rows").evaluate("rows => rows.scrollHeight <= rows.clientHeight + 1")


def test_the_advice_follows_the_worked_best_window(visit):
    page = visit("simulator?acceptance=0.8&cost=0.1")  # 6 is best, and 5 and 7 are within 1 %
    advice = {2: "further ahead", 5: "about the right", 7: "about the right", 12: "too many"}
    for window, said in advice.items():
        slider(page, "Draft window").fill(str(window))
        expect(page.get_by_test_id("advice")).to_contain_text(said)
    slider(page, "Acceptance rate").fill("0.05")
    expect(page.get_by_test_id("advice")).to_contain_text("saves no time")


def test_a_phone_folds_the_stage_away_and_keeps_it_open_once_asked(visit):
    page = visit("simulator", size=PHONE)
    expect(page.locator(".round").last).to_be_visible()
    expect(page.locator(".scene")).to_be_hidden()
    page.get_by_text("Watch them write it").click()
    expect(page.locator(".scene .card").first).to_have_text("To")
    page.get_by_role("button", name="Another run").click()
    expect(page).to_have_url(re.compile("seed"))
    expect(page.locator(".scene")).to_be_visible()


@on_both_hosts
def test_a_bare_link_to_the_page_resets_dragged_sliders(visit):
    page = visit("simulator?step=sliders")
    slider(page, "Acceptance rate").fill("0.2")
    expect(page).to_have_url(re.compile("acceptance"))
    page.get_by_role("link", name="The simulator").click()
    expect(slider(page, "Acceptance rate")).to_have_value("0.7")
