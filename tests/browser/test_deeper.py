"""/drafters and /serving."""

import sys

from playwright.sync_api import expect

from benchmarks.stage import served
from lesson import recordings
from lesson.serving.server_log import EXAMPLE
from sim.drafters.kinds import DRAFTERS
from tests.browser.conftest import PHONE, a_language_on_each_host, on_both_hosts
from tests.browser.test_course import inspect
from tests.lesson.test_server_log import OLDEST_LLAMA


@a_language_on_each_host
def test_both_pages_on_a_small_phone(visit, language):
    page = visit("drafters?step=bet", size=PHONE, locale=language, reduced_motion="reduce")
    page.locator(".option").first.click()
    page.locator(".verdict").wait_for()
    inspect(page)
    screens = {f"drafters?step=tree&drafter={name}": ".tree .node" for name in ("eagle", "model")}
    screens |= {
        "drafters?step=compare": ".contest",
        "drafters?step=ranking": ".published",
        "drafters?step=fade": ".scatterlayer .trace",
    }
    screens |= {
        "serving?step=roofline": ".bound",
        "serving?step=log": "textarea",
        "serving?step=flags&model=8B&gpu=H100&drafter=heads": "pre",
        "serving?step=measure": "pre",
    }
    for path, ready in screens.items():
        page.goto(f"./{path}")
        page.locator(ready).first.wait_for()
        inspect(page)


def test_the_results_wait_for_a_bet_and_come_from_the_recordings(visit):
    page, runs = visit("drafters?step=compare&prompt=code"), recordings.recorded_drafters("code")
    expect(page.locator(".contest")).to_have_count(0)
    page.get_by_role("button", name="Lookup: copy").click()
    expect(page.locator(".contest .meter.green")).to_have_text(
        [f"{r.speedup:.2f}×" for r in runs.values()]
    )
    expect(page.locator(".badge")).to_have_text("Recorded")
    page.get_by_role("link", name="Medusa").click()
    expect(page.locator(".aside").first).to_contain_text("A miniature")


def test_the_lit_path_is_what_was_written_and_the_mask_shows_ancestors_only(visit):
    page = visit("drafters?step=tree&drafter=eagle&prompt=code")
    run = recordings.recorded_drafters("code")["eagle"]
    number, round_ = next((n, r) for n, r in enumerate(run.speculative.rounds, 1) if r.path[1:])
    page.get_by_role("slider").fill(str(number))
    expect(page.locator(".branch.lit")).to_have_count(len(round_.tokens))
    reads = page.locator(".node:has(.cells)").evaluate_all(
        """rows => rows.map(row => [+row.firstChild.style.getPropertyValue("--depth"),
                                    row.querySelectorAll(".reads").length - 1])"""
    )
    assert len(reads) == len(round_.drafted)
    assert all(depth == count for depth, count in reads)
    page.get_by_role("button", name="Back").click()
    expect(page.locator(".token.pending")).to_have_count(len(round_.drafted))


def test_every_drafter_runs_live(visit, tiny, tiny_heads):
    with served("--target", tiny.target, "--draft", tiny.draft) as server:
        page = visit("live", at=server)
        page.get_by_text("Settings").click()
        expect(page.get_by_role("combobox", name="Drafter")).to_have_value("auto")
        page.get_by_role("combobox", name="Drafter").select_option("eagle")
        page.get_by_test_id("run-live").click()
        expect(page.locator(".view-race .badge")).to_have_text("Live", timeout=120_000)
        expect(page.locator(".view-race .provenance")).to_contain_text("Miniature")
        page.get_by_role("combobox", name="Drafter").select_option("lookup")
        page.get_by_test_id("run-live").click()
        expect(page.locator(".view-race .provenance")).to_contain_text("Lookup drafts")
        expect(page.get_by_test_id("finding-sameness")).to_contain_text("Identical")
        page.goto("./drafters?step=compare")
        page.locator(".option").first.click()
        page.get_by_role("button", name="Run them all").click()
        expect(page.locator(".provenance .badge")).to_have_text("Live")
        expect(page.locator(".contest .meter.green")).to_have_count(len(DRAFTERS))


