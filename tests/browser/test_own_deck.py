"""An instructor's deck, the systems cut and the presenter's window."""

from playwright.sync_api import expect

from benchmarks.hosts import file_host
from cli.main import run
from tests.browser.classroom import arrived, classroom, click, phone
from tests.browser.conftest import on_both_hosts
from tests.browser.site import python_is_ready
from tests.browser.test_teach import PROJECTORS, faults_on, hands, present
from tests.lesson.test_deck import SOURCE

LONG = "Everything about this option is long, "
FULLEST = f'''
[[slide]]
show = "choice"
name = "full"
title = "{(LONG * 2)[:45]}"
text = "{(LONG * 5)[:160]}"
question = "{(LONG * 5)[:160]}"
options = {[f"{n}{LONG * 3}"[:90] for n in range(6)]}
answer = "{f"0{LONG * 3}"[:90]}"
why = "{(LONG * 6)[:220]}"

[[slide]]
show = "text"
name = "fuller"
title = "{(LONG * 3)[:80]}"
text = "{f"- {LONG * 2}"[:69] + chr(92) + "n"}{(f"- {LONG * 2}"[:69] + chr(92) + "n") * 11}"
'''


def test_an_own_deck_with_a_phone_and_a_change_in_mid_class(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("DRAFTLAB_DECK", str(file := tmp_path / "deck.toml"))
    file.write_text(SOURCE + FULLEST, "utf-8")
    with classroom(tmp_path) as server:
        page, student = present(visit, server, reduced_motion="reduce"), phone(visit, server)
        expect(page.locator("h1")).to_have_text("CS 101 <b>&</b>")
        click(page, "today/show")
        click(page, "bonus/vote")
        student.get_by_role("button", name="All <of> them").click()
        expect(page.get_by_test_id("votes")).to_have_text("1")
        for beat in ("bonus/discuss", "bonus/revote", "bonus/reveal", "slider/vote"):
            click(page, beat)
        expect(student.locator(".value")).to_have_text("3 tokens")
        hands(page, 1, 0, 4)
        click(page, "slider/reveal")
        expect(page.locator(".own-slider")).to_contain_text("4 of 5 right")

        page.goto("./teach?step=full")
        arrived(page, "full/vote")
        hands(page, 1, 2)
        faults = faults_on(page)
        for beat in ("full/reveal", "fuller/show"):
            click(page, beat)
            faults |= faults_on(page)
        assert not faults, str(faults)

        file.write_text("[[slide]]\nshow = 'nothing'", "utf-8")
        click(page, "full/reveal", "PageUp")
        expect(page.get_by_role("alert")).to_contain_text("Line 2")


def test_the_systems_slides_fit(visit):
    language = "es"  # whose words are the longer
    page, faults = (
        visit(f"teach?cut=75&lang={language}", size=PROJECTORS[0], reduced_motion="reduce"),
        {},
    )
    for at in (
        "formula/show",
        "loop/6",
        "proof/3",
        "tree/show",
        "variations/show",
        "roofline/show",
    ):
        page.goto("./teach?cut=75&lang={}&step={}&beat={}".format(language, *at.split("/")))
        arrived(page, at)
        page.locator(".st-key-slide [class*=view-] > *").first.wait_for()
        faults |= faults_on(page, small_type=True)
    assert not faults, str(faults)


@on_both_hosts
def test_the_presenters_window_follows_and_drives_the_projector(visit):
    page = visit("teach?cut=75&step=sliders")
    arrived(page, "sliders/show")
    with page.expect_popup() as opened:
        page.keyboard.press("n")
    notes = opened.value
    expect(notes.locator(".now")).to_contain_text("How would you make it lose?", timeout=90_000)
    expect(notes.locator(".side")).to_contain_text("Break-even")
    coming = notes.frame_locator("iframe")
    expect(coming.locator(".question")).to_contain_text("The speedup dies", timeout=90_000)
    notes.keyboard.press("PageDown")
    arrived(page, "breakeven/vote")
    expect(notes.locator(".answer")).to_contain_text("52% to 62%")
    expect(page.locator("body")).not_to_contain_text("57%")
    expect(coming.locator("h1")).to_have_text("Convince your neighbour")
    page.reload()
    arrived(page, "breakeven/vote")
    click(page, "breakeven/discuss")
    expect(notes.locator(".now")).to_contain_text("the discussion")
    expect(notes.get_by_role("timer")).not_to_have_text("0:00")
    page.close()
    expect(notes.get_by_role("button", name="Open the slides")).to_be_visible()


def test_an_own_deck_on_a_site(visit, tmp_path):
    (file := tmp_path / "deck.toml").write_text(SOURCE, "utf-8")
    assert run(["export", str(tmp_path / "www"), "--deck", str(file)]) == 0
    with file_host(tmp_path / "www") as host:
        page = visit("teach", at=host, reduced_motion="reduce")
        expect(page.locator("h1")).to_have_text("CS 101 <b>&</b>")
        page.goto("./teach?step=slider")
        python_is_ready(page)
        arrived(page, "slider/vote")
        hands(page, 1, 0, 4)
        click(page, "slider/reveal")
        expect(page.locator(".own-slider")).to_contain_text("4 of 5 right")
