import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli.launch import ROOT
from lesson.recordings import ON_SHOW, RECIPES
from lesson.story import story
from lesson.texts import PLACEHOLDER, best_language, languages, read_entries, texts_for


@pytest.mark.parametrize("language", languages())
def test_a_translation_has_every_text_with_the_same_placeholders(language):
    english, translated = read_entries("en"), read_entries(language)
    assert translated.keys() == english.keys()
    for key, text in translated.items():
        assert text.strip(), key
        assert set(PLACEHOLDER.findall(text)) == set(PLACEHOLDER.findall(english[key])), key
        assert not re.search("[{}]", PLACEHOLDER.sub("", text)), key
        assert text.count("**") % 2 == 0, key


@pytest.mark.parametrize("language", languages())
def test_a_language_brings_a_story_and_a_recording(language):
    for name, length in {"dragon": 14, "recipe": 36, "message": 12, "joke": 13}.items():
        text = story(texts_for(language), name)
        assert len(text.words) == len(text.wrong_words) == length  # a link shows the same run
        assert all(a != b for a, b in zip(text.words, text.wrong_words, strict=True))
    assert texts_for(language)("home.recording") in RECIPES
    assert texts_for(language)("live.first_recording") in ON_SHOW
    assert texts_for(language)("live.drafter.recording") in RECIPES.keys() - ON_SHOW.keys()


def test_every_error_in_the_source_has_a_sentence(texts):
    folders = ("cli", "lesson", "models", "pages", "server", "sim", "ui")
    source = "".join(f.read_text("utf-8") for d in folders for f in (ROOT / d).rglob("*.py"))
    codes = set(re.findall(r'DraftlabError\(\s*"(\w+)"', source))
    assert len(codes) > 25
    assert {f"errors.{code}" for code in codes} <= texts.entries.keys()


THIRD_LANGUAGE = """
import pathlib, sys
from lesson import texts
texts._FOLDER = pathlib.Path(sys.argv[1])
from cli import answer_key
from tests.ui.test_screens import ADDRESSES, Tab
for address in ADDRESSES:
    assert Tab(address, languages=["fr-CA"]).views["shell"]["language"] == "fr"
guide = answer_key.guides()["en"].read_text("utf-8")
print(sorted(answer_key.guides()), "1,0× to 1,6×" in answer_key.up_to_date(guide, "fr"))
print("Francais" in Tab("why").text)
"""


def test_a_new_language_is_only_a_folder_and_needs_no_guide(tmp_path):
    folder = shutil.copytree(ROOT / "assets" / "texts", tmp_path / "texts")
    (folder / "fr").mkdir()
    (folder / "fr" / "language.toml").write_text('name = "Francais"\ndecimal = ","')
    command = [sys.executable, "-c", THIRD_LANGUAGE, folder]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "['en', 'es'] True\nTrue\n"


@pytest.mark.parametrize(
    ("preferences", "language"),
    [(["es-MX"], "es"), (["de", " es;q=0.8", "en"], "es"), (["es_AR.UTF-8"], "es"), (["C"], None)],
)
def test_choosing_a_language(preferences, language):
    assert best_language(preferences) == language


def test_numbers_and_plurals(texts):
    spanish = texts_for("es")
    assert (texts.number(1.5, "2"), spanish.number(1.5, "2")) == ("1.50", "1,50")
    assert (texts.number(0.574, "%"), spanish.number(0.574, "%")) == ("57%", "57\u00a0%")
    assert [texts.number(n) for n in (100, 0.8, 2**32 - 1)] == ["100", "0.8", "4294967295"]
    assert (texts.number(0.125, "2"), texts.number(-0.001, "1")) == ("0.13", "0.0")
    assert [texts("tokens.passes", count=n) for n in (1, 2)] == ["1 slow pass", "2 slow passes"]


@given(st.lists(st.sampled_from(["<b>", "**x**", "`y`", "{text}", "&amp;", "$x$", '"'])))
def test_a_value_is_never_markup(parts):
    from html import unescape

    typed = "".join(parts)
    shown = texts_for("en").html("run.quoted", text=typed)
    assert "<" not in shown
    assert unescape(shown) == f"“{typed}”"
