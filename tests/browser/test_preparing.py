"""The instructor's page, its pages to print, and grading in the browser."""

import json
import re
import socket
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from lesson.classroom.deck_file import built_in
from lesson.exercises.homework import SUBMISSION_FORMAT
from tests import rules
from tests.browser.conftest import on_both_hosts
from tests.lesson.test_grading import PERFECT, zipped

LONG = 120_000
RIGHT = rules.RESIDUAL + rules.VERIFY


@pytest.mark.parametrize("host", ["site"], indirect=True)
def test_from_the_story_to_every_download_and_page_to_print(visit):
    page = visit("?step=end")
    page.get_by_role("link", name="Teach it").click()
    for name in ("SCORM package", "autograder"):
        with page.expect_download() as saving:
            page.get_by_role("link", name=name).click()
        assert saving.value.path().read_bytes()[:2] == b"PK"
    short = page.locator(".deck-card").first
    with page.context.expect_page() as opened:
        short.get_by_role("link", name="Notes").click()
    expect(opened.value.locator("h2")).to_have_count(len(built_in(15).slides), timeout=LONG)
    opened.value.goto(opened.value.url.replace("notes", "print"))
    opened.value.locator(".printed").first.wait_for(timeout=LONG)
    pages = re.findall(rb"/Type /Page\b", opened.value.pdf(prefer_css_page_size=True))
    assert len(pages) == opened.value.locator(".printed").count() > len(built_in(15).slides)
    short.get_by_role("link", name="Open the slides").click()
    expect(page.get_by_text("Minute 0 of 15")).to_be_visible()


def drop(page, name, content):
    page.get_by_role("button", name="Choose files").wait_for()
    file = {"name": name, "mimeType": "application/zip", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


@on_both_hosts
def test_a_class_is_graded_and_saved(visit):
    page = visit("prepare?step=grade")
    drop(page, "class.zip", b"not one")
    expect(page.get_by_role("alert")).to_contain_text("not a zip file", timeout=LONG)
    wrong = replace(PERFECT, name="<i>Ana</i>", answers={"tokens": "0"})
    files = {
        "ana_11_1_a.json": SUBMISSION_FORMAT.dumps(wrong),
        "ben_12_2_a.py": RIGHT,
        "ben_12_3_a.py": rules.with_mistake("no_residual"),
        "cy_13_4_a.json": SUBMISSION_FORMAT.dumps(PERFECT),
    }
    drop(page, "class.zip", zipped(files))
    expect(page.get_by_role("status")).to_contain_text("Graded: 3 of 3", timeout=LONG)
    expect(page.locator(".graded strong")).to_have_text(["10/20", "0/6", "20/20"])
    page.locator(".graded summary").first.click()
    expect(page.get_by_text("<i>Ana</i>")).to_be_visible()
    expect(page.locator(".graded pre").first).to_contain_text("“0” is wrong.\n")
    page.get_by_role("link", name="Español").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="para Canvas").click()
    rows = saving.value.path().read_text("utf-8-sig").splitlines()
    assert rows[0].endswith("Tarea de Draftlab")
    assert rows[2:] == ["ana,11,,10", "ben,12,,0", "cy,13,,20"]


# What each of these gives, or "refused", comes back in the student's own feedback.
REACHING = """
def verify(*_):
    import pyodide_js
    run = pyodide_js.runPython.constructor
    said = []
    for code in %s:
        try:
            said.append(str(run(code)()))
        except Exception:
            said.append("refused")
    raise ValueError(" ".join(said))
"""


@pytest.mark.parametrize("host", ["site"], indirect=True)
def test_a_students_code_reaches_nothing_and_a_hang_costs_only_its_row(visit):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        attempts = [
            "return typeof document + '/' + typeof self.left + '/' + (self.left = origin)",
            "return indexedDB.open('x')",
            f"const r = new XMLHttpRequest(); r.open('GET', 'http://{address}', false); r.send()",
            f"import('http://{address}/x.js').catch(() => 0); return 'tried'",
        ]
        code = REACHING % json.dumps(attempts)
        endless = "def verify(*_):\n    while True: pass"
        page = visit("prepare?step=grade")
        drop(
            page, "class.zip", zipped({"a.py": endless, "b.py": code, "c.py": code, "d.py": RIGHT})
        )
        page.get_by_text(re.compile("so far: [1-3] of")).wait_for(timeout=LONG)
        page.get_by_role("button", name="Stop").click()
        expect(page.locator("iframe")).to_have_count(0)
        expect(page.locator(".graded strong").first).to_have_text("…")
        page.get_by_role("button", name="Grade the rest").click()
        expect(page.get_by_role("status")).to_contain_text("Graded: 4 of 4", timeout=LONG)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    expect(page.locator(".graded strong")).to_have_text(["0/6", "0/6", "0/6", "6/6"])
    hung, *reached, _ = page.locator(".graded pre").all_text_contents()
    assert "stopped after 20 s" in hung
    assert all("undefined/undefined/null refused refused tried" in each for each in reached)
