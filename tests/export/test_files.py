"""What an export holds."""

import gzip
import json
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from export import packages
from export.documents import folder_of
from lesson.course import PAGES
from lesson.texts import languages, texts_for
from sim.frames import frame
from sim.simulator import Setting, play
from ui.screens.simulator import opening_seed


def parsed(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def test_each_document_has_its_own_title_and_description_and_a_picture(exported):
    said = []
    for language in languages():
        for page in PAGES.values():
            folder = exported / folder_of(page.path, language)
            document = parsed(folder / "index.html")
            assert document.html["lang"] == language
            said += [document.title.text, document.select_one("[name=description]")["content"]]
            picture = document.select_one("[property='og:image']")["content"]
            assert Image.open(folder / picture).size == (1200, 630)
    assert len(set(said)) == len(said)


def test_every_link_in_a_document_leads_to_a_file(exported):
    for file in exported.rglob("index.html"):
        document = parsed(file)
        assert document.select_one("[http-equiv=Content-Security-Policy]")
        for element in document.select("[href]:not([href^='data:'], a[href^='https://'])"):
            assert (file.parent / re.split("[?#]", element["href"])[0]).exists(), (file, element)


def test_every_package_has_its_licence(exported):
    listed = parsed(exported / "licences" / "index.html").select("details")
    texts = {each.summary.text.split()[0]: each.pre.text for each in listed}
    assert set(texts) >= {"Draftlab", "numpy", "fsrs", "pyodide", "crelt", *packages.locked()}
    assert min(map(len, texts.values())) > 500


def test_the_icons_are_the_size_that_the_manifest_says(exported):
    for icon in json.loads((exported / "manifest.json").read_bytes())["icons"]:
        assert "{}x{}".format(*Image.open(exported / icon["src"]).size) == icon["sizes"]


def test_nothing_names_the_machine_that_exported_it(exported, request):
    for file in (each for each in exported.rglob("*") if each.is_file()):
        content = file.read_bytes()
        content = gzip.decompress(content) if file.suffix == ".bin" else content
        assert str(request.config.rootpath).encode() + b"/" not in content, file


@given(st.integers(0, 100), st.integers(1, 12), st.integers(0, 100))
def test_a_link_opens_on_the_seed_that_python_would_choose(exported, rate, window, cost):
    (table,) = exported.glob(f"app-*/simulator/seeds-{window}.bin")
    seeds = json.loads(gzip.decompress(table.read_bytes()))
    assert seeds[rate][cost] == opening_seed(Setting(rate / 100, window, cost / 100), 36)


@given(st.lists(st.integers(0, 1), min_size=1, max_size=40).map(tuple), st.integers(0, 12))
def test_a_frame_is_the_loops_own_run(guessed, window):
    rounds = play(guessed, window).rounds
    assert frame(guessed, window) == "".join(f"{len(r.drafted):x}{r.accepted:x}" for r in rounds)


@pytest.mark.parametrize("key", ["live.presenter_only", "teach.only_here", "site.link.slow"])
@pytest.mark.parametrize("language", languages())
def test_the_site_has_its_own_words_for_what_needs_a_server(language, key):
    assert texts_for(language, True)(key) != texts_for(language)(key)
