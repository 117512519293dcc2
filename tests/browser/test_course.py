"""The whole lesson, as a learner goes through it."""

import re

from PIL import Image
from playwright.sync_api import expect

from cli.launch import ROOT
from lesson.questions.lab import generated_scenario
from lesson.questions.quiz import QUESTIONS, SURVIVORS, quiz_round
from lesson.story import story
from lesson.texts import texts_for
from pages import SCREENS
from tests.browser.conftest import PHONE, a_language_on_each_host, on_both_hosts

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS = """async () => (await axe.run(".dl, .chart")).violations
    .filter(violation => ["serious", "critical"].includes(violation.impact))
    .map(violation => [violation.id, violation.nodes.map(node => node.html.slice(0, 150))])"""
SIDEWAYS = """document.documentElement.scrollWidth > document.documentElement.clientWidth"""
RECORD_PAINTED_TEXT = """const pen = CanvasRenderingContext2D.prototype, paint = pen.fillText;
    window.painted = [];
    pen.fillText = function (...all) { painted.push(all[0]); paint.apply(this, all); };"""


def inspect(page):
    """No error, no sideways scrolling and no serious accessibility violation."""
    page.wait_for_load_state("networkidle")
    expect(page.locator(".lesson")).to_have_attribute("data-state", "drawn")
    expect(page.get_by_role("alert")).to_have_count(0)
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE.read_text("utf-8"))  # the site's policy refuses a script tag
    assert page.evaluate(SERIOUS) == [], page.url
    assert not page.evaluate(SIDEWAYS), page.url


class Learner:
    """Uses the keyboard alone: Tab to reach a control, then keys to work it."""

    def __init__(self, page, texts):
        self.page, self.texts = page, texts

    def use(self, control, *keys):
        control.wait_for()
        for _ in range(80):
            if control.evaluate("element => element === document.activeElement"):
                break
            self.page.keyboard.press("Tab")
        expect(control).to_be_focused()
        for key in keys or ["Enter"]:
            self.page.keyboard.press(key)

    def press(self, key, times=1, **values):
        button = self.page.get_by_role("button", name=self.texts(key, **values), exact=True)
        self.use(button, *["Enter"] * times)

    def lock(self, *keys):
        self.use(self.page.get_by_role("slider"), *keys)
        self.press("ask.lock")
        self.page.locator(".scatterlayer .trace, .trip-bars strong").first.wait_for()

    def answer(self, name, option="right"):
        self.press(f"questions.{name}.{option}.option", **QUESTIONS[name].values)

    def go_on(self, title_key):
        self.page.locator("a.next").wait_for()
        inspect(self.page)
        old = self.page.locator("a.next").element_handle()
        self.use(self.page.locator("a.next"))
        old.wait_for_element_state("hidden")
        expect(self.page.locator("h1")).to_have_text(self.texts(f"{title_key}.title"))


@a_language_on_each_host
def test_the_main_path_by_keyboard_on_a_small_phone(visit, language):
    page, texts = visit(size=PHONE, locale=language, reduced_motion="reduce"), texts_for(language)
    learner = Learner(page, texts)
    expect(page.get_by_test_id("plain-passes")).to_have_text("8")
    learner.go_on("home.bet")
    learner.press("home.bet.speed.slower")
    learner.press("home.bet.quality.worse")
    learner.go_on("home.guess")
    learner.use(page.locator(".word-picks button").nth(1))
    expect(page.locator(".card.accepted").first).to_have_text(story(texts, "dragon").words[1])
    learner.press("home.guess.next")
    expect(page.locator(".word-picks button").first).to_be_focused()
    learner.go_on("home.easy")
    learner.use(page.locator(".word[aria-pressed=true]"), "ArrowLeft")
    learner.go_on("home.race")
    expect(page.locator(".caption")).to_contain_text(texts("home.race.quality_worse"))
    learner.go_on("home.check")
    expect(page.locator(".questions .card.accepted")).to_have_count(2)
    learner.go_on("home.trip")
    learner.press("why.trip.add", 2)
    expect(page.locator(".trip-bars")).to_contain_text(texts("why.trip.together", count=3))
    learner.go_on("home.catch")
    learner.use(page.get_by_role("slider"), "End")
    expect(page.locator(".verdict")).to_have_text(texts("home.catch.lost"))
    learner.go_on("home.real")
    expect(page.get_by_test_id("finding-sameness")).to_contain_text(texts("run.identical"))
    learner.go_on("home.own")
    learner.go_on("home.end")

    learner.go_on("simulator.guess")
    for index in range(2):
        learner.use(page.locator(".survivors button").nth(index))
    learner.press("ask.lock")
    expect(page.locator(".verdict.good")).to_be_visible()
    learner.go_on("simulator.sliders")
    learner.use(page.get_by_role("slider").first, "End")
    learner.go_on("why.time")
    learner.lock("End")
    learner.go_on("predict.duel")
    learner.use(page.locator(".option").last)
    learner.go_on("predict.costly")
    learner.lock("PageDown")
    learner.go_on("live.bet")
    learner.press("live.bet.code")
    expect(page.locator(".verdict.good")).to_be_visible()
    learner.go_on("live.race")

    learner.go_on("quiz.round")
    for position, name in enumerate(quiz_round(1), start=1):
        if name == SURVIVORS:
            learner.press("ask.lock")
        else:
            learner.answer(name)
        learner.go_on("quiz.round" if position < 5 else "quiz.lab")
    best = generated_scenario(1).best
    learner.use(page.locator(".option").nth("ABC".index(best[0])))
    learner.lock("Home", *["ArrowRight"] * (int(best[1:]) - 1))
    expect(page.locator(".verdict.good")).to_be_visible()
    learner.go_on("quiz.card")

    card = page.locator("canvas").get_attribute("aria-label")
    assert re.findall(r"(\d+) \w+ (\d+)", card) == [
        ("2", "4"),
        *[("1", "2")] * 2,
        ("2", "2"),
        ("1", "2"),
        ("1", "1"),
        ("8", "13"),  # the total
        ("6", "6"),  # and the chapters of the one part that was begun
    ]
    expect(page.locator(".path a.done")).to_have_count(6)
    page.add_init_script(RECORD_PAINTED_TEXT)
    page.reload()
    page.locator("canvas").wait_for()
    today = page.evaluate(
        "code => new Date().toLocaleDateString(code, {dateStyle: 'long'})", language
    )
    assert next(text for text in page.evaluate("painted") if "·" in text).endswith(today)
    with page.expect_download() as saving:
        learner.press("quiz.card.download")
    assert len(Image.open(saving.value.path()).getcolors(100_000)) > 50
    inspect(page)


