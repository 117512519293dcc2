"""The site's service worker: offline after one visit, and one export at a time."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import file_host
from tests.browser.site import python_is_ready
from tests.browser.test_progress import answer_duel, stored_progress

KEPT = "caches.keys().then(names => names.map(name => name.split('/').at(-2)))"
LOADED = """() => [...new Set(performance.getEntriesByType("resource")
    .flatMap(entry => entry.name.match(/app-\\w+/) ?? []))]"""
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  const next = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(next.state)) {
    await new Promise(resolve => next.addEventListener("statechange", resolve, {once: true}));
  }
  return next.state;
}"""


@pytest.fixture
def folder(exported, tmp_path):
    return shutil.copytree(exported, tmp_path / "www")


def first_visit(visit, host):
    page = visit(at=host, service_workers="allow")
    python_is_ready(page)
    page.evaluate("""async () => {
      const { active } = await navigator.serviceWorker.ready;
      while (active.state !== "activated") await new Promise(then => (active.onstatechange = then));
    }""")
    return page


def export_again(folder, name):
    """As an export of a changed lesson, which has another folder for the app. Returns the old."""
    (old,) = folder.glob("app-*")
    old.rename(folder / name)
    for file in (*folder.rglob("index.html"), folder / "service-worker.js"):
        file.write_text(file.read_text("utf-8").replace(old.name, name), "utf-8")
    return old.name


def test_after_one_visit_every_kind_of_screen_works_with_the_host_gone(visit, folder):
    with file_host(folder) as host:
        page = first_visit(visit, host)
        session = page.context.new_cdp_session(page)
        problems = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {each["errorId"] for each in problems} <= {"in-incognito"}
        assert session.send("Page.getAppManifest")["manifest"]["startUrl"] == host.url
        session.send("Network.clearBrowserCache")
    page.goto("./es/predict?step=window")
    page.get_by_role("button", name=re.compile("^Confirmar")).click()
    expect(page.locator(".scatterlayer .trace").first).to_be_visible(timeout=60_000)
    page.goto("./simulator?window=9&seed=123")
    expect(page.get_by_role("slider", name="Draft window")).to_have_value("9")


def test_a_new_export_takes_over_whole_and_keeps_progress(visit, folder):
    with file_host(folder) as host:
        page = first_visit(visit, host)
        page.goto("./predict?step=duel")
        answer_duel(page)
        first = export_again(folder, "app-second")

        # Part of it has not been uploaded yet.
        (late := folder / "app-second" / "lesson.bin").rename(aside := folder / "aside")
        assert page.evaluate(UPDATE) == "redundant"
        page.get_by_role("link", name="Breaking even", exact=True).click()
        page.get_by_role("button", name="Lock my answer").wait_for()
        assert page.evaluate(LOADED) == [first]

        aside.rename(late)
        assert page.evaluate(UPDATE) == "activated"
        page.get_by_role(
            "link", name="The simulator", exact=True
        ).click()  # the open tab keeps its own
        page.get_by_role("slider", name="Draft window").wait_for()
        assert page.evaluate(LOADED) == [first]
        page.reload()
        page.get_by_role("slider", name="Draft window").wait_for()
        assert page.evaluate(LOADED) == ["app-second"]

        export_again(folder, "app-third")
        assert page.evaluate(UPDATE) == "activated"
        assert [n for n in page.evaluate(KEPT) if "app-" in n] == ["app-second", "app-third"]
    page.goto("./predict?step=duel")
    expect(page.locator(".verdict.good")).to_be_visible(timeout=60_000)
    assert page.evaluate(LOADED) == ["app-third"]


def test_a_tab_whose_export_has_gone_carries_on(visit, folder):
    with file_host(folder) as host:
        page = visit("predict?step=duel", at=host)  # with no service worker, as over plain http
        answer_duel(page)
        export_again(folder, "app-second")
        page.get_by_role("link", name="The simulator", exact=True).click()
        page.get_by_role("slider", name="Draft window").wait_for()
        page.reload()
        page.get_by_role("slider", name="Draft window").wait_for()
        assert page.evaluate(LOADED) == ["app-second"]
        assert "predict.duel" in stored_progress(page)
