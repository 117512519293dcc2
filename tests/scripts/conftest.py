"""A miniature project for the real launcher and the real pip, with tiny wheels and no index."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pip
import pytest

from cli.launch import ROOT
from tests.scripts import tiny_wheels

_PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "tiny_wheels"\nbackend-path = ["."]\n'


@dataclass
class Clone:
    root: Path

    @property
    def python(self):
        return self.root / ".venv/bin/python"

    @property
    def packages(self):
        return next(self.root.glob(".venv/lib/*/site-packages"))

    def versions(self):
        return dict(found.stem.split("-") for found in self.packages.glob("*.dist-info"))

    def offer(self, *wheel):
        tiny_wheels.write(self.root / "wheels", *wheel)

    def start(self, *arguments, redirect=""):
        command = ["bash", "-c", f'exec "$@" {redirect}', "-", self.root / "scripts/run"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([*command, *arguments], cwd=self.root.parent, text=True, **pipes)

    def run(self, *arguments, redirect="", status=0):
        process = self.start(*arguments, redirect=redirect)
        out, err = process.communicate(timeout=120)
        assert process.returncode == status, err
        return out, err


@pytest.fixture
def fresh_clone(tmp_path, monkeypatch):
    clone = Clone(tmp_path / "a clone")
    for folder in ("scripts", "cli", "assets/texts"):
        shutil.copytree(ROOT / folder, clone.root / folder)
    shutil.copy(tiny_wheels.__file__, clone.root)
    (clone.root / "pyproject.toml").write_text(_PYPROJECT)
    (clone.root / "requirements.txt").write_text("pages==1  # why\n\n# Live mode\ntorch==1\n")
    (clone.root / "requirements-dev.txt").write_text("-r requirements.txt\nchecker==1\n")
    (clone.root / "wheels").mkdir()
    for wheel in (("pages", 1, "common"), ("common", 1), ("torch", 1, "common"), ("checker", 1)):
        clone.offer(*wheel)
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", (clone.root / "wheels").as_uri())
    monkeypatch.setenv("PYTHON", sys.executable)
    return clone


@pytest.fixture
def clone(fresh_clone):
    """With an empty .venv that borrows pip, which saves the seconds of installing it."""
    venv = fresh_clone.root / ".venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (fresh_clone.packages / "pip").symlink_to(Path(pip.__file__).parent)
    return fresh_clone