@a_language_on_each_host
def test_part_two_and_the_extras_on_a_small_phone(visit, language):
    page = visit(size=PHONE, locale=language, reduced_motion="reduce")
    paths = [f"sampling?step={step}" for step in SCREENS["sampling"]]
    paths += [f"serving?step={step}" for step in ("sum", "intensity", "cache")]
    paths += ["simulator?step=round", "why?step=easy", "live?step=clock", "live?step=drafter"]
    paths += ["theory?step=practice", "drafters?step=designs", "drafters?step=branches"]
    for path in (*paths, "explainer", "glossary", "review", "progress"):
        page.goto(f"./{path}")
        page.locator(".lede").wait_for()
        inspect(page)


@on_both_hosts
def test_sampling_follows_the_dragged_distributions_and_a_broken_rule_shows(visit):
    page = visit("sampling")
    expect(page.locator(".side-by-side").last).to_contain_text("It adds up to 70%")
    page.get_by_role("group", name="The small model's odds").get_by_role("slider", name="fox").fill(
        "100"
    )
    expect(page.locator(".side-by-side").last).to_contain_text("It adds up to 10%")
    page.get_by_role("link", name="One draw", exact=True).click()
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".view-one-draw .caption")).to_contain_text(
        "only 10%, against the small model's 100%"
    )
    page.get_by_role("link", name="Many draws", exact=True).click()
    expect(page.locator(".verdict")).to_contain_text("No bias")
    page.get_by_role("button", name="Skip the residual").click()
    expect(page.locator(".verdict")).to_contain_text("Biased")
    expect(page.locator("pre")).to_contain_text("if coin() * q[i][token] < wanted[token]:")


@on_both_hosts
def test_a_wrong_answer_links_to_the_setting_that_refutes_it(visit):
    page = visit("simulator?step=prove")
    page.get_by_role("button", name="Nothing: the pass is lost").click()
    page.get_by_role("link", name="See for yourself").click()
    expect(page.locator(".round .correction")).to_have_count(35)
    page.go_back()
    expect(page.locator(".verdict.bad")).to_be_visible()


@on_both_hosts
def test_a_term_opens_in_place_and_leads_to_the_glossary_and_back(visit):
    page = visit("why?step=mask&lang=es")
    page.get_by_role("link", name="máscara causal").click()
    expect(page.get_by_role("dialog")).to_contain_text("cada posición solo lee")
    inspect(page)
    page.get_by_role("link", name="Abrir el glosario").click()
    expect(page.locator(".glossary .asked")).to_be_in_viewport()
    page.locator(".glossary .asked a").click()
    expect(page.locator("h1")).to_have_text("Nadie tiene que esperar")


@on_both_hosts
def test_back_does_not_undo_the_choice_of_language(visit):
    page = visit("why?step=mask")
    page.locator(".view-shell").wait_for(state="attached")  # until then, links load a new page
    page.locator("a.next").click()
    expect(page.locator("h1")).not_to_have_text("Nobody has to wait")
    page.get_by_role("link", name="Español").click()
    expect(page.get_by_role("link", name="English")).to_be_visible()
    page.go_back()
    expect(page.locator("h1")).to_have_text("Nadie tiene que esperar")
    page.reload()
    expect(page.locator("h1")).to_have_text("Nadie tiene que esperar")
    page.goto("./why?step=mask&lang=en")  # but a link that names one is obeyed
    expect(page.locator("h1")).to_have_text("Nobody has to wait")
