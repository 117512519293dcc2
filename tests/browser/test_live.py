import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.contenders import load
from benchmarks.stage import served
from lesson.recordings import recorded_run
from lesson.runs.confidence import guessed_tokens
from lesson.runs.drafting_game import opening_length
from models.best_setup import FINDINGS_FORMAT, Findings, Setup
from models.catalog import PairChoice
from sim.records import timing
from sim.records.run import RUN_FORMAT
from tests.browser.conftest import PHONE, WITHOUT_TORCH, on_both_hosts
from tests.fake_hub import fake_hub
from tests.runs import timed_run
from tests.scripts.stand_in import StandInInstaller

AWKWARD = "<b>bold</b> $x$ **stars** <img src=x onerror=alert(1)> ñ🐉"
LOADING = 120_000


@pytest.fixture(scope="module")
def tiny_server(tiny):
    with served("--target", tiny.target, "--draft", tiny.draft) as running:
        yield running


def run_prompt(page, prompt=None):
    if prompt is not None:
        page.get_by_role("textbox").fill(prompt)
    page.get_by_test_id("run-live").click()


def finish(page):
    expect(page.locator(".view-race .badge")).to_have_text("Live", timeout=LOADING)


def guess(page, words):
    expect(page.locator("button[aria-busy]")).to_have_count(0)
    page.get_by_role("textbox").fill(words)
    page.get_by_role("textbox").press("Enter")


def open_file(page, content):
    file = {"name": "run.json", "mimeType": "application/json", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def test_without_torch_it_plays_recordings_and_says_how_to_go_live(visit):
    page = visit("live")
    expect(page.locator(".notice")).to_contain_text("pip install -r requirements.txt")
    expect(page.locator(".badge")).to_have_text("Recorded")
    page.get_by_role("link", name="12 guesses at a time").click()
    expect(page.get_by_test_id("finding-seconds")).to_contain_text("lost")
    expect(page.locator(".remark")).to_contain_text("Speculation lost because")
    page.get_by_role("link", name="Rolling dice").click()
    expect(page.get_by_test_id("finding-sameness")).to_contain_text("Same distribution")


def test_the_page_goes_live_when_the_installation_ends(visit, tmp_path):
    installer = StandInInstaller(tmp_path)
    with served(environment=installer.environment) as server:
        page = visit("live", at=server)
        expect(page.locator(".notice")).to_contain_text(re.compile(r"being installed.* GB"))
        expect(page.locator(".badge")).to_have_text("Recorded")
        installer.finish()
        expect(page.locator(".notice")).to_have_count(0)
        expect(page.get_by_test_id("run-live")).to_be_visible()


@on_both_hosts
def test_selecting_a_token_shows_what_each_model_wanted(visit):
    page = visit("live?recording=explain")
    correction = page.locator(".inspector .rows .correction").first
    correction.click()
    drafter, target = page.locator(".wishes ol").all()
    expect(target.locator("li span").first).to_have_text(correction.inner_text())
    expect(drafter.locator("li span").first).not_to_have_text(correction.inner_text())
    correction.press("ArrowLeft")
    expect(page.locator(".inspection")).not_to_contain_text("own choice")


@on_both_hosts
def test_one_click_takes_the_measured_values_to_the_simulator(visit):
    page = visit("live?step=clock&recording=story")
    measured = timing.measure(recorded_run("story"))
    speedup = recorded_run("story").speedup
    expect(page.locator(".finding.observed")).to_contain_text(f"{speedup:.2f}×")
    page.get_by_role("link", name="Open these in the simulator").click()
    for name, value in (
        ("Acceptance rate", measured.acceptance),
        ("Draft cost", measured.draft_cost),
        ("Verify cost", measured.verify_cost),
    ):
        expect(page.get_by_role("slider", name=name)).to_have_value(f"{round(value, 2):g}")


@on_both_hosts
def test_saved_runs_open_and_bad_files_lose_nothing(visit):
    page = visit("live?recording=code", reduced_motion="reduce")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save this run").click()
    assert RUN_FORMAT.loads(saving.value.path().read_bytes()) == recorded_run("code")

    document = json.loads(RUN_FORMAT.dumps(timed_run()))
    document["request"]["prompt"] = document["origin"]["hardware"] = AWKWARD
    document["spelling"]["token_bytes"]["0"] = AWKWARD
    open_file(page, json.dumps(document).encode("utf-16"))
    expect(page.locator(".badge")).to_have_text("From a file")
    expect(page.get_by_test_id("speculative-text")).to_have_text(AWKWARD + "bcdefghij")
    for content, cause in ((b"{", "not JSON"), (b"{}", "not a saved"), (b" " * 9_000_000, "8 MB")):
        open_file(page, content)
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.get_by_test_id("prompt")).to_have_text(AWKWARD)
    page.get_by_role("link", name="Where the time went").click()
    expect(page.locator(".prompt")).to_contain_text("<b>bold</b>")
    expect(page.locator(".provenance").first).to_contain_text(AWKWARD)


