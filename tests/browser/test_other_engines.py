"""A short walk of the site in Firefox and in WebKit. scripts/test installs both where it can."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from benchmarks.browser_model import run_prompt
from lesson.texts import texts_for
from sim.records.run import RUN_FORMAT


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    service = webdriver.FirefoxService(program("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    path, screen = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen([*screen, "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            variables = os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(path, env=variables)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            xvfb.terminate()


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_bet_a_slider_and_a_marked_guess(engine, site):
    texts = texts_for("es")
    with engine() as driver:
        wait = WebDriverWait(driver, 60, 0.1, [WebDriverException])

        def find(selector, text=""):
            def shown(_):
                found = driver.find_elements(By.CSS_SELECTOR, selector)
                return next(
                    (each for each in found if each.is_displayed() and text in each.text), None
                )

            return wait.until(shown, f"{selector} {text}")

        def press(selector, text=""):
            wait.until(lambda _: find(selector, text).click() or True)

        driver.set_window_size(1280, 900)
        driver.get(f"{site.url}?step=bet&lang=es")
        press(".option", texts("home.bet.speed.slower"))
        find(".option[aria-pressed=true]")

        press(".site .path a[href*=simulator]")
        rate = find(".view-simulator .slider", texts("tokens.acceptance"))
        rate.find_element(By.TAG_NAME, "input").send_keys(Keys.HOME)
        find(".result.slower")
        assert (
            find(".view-simulator .token.rejected").value_of_css_property("border-top-style")
            == "dashed"
        )

        press(".site .path a[href*=predict]")
        press(".steps a[data-set$=costly]")
        press(".guess button")
        find(".verdict")  # which only Python can give
        find(".chart .main-svg")
        stored = json.loads(driver.execute_script("return localStorage['draftlab.progress']"))
        assert stored["answers"]["home.speed"]["given"] == "slower"
        assert "predict.costly" in stored["answers"]
        assert not driver.find_elements(By.CSS_SELECTOR, "[role=alert]")


_SAVED = """
const [button, done] = arguments, create = URL.createObjectURL;
URL.createObjectURL = (blob) => (blob.text().then(done), create(blob));
HTMLAnchorElement.prototype.click = () => {};
button.click();
"""


@pytest.fixture(scope="module")
def in_chromium(site, browser):
    with browser.new_page(locale="en", service_workers="block") as page:
        page.set_default_timeout(120_000)
        page.goto(f"{site.url}?step=own")
        return run_prompt(page, "Why do cats purr?")


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_the_model_gives_the_same_tokens_and_odds_as_in_chromium(engine, site, in_chromium):
    with engine() as driver:
        wait = WebDriverWait(driver, 180, 0.2, [WebDriverException])

        def find(selector):
            return wait.until(lambda _: driver.find_element(By.CSS_SELECTOR, selector), selector)

        driver.set_window_size(1280, 900)
        driver.get(f"{site.url}?step=own&lang=en")
        find("[data-testid=run-live][aria-disabled=false]").click()
        saved = driver.execute_async_script(_SAVED, find("[data-testid=save-own-run]"))
    run = RUN_FORMAT.loads(saved)
    assert run.speculative.tokens == run.plain.tokens == in_chromium.plain.tokens
    assert [each.target_favourites for each in run.speculative.rounds] == [
        each.target_favourites for each in in_chromium.speculative.rounds
    ]
