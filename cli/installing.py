"""Installing live mode: behind the lesson, or before a command that needs models."""

import importlib
import os
import re
import subprocess
import sys
import threading
from argparse import Namespace

from cli.terminal import note
from lesson.texts import Texts
from models import installation
from models.installation import Obstacle

# What pip says, by cause. Without a network it also finds no distribution, so the order matters.
_CAUSES = {
    "disk_full": r"No space left|Disk quota|disk is full|WinError 112",
    "no_network": r"Retrying|Connection\w*Error|Connection broken|timed out|incomplete-download",
    "no_wheel": r"No matching distribution",
}


def start(options: Namespace, texts: Texts) -> None:
    def report() -> None:
        why = installation.obstacle() or Obstacle("ready")
        note(texts(f"install.{why.code}", **why.values))

    def install() -> None:
        _install()
        report()

    if _announce(options, texts, "installing"):
        threading.Thread(target=install, daemon=True).start()
    elif os.environ.get("DRAFTLAB_INSTALLER") and installation.obstacle():
        report()


def wait(options: Namespace, texts: Texts) -> None:
    if _announce(options, texts, "waiting"):
        _install()


def _announce(options: Namespace, texts: Texts, sentence: str) -> bool:
    """Whether there is something to install. scripts/start.py then names itself as installer."""
    size = installation.gigabytes()
    if not (size and os.environ.get("DRAFTLAB_INSTALLER")):
        return False
    if options.lesson_only:
        installation.own = installation.obstacle() and Obstacle("skipped", {"gigabytes": size})
        return False
    installation.own = Obstacle("installing", {"gigabytes": size}, passing=True)
    note(texts(f"install.{sentence}", gigabytes=size))
    return True


def _install() -> None:
    # The installer stops when its input closes, which happens however this process ends.
    # In a session of its own, it is spared Ctrl+C and so can tidy up.
    with subprocess.Popen(
        [sys.executable, os.environ["DRAFTLAB_INSTALLER"], "--install-live"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as installer:
        assert installer.stdout
        output = installer.stdout.read().decode(errors="replace")
        failed = installer.wait()
    importlib.invalidate_caches()
    installation.own = _cause(output) if failed else None


def _cause(output: str) -> Obstacle:
    for code, pattern in _CAUSES.items():
        if re.search(pattern, output):
            return Obstacle(code)
    errors = re.findall(r"^(?:ERROR|error|\w+Error): (.+)", output, re.MULTILINE)
    return Obstacle("failed", {"detail": errors[0][:300]}) if errors else Obstacle("interrupted")