def test_bad_prompts_get_a_message_and_are_kept(visit, tiny_server):
    page = visit("live", at=tiny_server)
    for prompt, cause in (
        ("  ", "empty"),
        ("a" * 50_000, "50000 characters"),
        ("龍" * 400, "tokens"),
    ):
        run_prompt(page, prompt)
        expect(page.get_by_role("alert")).to_contain_text(cause, timeout=LOADING)
        expect(page.get_by_role("textbox")).to_have_value(prompt)
    run_prompt(page, AWKWARD)
    finish(page)
    expect(page.get_by_test_id("prompt")).to_have_text(AWKWARD)
    page.get_by_role("link", name="Español").click()
    expect(page.locator(".view-race .badge")).to_have_text("En vivo")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value(AWKWARD)
    expect(page.locator(".view-race .badge")).to_have_text("En vivo")
    expect(page.get_by_test_id("prompt")).to_have_text(AWKWARD)


def test_a_run_is_there_after_back_and_in_no_other_tab(visit, tiny_server):
    page = visit("live?recording=code", at=tiny_server)
    run_prompt(page, "Mine")
    finish(page)
    page.goto("./glossary")
    page.locator("h1").wait_for()
    page.go_back()
    expect(page.get_by_test_id("prompt")).to_have_text("Mine")
    second = page.context.new_page()
    second.goto("./live")
    expect(second.locator(".view-race .badge")).to_have_text("Recorded")


def test_a_guess_made_while_the_server_restarts_continues_the_game(visit):
    with served(command=WITHOUT_TORCH) as server:
        page = visit("live?step=drafter", at=server)
        guess(page, "zzz")
        expect(page.locator(".round")).to_have_count(1)
    guess(page, "zzz")
    with served(command=WITHOUT_TORCH, port=server.port):
        expect(page.locator(".round")).to_have_count(2, timeout=LOADING)


@on_both_hosts
def test_the_game_goes_on_after_a_reload(visit):
    page = visit("live?step=drafter")
    field = page.get_by_role("textbox")
    guess(page, "zzz")
    expect(page.locator(".round")).to_have_count(1, timeout=LOADING)
    so_far = page.locator(".so-far").inner_text()
    field.fill("half a gue")
    page.reload()
    assert page.locator(".so-far").inner_text(timeout=LOADING) == so_far  # and no empty game first
    expect(field).to_have_value("half a gue")
    field.press("Enter")
    expect(page.locator(".round")).to_have_count(2)
    expect(field).to_have_value("")


def test_a_game_that_the_browser_cannot_store_goes_on_and_says_so(visit):
    full = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
    page = visit("live?step=drafter", script=full)
    for turns in (1, 2):
        guess(page, "zzz")
        expect(page.locator(".round")).to_have_count(turns)
    expect(page.get_by_text("it will be lost if you reload")).to_be_visible()


def test_the_page_offers_what_the_check_found_best(visit, tiny, tmp_path):
    (tmp_path / "best-setup.json").write_text(
        FINDINGS_FORMAT.dumps(Findings(Setup(tiny, "lookup", 1.25, 50)))
    )
    environment = {"DRAFTLAB_DATA": str(tmp_path)}
    with served("--target", tiny.target, "--draft", tiny.draft, environment=environment) as server:
        page = visit("live", at=server)
        page.get_by_role("button", name="Lookup for target, 1.25×").click()
        finish(page)
        expect(page.locator(".view-race .provenance")).to_contain_text("Lookup drafts")


