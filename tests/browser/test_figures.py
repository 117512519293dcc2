"""The pictures of one draw, the drafters, the mask and the finish show what Python worked out."""

import json
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from lesson.progress import review, skills
from lesson.progress.record import PROGRESS_FORMAT, Progress
from lesson.questions.quiz import quiz_round
from lesson.texts import texts_for
from sim.sampling_lab import one_draw
from tests.browser.conftest import PHONE
from tests.browser.test_course import inspect

STILL = {"reduced_motion": "reduce"}
ANOTHER_THEME = """const sheet = new CSSStyleSheet();
    sheet.replaceSync(":root { --paper: #111; --ink: #eee; --green: #7fd; color-scheme: dark }");
    document.adoptedStyleSheets = [sheet];"""


def place_on(coin, bar):
    """From 0 at the bar's left end to 1 at its right."""
    coin, bar = coin.bounding_box(), bar.bounding_box()
    return (coin["x"] + coin["width"] / 2 - bar["x"]) / bar["width"]


def having_finished(right):
    """A script that stores part one with so many of the quiz right, and one more of the rest."""
    progress = Progress().answered("lab.1", "off", False)
    places = ("home.speed", "home.quality", "simulator.survivors", "why.time", "live.bet")
    for index, place in enumerate((*places, "predict.costly", "predict.duel")):
        progress = progress.answered(place, "given", index <= right)
    for index, name in enumerate(quiz_round(1)):
        progress = progress.answered(skills.round_place(1, name), "given", index < right)
        progress = review.reviewed(progress, name, index < right, int(time.time()))
    stored = json.dumps(PROGRESS_FORMAT.dumps(progress))
    return f"if (location.host) localStorage['draftlab.progress'] = {stored};"


def test_the_coins_fall_where_the_rule_threw_them(visit):
    drawn = one_draw(np.array([0.45, 0.5, 0.05]), np.array([0.1, 0.1, 0.8]), seed=4)
    page = visit("sampling?step=draw&p=45-50-5&q=10-10-80&seed=4", size=PHONE, **STILL)
    step, words = page.get_by_role("button", name="Step"), page.locator(".word-odds")
    step.click(click_count=2)
    guessed = words.nth(drawn.proposed)
    coin, bar = guessed.locator(".coin"), guessed.locator(".q .fill")
    assert place_on(coin, bar) == pytest.approx(drawn.coin, abs=0.01)
    safe, wanted = (guessed.locator(part).bounding_box() for part in (".safe", ".p .fill"))
    assert safe["width"] == pytest.approx(wanted["width"], abs=1)
    expect(page.get_by_role("img", name="fox: rejected")).to_be_visible()
    step.press("Enter")
    expect(page.locator(".residual")).to_have_count(2)
    residual = words.nth(drawn.token).locator(".residual")
    assert 0 <= drawn.landing <= 1
    assert place_on(residual.locator(".coin"), residual) == pytest.approx(drawn.landing, abs=0.02)
    expect(page.locator(".view-one-draw .caption")).to_contain_text("the residual")
    assert page.evaluate("document.querySelector('.coin').getAnimations()") == []
    inspect(page)


def test_a_guess_that_the_big_model_likes_more_cannot_miss(visit):
    page = visit("sampling?step=draw&p=100-0-0&q=100-0-0")
    step = page.get_by_role("button", name="Step")
    step.click(click_count=2)
    expect(page.get_by_role("img", name="cat: accepted")).to_be_visible()
    expect(page.locator(".unsafe, .residual")).to_have_count(0)
    expect(step).to_be_disabled()


def test_the_mask_ends_on_five_passes_against_one(visit):
    page = visit("why?step=mask&lang=es", size=(1024, 768), **STILL)
    for _ in range(5):
        page.get_by_role("button", name="Hacer una pasada").press("Enter")
    writing, checking = page.locator(".mask").all()
    expect(writing.locator(".mask-pass")).to_have_text(["V1", "V2", "V3", "V4", "V5"])
    expect(checking.locator(".mask-pass")).to_have_text(["V1"])
    assert writing.locator(".yields").all_inner_texts() == (
        checking.locator(".yields").all_inner_texts()
    )
    expect(page.locator(".mask-ribbon > span")).to_have_text(["5 pasadas lentas", "1 pasada lenta"])
    expect(page.locator(".mask-ribbons")).to_be_in_viewport(ratio=1)
    inspect(page)


def test_heads_sit_on_the_big_model_and_the_small_model_stands_apart(visit):
    page = visit("drafters?step=tree&drafter=medusa", **STILL)
    expect(page.locator(".portrait .neck")).to_have_count(3)
    first_guess = page.locator(".node:has(.cells) .token").first.inner_text()
    expect(page.locator(".portrait .guesses span").first).to_have_text(first_guess)
    page.get_by_role("link", name="Small model").click()
    expect(page.locator(".portrait .small-model")).to_be_visible()
    expect(page.locator(".portrait .neck")).to_have_count(0)


@pytest.mark.parametrize(("right", "how_many"), [(1, "few"), (3, "some"), (5, "most")])
def test_the_finish_is_honest_about_any_score(visit, right, how_many):
    page = visit("quiz?step=card", size=PHONE, script=having_finished(right), **STILL)
    headline = texts_for("en")(f"quiz.card.{how_many}.headline")
    expect(page.locator(".finish-words h2")).to_have_text(headline)
    tally = [str(count) for count in (13, 2 * right + 1)]
    expect(page.locator(".finish-tally strong")).to_have_text(tally)
    coming_back = f"try at the {5 - right} quiz questions" if right < 5 else "from time to time"
    expect(page.locator(".finish-review")).to_contain_text(coming_back)
    inspect(page)


def test_the_saved_card_is_the_same_in_any_theme(visit):
    images = []
    for theme, scheme in ("", "light"), (ANOTHER_THEME, "dark"):
        page = visit("quiz?step=card", script=having_finished(3) + theme, color_scheme=scheme)
        page.locator("canvas").wait_for()
        page.evaluate("document.fonts.ready")
        with page.expect_download() as saving:
            page.get_by_role("button", name="Download the card").click()
        images.append(saving.value.path().read_bytes())
    assert images[0] == images[1]


def test_the_cache_is_the_product_of_its_factors(visit):
    page = visit("serving?step=cache")
    expect(page.locator(".working")).to_contain_text("× 2 bytes = 131 kB")  # Llama 3 8B's 128 KiB
    page.get_by_role("slider", name="Tokens of context").press("End")
    expect(page.locator(".working")).to_contain_text("131072 tokens × 1 user = 17.18 GB")


def test_guesses_move_a_point_up_the_roofline_until_its_corner(visit):
    page = visit("serving?step=intensity")
    expect(page.locator(".verdict")).to_contain_text("from 1 to 5. That is still on the slope")
    page.get_by_role("slider", name="Users at once").fill("8")
    expect(page.locator(".verdict")).to_contain_text("from 64 to 320. That is past the corner")
    plain, drafted, prefill = (
        float(page.locator(f"circle.{name}").get_attribute("cy"))
        for name in ("plain", "drafted", "prefill")
    )
    assert plain > drafted == pytest.approx(prefill)
