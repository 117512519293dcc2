"""The SCORM package in a frame of scorm-again, from a server that has only plain files."""

import shutil
import zipfile
from http.server import SimpleHTTPRequestHandler
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import file_host
from cli.launch import ROOT
from lesson.downloads import SCORM_PACKAGE
from lesson.progress.record import Progress
from lesson.progress.report import report
from tests.ui.test_course import walk  # noqa: F401

PLAYER = """<!doctype html><h1>Course</h1><script src="scorm12.js"></script><script>
const API = (window.API = new Scorm12API({ logLevel: 5 })), commit = API.LMSCommit.bind(API);
API.loadFromJSON(window.record);
// As Moodle does, it sends only what has changed since its last try, even if that one failed.
const flat = ({ core, suspend_data }) => ({ ...core, raw: core.score.raw, suspend_data });
let tried = flat(API.renderCMIToJSONObject().cmi);
window.saved = { ...tried };
API.LMSCommit = () => {
  const [before, now] = [tried, (tried = flat(API.renderCMIToJSONObject().cmi))];
  if (window.isDown) return "false";
  for (const name in now) if (now[name] !== before[name]) saved[name] = now[name];
  return commit("");
};
</script><iframe src="1/index.html" style="width:1200px;height:640px"></iframe>"""


@pytest.fixture(scope="module")
def platform(exported, tmp_path_factory):
    folder = tmp_path_factory.mktemp("platform")
    zipfile.ZipFile(exported / SCORM_PACKAGE).extractall(folder / "1")
    shutil.copy(ROOT / "node_modules/scorm-again/dist/scorm12.js", folder)
    (folder / "player.html").write_text(PLAYER)
    send_head = SimpleHTTPRequestHandler.send_head

    def files_only(self):
        is_ours = self.directory == str(folder)
        if is_ours and not (folder / self.path.partition("?")[0].lstrip("/")).is_file():
            return self.send_error(404)
        return send_head(self)

    with pytest.MonkeyPatch.context() as patch, file_host(folder) as published:
        patch.setattr(SimpleHTTPRequestHandler, "send_head", files_only)
        yield published


def launch(page, record):
    """As a platform does, with what it has on that student."""
    page.add_init_script(f"window.record = {record!r}")
    page.goto("./player.html")
    return page.frame_locator("iframe")


def saved(page, condition):
    page.wait_for_function(f"window.saved && ({condition})", timeout=60_000)
    kept = page.evaluate("saved")
    core = {name: kept[name] for name in ("lesson_location", "lesson_status")}
    return {"core": core | {"score": {"raw": kept["raw"]}}, "suspend_data": kept["suspend_data"]}


def test_the_manifest_lists_every_file_of_a_package_that_is_small(exported):
    package = zipfile.ZipFile(exported / SCORM_PACKAGE)
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    (resource,), (item,) = manifest.findall(".//{*}resource"), manifest.findall(".//{*}item")
    listed = {file.get("href") for file in resource}
    assert listed == {*package.namelist()} - {"imsmanifest.xml"}
    assert resource.get("href") in listed
    assert item.get("identifierref") == resource.get("identifier")
    assert sum(entry.file_size for entry in package.infolist()) < 20e6
    assert not [name for name in listed if "teach" in name or "model-" in name]


def test_a_student_carries_on_elsewhere_and_the_next_one_starts_afresh(visit, platform):
    page = visit("1/licences.html", at=platform)
    missing = []
    page.on(
        "response", lambda got: got.status < 400 or "favicon" in got.url or missing.append(got.url)
    )
    lesson = launch(page, {})
    lesson.get_by_role("link", name="Next").click()
    lesson.get_by_role("button", name="Exactly the same").click()
    assert saved(page, "saved.raw === '8'")["core"]["lesson_status"] == "incomplete"

    page.evaluate("window.isDown = true")
    lesson.locator(".site .path").get_by_role("link", name="Predict").click()
    lesson.get_by_role("link", name="Breaking even", exact=True).click()
    lesson.get_by_role("slider").fill("57")
    lesson.get_by_role("button", name="Lock my answer").click()
    expect(lesson.locator(".verdict")).to_be_visible()
    expect(lesson.get_by_role("alert")).to_contain_text("has not reached")
    page.evaluate("window.isDown = false")
    record = saved(page, "saved.raw === '15'")
    expect(lesson.get_by_text("has not reached")).to_have_count(0)
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0

    elsewhere = launch(visit("1/licences.html", at=platform), record)
    expect(elsewhere.locator(".verdict")).to_contain_text("57%", timeout=60_000)

    lesson = launch(page, {})  # at the first computer
    lesson.locator(".site .path").get_by_role("link", name="Predict").click()
    lesson.get_by_role("link", name="Breaking even", exact=True).click()
    expect(lesson.get_by_role("button", name="Lock my answer")).to_be_visible()
    assert missing == []


def test_the_last_answer_of_part_one_completes_it(visit, platform, walk):  # noqa: F811
    _, progress = walk
    answers = {place: each for place, each in progress.answers.items() if place != "predict.duel"}
    before = report(Progress(answers, progress.cards))
    core = {"lesson_location": "predict.html?step=duel&lang=es", "lesson_status": "incomplete"}
    page = visit("1/licences.html", at=platform)
    lesson = launch(page, {"core": core, "suspend_data": before["suspend_data"]})
    lesson.get_by_role("button", name="Veloz").click()
    after = saved(page, "saved.lesson_status === 'completed'")
    assert int(after["core"]["score"]["raw"]) > before["score"]


def test_outside_a_platform_it_says_that_nothing_is_saved(visit, platform):
    page = visit("1/quiz.html", at=platform)
    expect(page.get_by_role("alert")).to_contain_text("nothing is being saved")
