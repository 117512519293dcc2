import json
import shutil
import signal
import socket
import subprocess
import sys
from argparse import Namespace

import psutil
import pytest

from cli import installing
from cli.launch import ROOT
from models import installation

PYTHON = sys.executable
LESSON = {"pages": "1", "common": "1", "draftlab": "1"}
EVERYTHING = LESSON | {"torch": "1"}


@pytest.fixture
def install_live(clone, monkeypatch, texts):
    """Does what `draftlab check` does first, and gives the code of what is then in the way."""
    monkeypatch.setenv("DRAFTLAB_INSTALLER", json.loads(clone.run()[0])["installer"])
    monkeypatch.setattr(sys, "executable", str(clone.python))
    monkeypatch.setattr(installation, "_UNFINISHED", clone.root / ".venv/live.unfinished")
    monkeypatch.setattr(installation, "own", None)

    def install():
        installing.wait(Namespace(lesson_only=False), texts)
        found = installation.obstacle()
        return found and found.code

    return install


@pytest.fixture
def index(monkeypatch):
    """The only place where pip may look. It refuses connections until a test listens on it."""
    with socket.socket() as server, monkeypatch.context() as patch:
        server.bind(("127.0.0.1", 0))
        server.settimeout(60)

        def use():
            patch.delenv("PIP_NO_INDEX")
            patch.delenv("PIP_FIND_LINKS")
            patch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.getsockname()[1]}/")
            patch.setenv("PIP_RETRIES", "1")
            patch.setenv("no_proxy", "*")
            return server

        yield use


def test_two_first_starts_at_once_install_the_lesson_alone(fresh_clone):
    starts = [fresh_clone.start("simulate", "a b", "--lang", "es") for _ in range(2)]
    for process in starts:
        out, err = process.communicate(timeout=120)
        assert err.startswith("Instalando en .venv")
        assert json.loads(out) == {
            "arguments": ["simulate", "a b", "--lang", "es"],
            "folder": str(fresh_clone.root.parent),
            "installer": str(fresh_clone.root / "scripts/start.py"),
        }
    assert fresh_clone.versions().keys() - {"pip", "setuptools"} == LESSON.keys()
    assert fresh_clone.run()[1] == ""


def test_live_mode_is_installed_once_and_leaves_the_lessons_packages(clone, install_live):
    clone.offer("common", 2)
    clone.offer("torch", 1, "common>=2")
    assert install_live() == "failed"
    assert "conflict" in installation.obstacle().values["detail"]
    assert clone.versions() == LESSON
    clone.offer("torch", 1, "common")
    assert install_live() is None
    assert clone.versions() == EVERYTHING
    assert json.loads(clone.run()[0])["installer"] == ""


def test_no_wheel_and_no_network_are_told_apart(clone, install_live, index):
    next(clone.root.glob("wheels/torch*")).unlink()
    assert install_live() == "no_wheel"
    index()
    assert install_live() == "no_network"
    assert json.loads(clone.run()[0])["installer"]  # the next start tries again


def test_a_package_that_was_cut_short_is_installed_again(clone, install_live):
    shutil.unpack_archive(next(clone.root.glob("wheels/torch*")), clone.packages, "zip")
    (clone.packages / "torch/__init__.py").unlink()
    assert install_live() is None
    assert (clone.packages / "torch/__init__.py").exists()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_pip_ends_with_the_command_and_leaves_live_mode_unready(clone, install_live, index, ending):
    server = index()
    server.listen()
    code = (
        "import signal, sys, cli.launch; signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"sys.executable = {str(clone.python)!r}; sys.exit(cli.launch.main())"
    )
    command = [PYTHON, "-c", code, "check"]
    process = subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True)
    with server.accept()[0]:  # pip is now waiting for an answer
        helpers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(ending)
        assert process.communicate(timeout=10)[1].count("\n") == 1  # the announcement
        assert len(helpers) == 2
        assert psutil.wait_procs(helpers, timeout=10)[1] == []
    assert not (clone.root / ".venv/downloads").exists()
    assert installation.obstacle().code == "unfinished"


def test_a_venv_of_the_last_release_needs_no_second_installation(clone):
    subprocess.run([clone.python, "-m", "pip", "install", "-q", "pages", "torch"], check=True)
    shutil.rmtree(clone.root / "wheels")
    assert json.loads(clone.run()[0])["installer"] == ""
    assert not (clone.root / ".venv/live.unfinished").exists()


def test_the_checks_get_everything(clone):
    assert clone.run("--install-checks")[0] == ""
    assert clone.versions() == EVERYTHING | {"checker": "1"}
    out, err = clone.run()
    assert (json.loads(out)["installer"], err) == ("", "")


def test_a_failed_first_start_says_so_and_is_tried_again(clone):
    next(clone.root.glob("wheels/common*")).unlink()
    out, err = clone.run(status=1)
    assert (out, "could not be installed" in err, "Traceback" in err) == ("", True, False)
    clone.offer("common", 1)
    assert json.loads(clone.run(redirect="2>&- <&-")[0])["arguments"] == []


def test_the_windows_launcher_has_windows_line_ends():
    script = (ROOT / "scripts/run.cmd").read_bytes()
    assert script.count(b"\n") == script.count(b"\r\n") > 0
