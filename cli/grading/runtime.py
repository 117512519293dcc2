"""What the sandbox runs on: Deno and the page's Pyodide, fetched once and checked by hash."""

import hashlib
import os
import platform
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from export import packages, tools
from export.runtime import PYODIDE_FILES, SANDBOXED, compiled
from export.tools import Files
from lesson import ASSETS, WEB
from models.folders import cache_folder
from sim.errors import DraftlabError

SCRIPT = "sandbox.mjs"
_DENO = Path(__file__).with_name("deno.txt")
_DENO_PLATFORMS = {
    "linux x86_64": "manylinux_2_27_x86_64",
    "linux aarch64": "manylinux_2_27_aarch64",
    "darwin x86_64": "macosx_10_12_x86_64",
    "darwin arm64": "macosx_11_0_arm64",
    "win32": "win_amd64",
}
_STDLIB = "python_stdlib.zip"
# Of PYODIDE_FILES, one after another.
PYODIDE_SHA256 = "954eb75d95b607e94a2f40fafc7d7d7eaa76f66de95f99239ab7ed9ce89f348a"


@dataclass(frozen=True)
class Runtime:
    deno: Path
    folder: Path  # all that a student's code can read


def prepare(announce: Callable[[], None]) -> Runtime:
    """`announce` is called if there is something to fetch or to compile, which takes a while."""
    script = {SCRIPT: (WEB / "course" / "exercise" / SCRIPT).read_bytes()}
    modules = tools.read(ASSETS.parent, *SANDBOXED)
    pins = {PYODIDE_SHA256: packages.WHEELS.read_bytes()}
    home, name = cache_folder().absolute() / "grader", tools.digest(script | modules | pins)
    program = "deno.exe" if sys.platform == "win32" else "deno"
    deno = home / f"deno-{tools.digest({program: _DENO.read_bytes()})}" / program
    runtime = Runtime(deno, home / f"python-{name}")
    if not (deno.parent.exists() and runtime.folder.exists()):
        announce()
    tools.filled(deno.parent, lambda folder: _install_deno(folder / program))
    tools.filled(
        runtime.folder, lambda folder: tools.write(script | _python(deno, modules), folder)
    )
    return runtime


def _install_deno(program: Path) -> None:
    # Windows on Arm runs programs for x86.
    system = sys.platform if sys.platform == "win32" else f"{sys.platform} {platform.machine()}"
    if system not in _DENO_PLATFORMS:
        raise DraftlabError("no_sandbox_here", system=system)
    (files,) = packages.from_pip(_DENO, _DENO_PLATFORMS[system]).values()
    program.write_bytes(next(file for name, file in files.items() if "/scripts/deno" in name))
    program.chmod(0o755)


def _python(deno: Path, modules: Files) -> Files:
    """In bytecode, since every student gets a new Python and compiling takes most of its start."""
    archive = tools.cached(PYODIDE_SHA256, lambda: _fetched_pyodide(deno), _is_pyodide)
    pyodide = tools.unzipped(archive)
    numpy = {
        name: file
        for wheel in packages.from_pip().values()
        for name, file in wheel.items()
        if name.startswith("numpy") and name.endswith((".py", ".so")) and "/tests/" not in name
    }
    command = [str(deno), "run", "--no-config", "--allow-read=.", "--allow-write=."]
    stdlib, libraries = (
        tools.zipped(compiled(files, pyodide, command, "sandbox_not_built"))
        for files in (tools.unzipped(pyodide[_STDLIB]), numpy | modules)
    )
    return pyodide | {_STDLIB: stdlib, "libraries.zip": libraries}


def _fetched_pyodide(deno: Path) -> bytes:
    """By Deno itself, which follows npm's settings and needs no Node.js."""
    name, version = "pyodide", packages.locked()["pyodide"]
    fetch = ("cache", "--no-config", "--no-lock", "--node-modules-dir=auto")
    with tempfile.TemporaryDirectory() as folder:
        settings = {"DENO_DIR": folder, "DENO_TLS_CA_STORE": "system,mozilla", "NO_COLOR": "1"}
        tools.run(
            [str(deno), *fetch, f"npm:{name}@{version}"],
            Path(folder),
            "package_unavailable",
            environment={**settings, **os.environ},
            name="Deno",
        )
        archive = tools.zipped(tools.read(Path(folder, "node_modules", name), *PYODIDE_FILES))
    if not _is_pyodide(archive):
        raise DraftlabError("package_altered", name=f"{name} {version}")
    return archive


def _is_pyodide(archive: bytes) -> bool:
    files = tools.unzipped(archive) if tools.is_whole(archive) else {}
    joined = b"".join(files.get(name, b"") for name in PYODIDE_FILES)
    return hashlib.sha256(joined).hexdigest() == PYODIDE_SHA256
