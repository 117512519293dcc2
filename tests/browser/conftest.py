import sys

import pytest
from playwright.sync_api import expect

from benchmarks.stage import chromium, served

expect.set_options(timeout=15_000)
PROJECTOR, PHONE = (1280, 720), (360, 740)

# As `draftlab` starts where torch is not installed.
WITHOUT_TORCH = (
    sys.executable,
    "-c",
    "import sys, cli.launch; sys.modules['torch'] = None; sys.exit(cli.launch.main())",
    "--no-browser",
    "--port",
)


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server():
    """Without torch, which shows that no page needs it."""
    with served(command=WITHOUT_TORCH) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new visitor. A script error or an outside request fails the test."""
    contexts, troubles = [], []

    def watch(request):
        if request.url.startswith("http") and not request.url.startswith("http://127.0.0.1:"):
            troubles.append(request.url)

    def open_page(path="", *, size=PROJECTOR, at=server, script=None, **options):
        viewport = {"width": size[0], "height": size[1]}
        context = browser.new_context(
            viewport=viewport, base_url=at.url, **{"locale": "en-GB"} | options
        )
        context.set_default_timeout(15_000)
        context.on("request", watch)
        context.on("weberror", lambda error: troubles.append(error.error))
        if script:
            context.add_init_script(script)
        contexts.append(context)
        page = context.new_page()
        page.goto(f"./{path}")
        page.locator("h1").wait_for()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert troubles == []
