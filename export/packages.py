"""What a site is built from. npm and pip fetch it once, and check it against their lock files."""

import json
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from export import tools
from export.tools import Files
from sim.errors import DraftlabError

_HERE = Path(__file__).parent
_NPM_FILES = ("package.json", "package-lock.json")
WHEELS = _HERE / "wheels.txt"
_BROWSER = "pyemscripten_2026_0_wasm32"


def locked() -> dict[str, str]:
    """The version of each package from npm that a site may carry."""
    packages = json.loads((_HERE / "package-lock.json").read_bytes())["packages"]
    return {
        path.removeprefix("node_modules/"): package["version"]
        for path, package in packages.items()
        if path and not package.get("dev")
    }


def node_modules(project: Path = _HERE) -> Path:
    """`project` is the folder with the lock file."""

    def install(folder: Path) -> None:
        tools.write(tools.read(project, *_NPM_FILES), folder)
        options = ("--ignore-scripts", "--include=dev", "--include=optional", "--no-audit")
        commands = [[tools.node_tool("npm"), "ci", *options]]
        if project == _HERE:  # npm succeeds even without esbuild's program, an optional package
            commands.append([tools.node_tool("node"), "-e", "require('esbuild').transformSync('')"])
        for command in commands:
            tools.run(command, folder, "package_unavailable", name="npm")

    return tools.filled(_npm_folder(project), install) / "node_modules"


def from_npm(name: str, *patterns: str) -> Files:
    return tools.read(node_modules() / name, *patterns)


def from_pip(requirements: Path = WHEELS, platform: str = _BROWSER) -> dict[str, Files]:
    """The files of each wheel, by its name and version."""

    def download(folder: Path) -> None:
        if not find_spec("pip"):
            raise DraftlabError("no_pip")
        only_those = ("--no-deps", "--only-binary=:all:", "--require-hashes", "-r", requirements)
        target = ("--python-version=3.14", f"--platform={platform}")
        command = [sys.executable, "-m", "pip", "download", *target, *map(str, only_those)]
        tools.run(command, folder, "package_unavailable", name="pip")

    wheels = sorted(tools.filled(_pip_folder(requirements, platform), download).glob("*.whl"))
    return {" ".join(w.name.split("-")[:2]): tools.unzipped(w.read_bytes()) for w in wheels}


def are_fetched() -> bool:
    return _npm_folder(_HERE).exists() and _pip_folder(WHEELS, _BROWSER).exists()


def _npm_folder(project: Path) -> Path:
    locks = tools.digest(tools.read(project, *_NPM_FILES))
    return tools.cache_file(f"npm-{sysconfig.get_platform()}-{locks}")


def _pip_folder(requirements: Path, platform: str) -> Path:
    return tools.cache_file(f"pip-{tools.digest({platform: requirements.read_bytes()})}")