@on_both_hosts
def test_the_guess_is_graded_by_measurements_and_the_switch_saves_a_full_server(visit):
    page = visit("serving?step=guess")
    page.get_by_role("slider").fill("4")
    page.get_by_role("button", name="Lock").click()
    expect(page.locator(".verdict.good")).to_contain_text("between 16 and 24 users")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_test_id("speedup")).to_have_text("2.20×")  # 2.533 / (3 × 0.05 + 1)
    page.get_by_role("slider", name="Users").press("End")
    expect(page.get_by_test_id("speedup")).to_have_text("0.61×")  # 2.533 / (3 × 0.05 + 4)
    page.get_by_role("switch").check()
    expect(page.get_by_test_id("speedup")).to_have_text("1.00×")
    page.get_by_role("combobox", name="Context").select_option("8192")
    expect(page.locator(".outcome")).to_contain_text("no speedup to show")  # 1,100 GB of caches
    page.get_by_role("slider", name="Users").fill("7")
    expect(page.get_by_test_id("speedup")).to_have_text("2.20×")
    page.reload()
    expect(page.get_by_role("switch")).to_be_checked()


@on_both_hosts
def test_a_log_is_pasted_or_opened_and_leads_to_the_simulator(visit):
    page = visit("serving?step=log")
    field = page.get_by_role("textbox", name="Paste")
    field.fill("<b>INFO</b> started")
    expect(page.get_by_role("alert")).to_contain_text("no speculation figures")
    expect(field).to_have_value("<b>INFO</b> started")
    field.fill(OLDEST_LLAMA)
    expect(page.locator(".notice")).to_contain_text("does not tell the draft window")
    page.get_by_role("textbox", name="Draft window").fill("3")
    expect(page.get_by_test_id("acceptance")).to_contain_text("69%")
    log = {
        "name": "vllm.log",
        "mimeType": "text/plain",
        "buffer": f"{EXAMPLE}\r\n".encode("utf-16"),
    }
    page.locator("input[type=file]").set_input_files(log)
    expect(page.get_by_test_id("acceptance")).to_contain_text("80%")
    expect(page.get_by_test_id("at_most")).to_contain_text("3.69×")
    page.get_by_role("textbox", name="Draft cost").fill("0,1")
    expect(page.get_by_test_id("at_most")).to_contain_text("2.46×")  # 3.689 / (1 + 5 × 0.1)
    page.get_by_role("link", name="Try it in the simulator").click()
    expect(page.get_by_role("slider", name="Acceptance rate")).to_have_value("0.8")
    expect(page.get_by_role("slider", name="Draft window")).to_have_value("5")


def test_the_longest_recorded_chain_can_be_read(visit):
    rounds = recordings.recorded_drafters("code")["model"].speculative.rounds
    number = max(range(len(rounds)), key=lambda index: len(rounds[index].drafted)) + 1
    page = visit("drafters?step=tree&drafter=model&prompt=code", size=PHONE)
    page.get_by_role("slider").fill(str(number))
    read_on_a_phone_and_a_projector(page, len(rounds[number - 1].drafted))


def test_a_chain_of_twelve_as_a_live_run_may_have_can_be_read(visit):
    swap = "from lesson import recordings as r; r.drafter_name = lambda *_: r.sweep_name(12)"
    program = f"{swap}; from cli.launch import main; main()"
    with served(command=(sys.executable, "-c", program, "--no-browser", "--port")) as server:
        page = visit("drafters?step=tree&drafter=model", size=PHONE, at=server)
        page.get_by_role("slider").fill("2")
        read_on_a_phone_and_a_projector(page, 12)


def read_on_a_phone_and_a_projector(page, guesses):
    expect(page.locator(".node:has(.cells)")).to_have_count(guesses)
    cut_short = (
        "all => all.filter(each => each.scrollWidth > each.clientWidth).map(e => e.innerText)"
    )
    assert page.locator(".branch .token").evaluate_all(cut_short) == []
    for width, height in (1280, 720), (1024, 768):
        page.set_viewport_size({"width": width, "height": height})
        page.locator("h1").scroll_into_view_if_needed()
        expect(page.locator(".tree")).to_be_in_viewport(ratio=1)
        assert page.locator(".branch .token").evaluate_all(cut_short) == []
        size = "token => parseFloat(getComputedStyle(token).fontSize)"
        assert page.locator(".branch .token").last.evaluate(size) >= 24
