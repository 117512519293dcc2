import gzip
import hashlib
import json
import re

import pytest

from cli import main
from export import build, model, packages, tools
from export.classroom import StoredClassroom
from sim.errors import DraftlabError
from tests.export.test_files import parsed
from tests.export.test_folder import content
from tests.ui.tabs import Tab
from ui.classroom.invitation import _qr_code

ADDRESS = "https://example.org/my%20course/"


@pytest.fixture
def refusal(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("DRAFTLAB_CACHE", str(tmp_path / "cache"))

    def export(*arguments, folder=tmp_path / "www"):
        assert main.run(["export", str(folder), *arguments]) == 2
        assert not (tmp_path / "www").exists()
        return capsys.readouterr().err

    return export


def test_a_missing_tool_is_named(refusal, monkeypatch):
    monkeypatch.setenv("PATH", "")
    # Which of the two is missed first depends on whether an earlier export fetched the packages.
    assert re.search("(node|npm) was not found", refusal())
    assert "Node.js 20" in refusal("--lang", "es")


@pytest.mark.parametrize(
    "arguments",
    [
        ("--address", "example.org"),
        ("--address", "https://example.org/?page=1"),
        ("--take-home", "javascript:alert(1)"),
        ("--take-home", "https://example.org/" + "a" * 200),
    ],
)
def test_a_bad_address_is_named(refusal, arguments):
    assert arguments[0] in refusal(*arguments)


def test_a_folder_is_refused_before_anything_is_downloaded(refusal, tmp_path):
    (tmp_path / "notes.txt").touch()
    assert "Name a folder" in refusal(folder=tmp_path / "notes.txt")
    assert "not part of an exported site" in refusal(folder=tmp_path)
    assert not packages.are_fetched()


def test_only_a_download_with_the_right_hash_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAFTLAB_CACHE", str(tmp_path))
    (tmp_path / "wheels").mkdir()
    wheel = tools.zipped(
        {
            "tiny.py": b"x = 1",
            "tiny-1.dist-info/METADATA": b"Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
            "tiny-1.dist-info/WHEEL": b"Wheel-Version: 1.0\n",
        }
    )
    (file := tmp_path / "wheels" / "tiny-1-py3-none-any.whl").write_bytes(wheel + b"altered")
    pinned = f"tiny==1 --hash=sha256:{hashlib.sha256(wheel).hexdigest()}"
    (requirements := tmp_path / "wheels.txt").write_text(f"--no-index\n-f wheels\n{pinned}")
    with pytest.raises(DraftlabError, match="package_unavailable") as refused:
        packages.from_pip(requirements)
    assert "HASHES" in refused.value.values["detail"]
    file.write_bytes(wheel)
    assert packages.from_pip(requirements)["tiny 1"]["tiny.py"] == b"x = 1"
    file.unlink()
    assert packages.from_pip(requirements)["tiny 1"]["tiny.py"] == b"x = 1"


def test_an_address_makes_the_preview_absolute_and_leaves_the_runtime_alone(exported, tmp_path):
    assert main.run(["export", str(tmp_path), "--address", ADDRESS.rstrip("/")]) == 0
    document = parsed(tmp_path / "es" / "teach" / "index.html")
    assert document.select_one("[property='og:image']")["content"] == f"{ADDRESS}preview-es.png"
    assert f'"take_home": "{ADDRESS}"' in document.select_one("[type='application/json']").text
    (ours,), (theirs,) = tmp_path.glob("runtime-*"), exported.glob("runtime-*")
    assert (ours.name, content(ours)) == (theirs.name, content(theirs))


def test_the_last_slide_shows_the_take_home_address_and_the_first_the_servers():
    room = StoredClassroom()
    services = {"classroom": room, "addresses": lambda: ["http://10.0.0.2/"], "take_home": ADDRESS}
    with room.opened(None):
        first, last = Tab("teach", **services), Tab("teach?step=end", **services)
    assert "10.0.0.2/join" in first.text
    assert _qr_code(ADDRESS) in last.markup
    assert "10.0.0.2" not in last.text


@pytest.mark.parametrize("flags", [[], ["--with-notes"]])
def test_a_deck_s_notes_are_published_only_when_asked(tmp_path, monkeypatch, capsys, flags):
    built_from = []
    monkeypatch.setattr(build, "build", lambda *given: built_from.append(given[2]) or {})
    monkeypatch.setattr(packages, "are_fetched", lambda: True)
    (deck := tmp_path / "deck.toml").write_text(
        '[[slide]]\nshow = "text"\ntitle = "Hi"\nnotes = "In the exam"'
    )
    assert main.run(["export", str(tmp_path / "www"), "--deck", str(deck), *flags]) == 0
    assert ("In the exam" in built_from[0]) is bool(flags)
    said = capsys.readouterr().err
    assert "answers to its polls" in said
    assert ("were left out" in said) is not bool(flags)


@pytest.mark.parametrize("why", ["asked", "no network"])
def test_a_site_without_the_model_works_and_offers_none(
    exported, tmp_path, monkeypatch, capsys, why
):
    def offline(_):
        raise DraftlabError("offline_mode", name="the model")

    monkeypatch.setattr(model, "cached", lambda: None)
    monkeypatch.setattr(model, "made", offline)
    assert main.run(["export", str(tmp_path), "--json", *["--no-model"] * (why == "asked")]) == 0
    said = capsys.readouterr()
    assert ("without its model" in said.err) == (why == "no network")
    report = json.loads(said.out)
    assert (report["model"], report["bytes"] < 40e6) == (False, True)
    assert "SmolLM2" in (exported / "licences" / "index.html").read_text("utf-8")
    assert "SmolLM2" not in (tmp_path / "licences" / "index.html").read_text("utf-8")
    for site in (exported, tmp_path):
        (pack,) = site.glob("app-*/screens/home-en.bin")
        assert (b"live/live-form" in gzip.decompress(pack.read_bytes())) == (site == exported)


def test_the_models_pieces_are_small_and_are_not_fetched_unasked(exported):
    assert max(piece.stat().st_size for piece in exported.glob("model-*/*")) < 5e6
    assert '"model-' not in (exported / "service-worker.js").read_text("utf-8")
