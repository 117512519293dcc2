"""Light and dark, and charts whose labels cover nothing."""

import pytest
from playwright.sync_api import expect

from tests.browser.classroom import arrived, classroom, click
from tests.browser.conftest import PHONE, on_both_hosts
from tests.browser.test_course import inspect
from tests.browser.test_teach import hands, present

PAPER = {"light": "rgb(255, 253, 249)", "dark": "rgb(20, 24, 31)"}
COVERED = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const others = all(".annotation, .bartext, .legendtext, .scatterlayer :is(.js-line, .point)");
  return all(".annotation:has(tspan)").filter((label) => others.some((other) => other !== label
    && meet(label.getBoundingClientRect(), other.getBoundingClientRect()))
  ).map((label) => label.textContent);
}"""


def shows(page, theme):
    expect(page.locator("[data-testid=stApp], body").last).to_have_css(
        "background-color", PAPER[theme]
    )


@on_both_hosts
def test_dark_follows_the_system_and_prints_light(visit):
    page = visit("predict?step=duel", color_scheme="dark")
    shows(page, "dark")
    page.locator(".option").first.click()
    expect(page.locator(".js-plotly-plot")).not_to_have_css("filter", "none")
    inspect(page)
    page.emulate_media(media="print")
    shows(page, "light")
    expect(page.locator(".js-plotly-plot")).to_have_css("filter", "none")
    page.emulate_media(media="screen", color_scheme="light")
    shows(page, "light")


@on_both_hosts
def test_the_switch_outlasts_links_back_and_a_reload(visit):
    page = visit("why?step=mask")
    page.locator(".view-shell").wait_for(state="attached")  # until then, links load a new page
    page.locator("a.next").click()
    page.get_by_role("link", name="Dark theme").click()
    shows(page, "dark")
    page.go_back()
    page.wait_for_url("**step=mask&theme=dark")
    page.locator(".path a").last.click()
    page.wait_for_url("**/quiz?*")
    page.reload()
    expect(page.get_by_role("link", name="Light theme")).to_be_visible()
    shows(page, "dark")


@pytest.mark.parametrize("path", ["glossary", "join"])
def test_a_bad_theme_is_named_and_the_switch_overrides_the_system(visit, path):
    page = visit(f"{path}?theme=sepia", color_scheme="dark")
    expect(page.get_by_text("does not fit (theme")).to_be_visible()
    shows(page, "dark")
    page.get_by_role("link", name="Light theme").click()
    page.get_by_role("link", name="Español").click()
    expect(page.get_by_role("link", name="Tema oscuro")).to_be_visible()
    expect(page.get_by_text("theme")).to_have_count(0)
    shows(page, "light")


@on_both_hosts
def test_the_fullest_header_fits_in_spanish(visit):
    page = visit("why?lang=es")
    page.locator(".site details").evaluate(
        """menu => menu.insertAdjacentHTML(
            "beforebegin", '<a class="due" href="#" data-count="12">12 por repasar</a>')"""
    )
    for width, height in (360, 83), (761, 45), (861, 45), (1024, 45), (1251, 45), (1280, 45):
        page.set_viewport_size({"width": width, "height": 720})
        size = page.locator(".site").evaluate(
            "e => [e.scrollWidth - e.clientWidth, e.offsetHeight]"
        )
        assert size == [0, height], width


@on_both_hosts
def test_on_a_phone_no_label_covers_a_curve_or_the_legend(visit):
    page = visit("serving?lang=es", size=PHONE)
    page.locator(".guess button").click()
    expect(page.locator(".annotation:has(tspan)")).to_have_count(2)
    assert page.evaluate(COVERED) == []


def test_a_dark_class_keeps_its_theme_and_no_label_covers_a_count(visit, tmp_path):
    with classroom(tmp_path) as room:
        page = present(visit, room, "step=breakeven&lang=es", size=(1024, 768))
        page.get_by_role("link", name="Tema oscuro").click()
        hands(page, 1, 0, 2, 3, 8, 12, 14, 4)
        click(page, "breakeven/discuss")
        click(page, "breakeven/revote")
        hands(page, 0, 0, 0, 1, 3, 14, 22, 4)
        click(page, "breakeven/reveal")
        page.reload()
        arrived(page, "breakeven/reveal")
        expect(page.locator(".bartext")).to_have_count(12)
        shows(page, "dark")
        assert page.evaluate(COVERED) == []


def test_the_page_is_dark_before_streamlits_scripts_have_run(visit):
    page = visit("glossary", color_scheme="dark")
    page.route("**/static/js/**", lambda route: route.abort())
    page.goto("./why")
    assert page.locator("html").get_attribute("data-theme") == "dark"