def test_a_sweep_on_this_machine_replaces_the_recorded_one(visit, tiny_server):
    page = visit("live?step=clock&sweep=1", at=tiny_server)
    page.get_by_role("button", name="Measure 8 windows").click()
    expect(page.locator(".provenance").last).to_contain_text("drafts for target", timeout=LOADING)
    sizes = "chart => chart.data.map(trace => trace.x.length)"
    assert page.locator(".js-plotly-plot").evaluate(sizes) == [8, 8]
    page.goto("./live?step=clock&sweep=1&recording=story")  # of which there is no sweep
    expect(page.get_by_text("has not been measured at other windows")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(0)


def test_a_download_is_announced_and_may_fail(visit, tiny, tmp_path):
    with fake_hub({"test/target": tiny.target, "test/draft": tiny.draft}) as hub:
        environment = {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": str(tmp_path)}
        with served(environment=environment) as default_pair:
            page = visit("live", at=default_pair)
            expect(page.get_by_test_id("run-live")).to_have_text("Download 1.0 GB and run")
            expect(page.locator(".badge")).to_have_text("Recorded")
            page.get_by_text("Settings").click()
            page.get_by_role("combobox", name="Big model").select_option("SmolLM2-1.7B")
            expect(page.get_by_test_id("run-live")).to_have_text("Download 3.7 GB and run")
            assert hub.requests == []

        with served("--target=test/target", "--draft=test/draft", environment=environment) as own:
            page = visit("live", at=own)
            run_prompt(page, "Keep me")
            expect(page.get_by_test_id("run-live")).to_contain_text("Download", timeout=LOADING)
            assert hub.weights_fetched() == []
            hub.broken = True
            run_prompt(page)
            expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
            hub.broken, hub.delay = False, 1
            run_prompt(page)
            expect(page.get_by_role("progressbar")).to_be_visible()
            finish(page)
            expect(page.get_by_test_id("prompt")).to_have_text("Keep me")


def test_the_game_falls_back_to_a_recording_when_the_models_will_not_load(visit, tmp_path):
    with served("--target", str(tmp_path), "--draft", str(tmp_path)) as broken:
        page = visit("live?step=drafter", at=broken)
        page.get_by_role("textbox").fill("zzz")
        page.get_by_role("textbox").press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("no config.json", timeout=LOADING)
        expect(page.locator(".badge")).to_have_text("Recorded")
        page.get_by_role("button", name="Check my guess").dblclick()
        expect(page.get_by_test_id("rate-you")).to_have_text("0%")
        page.get_by_role("textbox").press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("at least one word")
        expect(page.locator(".round")).to_have_count(1)
        page.get_by_role("link", name="The race").click()
        page.get_by_test_id("run-live").wait_for()
        expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.real_models
def test_the_real_pair_runs_stops_and_is_shared(visit):
    load(PairChoice())  # downloads it if need be
    with served() as real:
        page = visit("live", at=real)
        page.get_by_text("Settings").click()
        page.get_by_role("button", name="Code").click()
        page.get_by_role("combobox", name="Drafter").select_option("model")
        run_prompt(page)
        streaming = page.locator(".view-job").get_by_test_id("plain-text")
        expect(streaming).to_contain_text("def", timeout=LOADING)
        expect(page.locator(".view-job").get_by_test_id("speculative-text")).to_contain_text("def")
        finish(page)
        expect(page.get_by_test_id("finding-sameness")).to_contain_text("every token is the same")
        expect(page.get_by_test_id("plain-passes")).to_have_text("64")
        assert int(page.get_by_test_id("speculative-passes").inner_text()) < 20
        page.get_by_role("button", name="Play").click()
        expect(page.get_by_test_id("plain-passes")).not_to_have_text("64")
        expect(page.get_by_test_id("plain-passes")).to_have_text("64", timeout=LOADING)

        other = visit("live?step=drafter", at=real)
        recorded = guessed_tokens(recorded_run("guessing"))
        true = [token.text for token in recorded[opening_length(recorded) :][:3]]
        other.get_by_role("textbox").fill("".join(true[:2]) + " magic spells")
        other.get_by_role("button", name="Check my guess").click()
        words = [word.strip() for word in (*true[:2], "magic", "spells", true[2])]
        expect(other.locator(".token")).to_have_text(words)
        expect(other.get_by_test_id("rate-you")).to_have_text("67%")
        expect(other.get_by_text("one real pass")).to_be_visible()
        other.get_by_role("link", name="The race").click()
        page.get_by_role("slider", name="Length").fill("512")
        run_prompt(page, "Write a long, detailed essay about the history of the bicycle.")
        expect(streaming).to_contain_text(re.compile(r"\w"))
        run_prompt(other, "Hello")
        expect(other.get_by_role("alert")).to_contain_text("busy")
        page.get_by_role("button", name="Stop").click()
        expect(page.locator(".notice")).to_have_text("Stopped.")
        expect(page.get_by_test_id("plain-passes")).to_have_text("64")  # the finished run stays
        finish(page)

        page.get_by_role("combobox", name="Drafter").select_option("eagle")
        run_prompt(page)
        expect(streaming).to_contain_text(re.compile(r"\w"))
        expect(page.locator(".view-job").get_by_test_id("stage")).to_contain_text("EAGLE")
        page.close()
        run_prompt(other)  # which waits for the closed tab's run to give up
        expect(other.get_by_text("what is fastest on this machine")).to_be_visible(timeout=LOADING)
        finish(other)
        expect(other.get_by_text("in a short trial on this machine")).to_be_visible()


def test_a_phone_folds_the_token_rows_and_keeps_them_open_for_the_next_run(visit):
    page = visit("live", size=PHONE, reduced_motion="reduce")
    expect(page.get_by_test_id("finding-sameness")).to_be_visible()
    expect(page.locator(".inspector")).to_be_hidden()
    page.get_by_text("See every guess").click()
    page.get_by_role("link", name="Code", exact=True).click()
    expect(page.get_by_test_id("prompt")).to_contain_text("Python")
    expect(page.locator(".inspector")).to_be_visible()
    page.get_by_role("link", name="Joke").click()
    expect(page.get_by_test_id("prompt")).to_have_text("Tell me a joke.")


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_race_and_the_button_that_runs_a_prompt_share_a_projector(visit, language):
    page = visit(f"live?lang={language}", size=(1280, 720), reduced_motion="reduce")
    expect(page.get_by_test_id("finding-sameness")).to_be_visible()
    button = page.get_by_test_id("run-live").bounding_box()
    assert button["y"] + button["height"] <= page.locator(".steps").bounding_box()["y"]
