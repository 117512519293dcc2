"""?figure=1 in another site's page, and the share control."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.test_course import inspect

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, {get() { throw new DOMException("Blocked"); }});"""
NO_CLIPBOARD = "delete Navigator.prototype.clipboard; document.execCommand = () => false;"
SELECTED = "field => field.value.slice(field.selectionStart, field.selectionEnd)"


@pytest.fixture
def course_page(tmp_path):
    """Puts HTML in a page at a second origin, and returns that page's address."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()

        def publish(markup):
            (tmp_path / "index.html").write_text(f"<meta charset=utf-8>{markup}", "utf-8")
            return f"http://127.0.0.1:{site.server_port}/"

        yield publish
        site.shutdown()


@pytest.mark.parametrize("script", [None, NO_STORAGE], ids=["storage", "no storage"])
def test_the_shared_code_is_a_working_figure_on_another_site(visit, course_page, script):
    page = visit("predict?step=costly&theme=dark", locale="es", script=script)
    page.get_by_role("button", name="Compartir").click()
    page.get_by_role("button", name="Insertar en una página").click()
    page.goto(course_page(page.locator("dialog textarea").evaluate(SELECTED)))
    figure = page.frame_locator("iframe")
    figure.locator(".guess button").click()
    expect(figure.locator(".verdict")).to_be_visible()
    expect(figure.locator(".js-plotly-plot")).to_be_in_viewport(ratio=1)
    expect(figure.locator(".site, .steps, .next").filter(visible=True)).to_have_count(0)
    expect(figure.locator(".lede")).to_contain_text("0,30", use_inner_text=True)  # the givens
    expect(figure.locator(".lede")).to_be_in_viewport()
    assert figure.get_by_test_id("stMain").evaluate("e => e.scrollHeight") == 520
    with page.expect_popup() as opened:
        figure.get_by_role("link", name="Abrir la lección completa").click()
    expect(opened.value.locator(".site")).to_be_visible()
    assert opened.value.url.endswith("/predict?step=costly&theme=dark&lang=es")


def test_a_figure_stays_one_and_other_pages_open_beside_it(visit):
    page = visit("drafters?step=tree&figure=1", size=(760, 520))
    page.locator("a.pill:not([aria-current])").first.click()
    page.wait_for_url("**drafter=*")
    page.reload()
    expect(page.locator("a.pill[aria-current]").first).to_be_visible()
    expect(page.locator(".site")).to_have_count(0)
    inspect(page)
    page.goto("./glossary?figure=1")
    page.wait_for_load_state("networkidle")
    with page.expect_popup() as opened:
        page.locator(".glossary a").first.click()
    expect(opened.value.locator(".site")).to_be_visible()


def test_sharing_copies_the_settings_as_they_are_now(visit):
    page = visit("simulator?step=sliders", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("slider", name="Draft window").fill("7")
    page.wait_for_url("**window=7*")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("only on this computer")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("dialog")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    inspect(page)


def test_without_a_clipboard_the_address_is_selected_and_not_called_copied(visit, server):
    page = visit("glossary", script=NO_CLIPBOARD)
    page.locator("h1").evaluate("title => title.dataset.share = './why?step=mask'")
    page.locator("h1").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("dialog")).to_contain_text("copy it yourself")
    assert page.locator("dialog textarea").evaluate(SELECTED) == f"{server.url}why?step=mask"
