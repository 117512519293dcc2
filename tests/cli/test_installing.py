import sys
import time

import pytest

from cli import main, serve
from models import installation
from tests.scripts.stand_in import StandInInstaller


@pytest.fixture
def installer(tmp_path, monkeypatch):
    """As under scripts/run, on a machine without live mode. The server returns at once."""
    stand_in = StandInInstaller(tmp_path)
    for name, value in stand_in.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(installation, "own", None)
    monkeypatch.setattr(installation, "gigabytes", lambda: 2.8)
    monkeypatch.setattr(serve, "main", lambda options, texts: 0)
    return stand_in


def next_note(capsys):
    deadline = time.monotonic() + 30
    while not (err := capsys.readouterr().err) and time.monotonic() < deadline:
        time.sleep(0.02)
    return err


def test_the_lesson_opens_first_and_goes_live_by_itself(installer, capsys, monkeypatch):
    assert main.run(["--lang", "es"]) == 0
    assert "2,8 GB" in next_note(capsys)
    assert installation.obstacle() == installation.Obstacle("installing", {"gigabytes": 2.8}, True)
    monkeypatch.setattr(installation, "find_spec", lambda name: True)  # half installed
    assert installation.obstacle().passing
    installer.finish()
    assert "listo" in next_note(capsys)
    assert installation.obstacle() is None


@pytest.mark.parametrize(
    ("pip_says", "code", "sentence"),
    [
        ("ERROR: OSError: [Errno 28] No space left on device", "disk_full", "Free some space"),
        ("ReadTimeoutError: Read timed out.", "no_network", "Check the connection"),
        ("WARNING: old\nERROR: Wheel 'torch' is invalid.", "failed", "Wheel 'torch' is invalid."),
        ("Killed", "interrupted", "interrupted"),
    ],
)
def test_a_failure_is_explained(installer, capsys, pip_says, code, sentence):
    assert main.run([]) == 0
    capsys.readouterr()
    installer.finish(pip_says)
    assert sentence in next_note(capsys)
    assert (installation.obstacle().code, installation.obstacle().passing) == (code, False)


@pytest.mark.parametrize("line", ["check", "run Hi", "train", "record --only default --out ."])
def test_a_command_that_needs_models_waits(installer, capsys, line):
    installer.finish("No space left on device")
    assert main.run([*line.split(), "--json"]) == 2
    out, err = capsys.readouterr()
    assert (out, "2.8 GB" in err) == ("", True)
    assert err.splitlines()[-1].startswith("draftlab: The disk filled up")


@pytest.mark.parametrize(
    ("line", "status", "code"),
    [
        ("simulate --json --acceptance 1 --window 1", 0, "absent"),
        ("run Hi --save /no/such/folder/run.json", 2, "absent"),
        ("--lesson-only", 0, "skipped"),
        ("--lesson-only check", 2, "skipped"),
    ],
)
def test_what_installs_nothing(installer, line, status, code):
    installer.finish("ERROR: it was started")
    assert main.run(line.split()) == status
    assert installation.obstacle().code == code


def test_nothing_is_tried_where_torch_has_no_wheel(installer, monkeypatch, capsys):
    monkeypatch.setattr(installation, "gigabytes", lambda: None)
    assert main.run([]) == 0
    assert installation.obstacle().code == "no_wheel"
    assert "no build" in capsys.readouterr().err
