"""?figure=1 in another site's page, and the share control."""

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import file_host
from tests.browser.conftest import on_both_hosts
from tests.browser.test_course import inspect

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, {get() { throw new DOMException("Blocked"); }});"""
NO_CLIPBOARD = "delete Navigator.prototype.clipboard; document.execCommand = () => false;"
HEIGHTS = "all => all.map(each => each.scrollHeight)"
SELECTED = "field => field.value.slice(field.selectionStart, field.selectionEnd)"


@pytest.fixture
def course_page(tmp_path):
    """Puts HTML in a page at a second origin, and returns that page's address."""
    with file_host(tmp_path) as other:

        def publish(markup):
            (tmp_path / "index.html").write_text(f"<meta charset=utf-8>{markup}", "utf-8")
            return other.url

        yield publish


@on_both_hosts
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
    expect(figure.locator(".ledger")).to_contain_text("4 propuestas", use_inner_text=True)  # given
    expect(figure.locator(".lede")).to_be_in_viewport()
    assert max(figure.locator("html").evaluate_all(HEIGHTS)) == 520
    with page.expect_popup() as opened:
        figure.get_by_role("link", name="Abrir la lección completa").click()
    expect(opened.value.locator(".site")).to_be_visible()
    assert opened.value.url.endswith("/predict?step=costly&theme=dark&lang=es")


@on_both_hosts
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


@on_both_hosts
def test_sharing_copies_the_settings_as_they_are_now(visit):
    page = visit("simulator?step=sliders", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("slider", name="Draft window").fill("7")
    page.wait_for_url("**window=7*")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("only on this computer")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("dialog")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").replace("/?", "?") == page.url
    inspect(page)


@on_both_hosts
def test_without_a_clipboard_the_address_is_selected_and_not_called_copied(visit, host):
    page = visit("glossary", script=NO_CLIPBOARD)
    page.locator("h1").evaluate("title => title.dataset.share = './why?step=mask'")
    page.locator("h1").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("dialog")).to_contain_text("copy it yourself")
    selected = page.locator("dialog textarea").evaluate(SELECTED)
    assert selected.replace("/?", "?") == f"{host.url}why?step=mask"
