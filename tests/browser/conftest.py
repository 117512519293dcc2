import sys

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import file_host
from benchmarks.stage import chromium, served

expect.set_options(timeout=15_000)
PROJECTOR, PHONE = (1280, 720), (360, 740)
POLICY = "Content Security Policy"
on_both_hosts = pytest.mark.parametrize("host", ["server", "site"], indirect=True)
# For long walks. Both hosts draw the same parts, which test_hosts_agree.py checks.
a_language_on_each_host = pytest.mark.parametrize(
    ("host", "language"), [("server", "en"), ("site", "es")], indirect=["host"]
)

# As `draftlab` starts where torch is not installed.
WITHOUT_TORCH = (
    sys.executable,
    "-c",
    "import sys, cli.launch; sys.modules['torch'] = None; sys.exit(cli.launch.main())",
    "--no-browser",
    "--port",
)


@pytest.fixture(scope="session")
def browser(exported):
    """No visit lasts long enough to repay optimising Python's WebAssembly.

    The export leaves Python and the model in the cache, where every server then finds them.
    """
    with chromium("--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering") as launched:
        yield launched


@pytest.fixture(scope="session")
def server():
    """Without torch, which shows that no page needs it."""
    with served(command=WITHOUT_TORCH) as running:
        yield running


@pytest.fixture(scope="session")
def site(exported):
    """Below the root of a host that adds nothing."""
    with file_host(exported.parent, f"{exported.name}/") as published:
        yield published


@pytest.fixture
def host(request):
    return request.getfixturevalue(getattr(request, "param", "server"))


@pytest.fixture
def visit(browser, host):
    """Opens a page as a new visitor. A script error or an outside request fails the test."""
    contexts, troubles = [], []

    def watch(request):
        if request.url.startswith("http") and not request.url.startswith("http://127.0.0.1:"):
            troubles.append(request.url)

    def open_page(path="", *, size=PROJECTOR, at=host, script=None, **options):
        viewport = {"width": size[0], "height": size[1]}
        usual = {"locale": "en-GB", "service_workers": "block"}
        context = browser.new_context(viewport=viewport, base_url=at.url, **usual | options)
        context.set_default_timeout(15_000)
        context.on("request", watch)
        context.on("weberror", lambda error: troubles.append(error.error))
        context.on("console", lambda said: POLICY in said.text and troubles.append(said.text))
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
