"""Python for the browser: Pyodide, the libraries and the lesson, trimmed and compiled."""

import json
import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from export import bundles, packages, sandbox, tools
from export.tools import Files
from lesson import ASSETS, WEB

PYTHON = (
    "emscripten.bin",
    "interpreter.bin",
    "stdlib.bin",
    "libraries.bin",
)  # as worker.js takes them
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
# All of Draftlab that is beside a student's code when it is graded.
SANDBOXED = (
    "sim/**/*.py",
    "lesson/__init__.py",
    *(f"lesson/exercises/{name}.py" for name in ("__init__", "calling", "needed", "statements")),
)
_HERE = Path(__file__).parent
_PRECOMPILE = WEB / "host" / "site" / "precompile.mjs"
# For terminals, networks, processes and debugging, and codecs that no supported file uses.
_UNUSED_STDLIB = re.compile(
    r"(_pyrepl|_pydatetime|_pyio|argparse|bdb|cProfile|concurrent/interpreters|dbm|doctest|ftplib"
    r"|email/(_header_value_parser|mime)|http/(cookie\w+|server)|imaplib|logging/(config|handlers)"
    r"|mailbox|modulefinder|multiprocessing|optparse|pdb|pickletools|plistlib|poplib|profile|pstats"
    r"|pydoc|smtplib|socketserver|trace|unittest|wave|wsgiref|xml/(dom|etree)|xmlrpc)[./]"
    r"|encodings/(?!__init__|aliases|ascii|charmap|cp1252|cp437|idna|latin_1|utf_|\w+_escape)"
)
_UNUSED_IN_WHEELS = re.compile(
    r"numpy/(f2py|fft|ma|polynomial|testing|_pyinstaller|random/_examples)/"
    r"|.*(/tests/|_tests\.|/lapack_lite\.|/conftest\.py)"
)
_LESSON = ("lesson/**/*.py", "models/*.py", "pages/*.py", "sim/**/*.py", "ui/**/*.py")
_MODEL = ("models/browser/*.py", "models/heads/*.py", "models/backends/kv_cache.py")
_HOSTS = ("export/__init__.py", "export/classroom.py", "export/host.py", "export/*_host.py")
_SHOWN_AS_SOURCE = ("sim/loop.py", "sim/rule.py", "sim/textbook.py")


def python_files() -> Files:
    """With the code editor and the grader's sandbox. A browser can keep them for long."""
    exercise = tools.compressed(tools.zipped(tools.read(ASSETS.parent, *SANDBOXED)))
    files = _cached("python", {}, lambda: _python_files() | bundles.editor())
    return files | {"exercise.bin": exercise, "sandbox.html": sandbox.document()}


def python_is_cached() -> bool:
    return tools.cache_file(_cache_name("python", {})).is_file()


def server_archive() -> bytes:
    """For the exercise, the model and the grader. As source, which needs no Node.js."""
    modules = ("lesson/**/*.py", "models/*.py", "sim/**/*.py", "ui/live/*.py", *_MODEL, *_HOSTS)
    data = ("assets/texts/*/*.toml", "assets/runs/guessing*.json")
    return tools.compressed(tools.zipped(tools.read(ASSETS.parent, *modules, *data)))


def lesson_archive(more: Files) -> bytes:
    root = ASSETS.parent
    modules = tools.read(root, *_LESSON, *_MODEL, *_HOSTS)
    files = _cached("lesson", modules, lambda: _compiled(modules))
    # Beside its source, Python looks for a module's bytecode elsewhere, so it compiles these.
    files |= {name: modules[name] for name in _SHOWN_AS_SOURCE}
    files |= tools.read(
        root,
        "assets/texts/*/*.toml",
        "assets/runs/*.json",
        "assets/measured/*.json",
        "assets/decks/*.toml",
    )
    for name, heads in tools.read(root, "assets/heads/*.safetensors").items():
        files[name] = heads[: 8 + int.from_bytes(heads[:8], "little")]  # the card, and no weights
    return tools.compressed(tools.zipped(files | more))


def _python_files() -> Files:
    pyodide = packages.from_npm("pyodide", *PYODIDE_FILES)
    stdlib = tools.unzipped(pyodide["python_stdlib.zip"])
    stdlib = {name: file for name, file in stdlib.items() if not _UNUSED_STDLIB.match(name)}
    libraries = {
        name: file
        for wheel in packages.from_pip().values()
        for name, file in wheel.items()
        if name.endswith((".py", ".so")) and not _UNUSED_IN_WHEELS.match(name)
    }
    no_packages = json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}
    return {
        "pyodide-lock.js": f"export default {json.dumps(no_packages)};".encode(),
        # Many hosts do not know that .mjs is JavaScript.
        "pyodide.js": pyodide["pyodide.mjs"],
        "emscripten.bin": tools.compressed(pyodide["pyodide.asm.mjs"]),
        "interpreter.bin": tools.compressed(pyodide["pyodide.asm.wasm"]),
        "stdlib.bin": tools.compressed(tools.zipped(_compiled(stdlib))),
        "libraries.bin": tools.compressed(tools.zipped(_compiled(libraries))),
    }


def _compiled(files: Files) -> Files:
    node = tools.node_tool("node")
    pyodide = packages.from_npm("pyodide", *PYODIDE_FILES)
    # Under Node.js, Pyodide imports this one.
    ws = tools.read(packages.node_modules().parent, "node_modules/ws/**/*.*")
    return compiled(files, pyodide | ws, [node], "precompile_failed")


def compiled(files: Files, pyodide: Files, engine: Sequence[str], error_code: str) -> Files:
    """With each module replaced by its bytecode. `engine` is the command that runs JavaScript."""
    modules = {name: file for name, file in files.items() if name.endswith(".py")}
    scripts = {file.name: file.read_bytes() for file in (_PRECOMPILE, _HERE / "bytecode.py")}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        tools.write(pyodide | scripts, folder)
        (folder / "sources.zip").write_bytes(tools.zipped(modules))
        tools.run([*engine, _PRECOMPILE.name], folder, error_code)
        results = tools.unzipped((folder / "results.zip").read_bytes())
    return {name: file for name, file in files.items() if name not in modules} | results


def _cached(kind: str, inputs: Files, make: Callable[[], Files]) -> Files:
    name = _cache_name(kind, inputs)
    return tools.unzipped(tools.cached(name, lambda: tools.zipped(make()), tools.is_whole))


def _cache_name(kind: str, inputs: Files) -> str:
    recipe = tools.read(
        _HERE, "*.txt", "*.json", "bundles.py", "bytecode.py", "codemirror.js", "runtime.py"
    )
    return f"{kind}-{tools.digest(inputs | recipe | {'': _PRECOMPILE.read_bytes()})}.zip"
