"""What the launchers do: install the lesson into .venv if need be, and hand over to `draftlab`.

Standard library only. `draftlab` calls back with --install-live (see cli/installing.py), and
scripts/test with --install-checks.
"""

import _thread
import logging
import os
import re
import shutil
import signal
import sqlite3
import sys
import sysconfig
import threading
import time
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib import metadata
from pathlib import Path
from subprocess import DEVNULL, Popen, call

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PACKAGES = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
UNFINISHED = VENV / "live.unfinished"  # models/installation.py looks for it
DOWNLOADS = VENV / "downloads"  # pip's temporary files: gigabytes, where /tmp may be small
PIP = [str(BIN / "python"), "-m", "pip", "--disable-pip-version-check", "--no-input"]
QUICKLY = ["--no-compile", "--prefer-binary"]  # Python compiles the few files that it imports


def main(arguments: list[str]) -> int:
    if arguments == ["--install-live"]:
        threading.Thread(target=stop_when_input_closes, daemon=True).start()
        install_live()
        return 0
    install_base("checks" if arguments == ["--install-checks"] else "lesson")
    if arguments == ["--install-checks"]:
        return 0
    os.environ["PATH"] = os.pathsep.join([str(BIN), *os.get_exec_path()])
    os.environ["DRAFTLAB_INSTALLER"] = "" if installed("live") else str(ROOT / "scripts/start.py")
    if os.name != "nt":
        os.execv(BIN / "draftlab", ["draftlab", *arguments])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no exec; Ctrl+C is the child's
    return call([BIN / "draftlab.exe", *arguments])


def install_base(part: str) -> None:
    if installed(part) and succeeds(*PIP, "--version"):
        return
    say("preparing")
    with alone():
        if not succeeds(*PIP, "--version"):
            run(sys.executable, "-m", "venv", "--clear", VENV)
        if installed(part):  # by another start, while this one waited
            return
        if part == "checks":
            pip_install("-r", "requirements-dev.txt", "--editable", ".")
        else:
            pip_install(*QUICKLY, *lesson_requirements())
            pip_install("--no-deps", "--editable", ".")
        # After an update, live mode is often complete already, and then pip needs no index.
        if any(VENV.glob(f"{PACKAGES}/torch")):
            UNFINISHED.touch()
            if succeeds(*PIP, "install", "--no-index", "-r", "requirements.txt"):
                record("live")
        record("lesson", part)


def install_live() -> None:
    with alone():
        if not installed("live"):
            UNFINISHED.touch()
            pip_install(*QUICKLY, "--only-binary=:all:", "-r", "requirements.txt", *lesson_pins())
            record("live")


def lesson_requirements() -> list[str]:
    text = (ROOT / "requirements.txt").read_text("utf-8").partition("\n# Live mode")[0]
    return re.findall(r"^\w[^#\n]*", text, re.MULTILINE)


def lesson_pins() -> list[str]:
    """Whatever a running server may have imported, held at the version that it has."""
    wanted, pins = lesson_requirements(), {}
    for requirement in wanted:
        name = re.split(r"[^\w.-]", requirement)[0]
        for found in metadata.distributions(name=name) if name not in pins else ():
            pins[name] = f"{name}=={found.version}"
            wanted += [each for each in found.requires or () if "extra ==" not in each]
    pins.pop("setuptools", None)  # torch needs a later one than venv brings
    return list(pins.values())


def fingerprint() -> str:
    files = [*sorted(ROOT.glob("requirements*.txt")), ROOT / "pyproject.toml"]
    return str(zlib.crc32(b"".join([bytes(ROOT), *map(Path.read_bytes, files)])))


def installed(part: str) -> bool:
    stamp = VENV / f"{part}.installed"
    whole = stamp.exists() and not stamp.with_suffix(".unfinished").exists()
    return whole and stamp.read_text() == fingerprint()


def record(*parts: str) -> None:
    for part in parts:
        (VENV / f"{part}.installed").write_text(fingerprint())
        (VENV / f"{part}.unfinished").unlink(missing_ok=True)


@contextmanager
def alone() -> Iterator[None]:
    """One installation at a time. SQLite's lock works everywhere, and ends with its process."""
    (ROOT / "build").mkdir(exist_ok=True)
    with closing(sqlite3.connect(ROOT / "build/install.lock", timeout=0.2)) as lock:
        while not lock.in_transaction:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_BUSY":
                    raise
        yield


def pip_install(*arguments: str) -> None:
    # pip would count a package that was cut short as whole. It writes INSTALLER after the files.
    for folder in VENV.glob(f"{PACKAGES}/*.dist-info"):
        if folder.name.startswith("~") or not (folder / "INSTALLER").exists():
            shutil.rmtree(folder)
    DOWNLOADS.mkdir(exist_ok=True)
    try:
        run(*PIP, "install", "--quiet", *arguments, TMPDIR=str(DOWNLOADS))
    finally:
        shutil.rmtree(DOWNLOADS, ignore_errors=True)


def run(*command: str | Path, **environment: str) -> None:
    """Standard output is kept for `draftlab`."""
    output, env = sys.stderr or DEVNULL, os.environ | environment
    process = Popen(command, cwd=ROOT, env=env, stdin=DEVNULL, stdout=output, stderr=output)
    try:
        while process.poll() is None:
            time.sleep(0.05)  # unlike wait(), this lets another thread interrupt
    finally:
        process.kill()
        process.wait()
    if process.returncode:
        raise ChildProcessError(process.returncode)


def succeeds(*command: str | Path) -> bool:
    with suppress(OSError):
        return call(command, cwd=ROOT, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL) == 0
    return False


def stop_when_input_closes() -> None:
    os.read(0, 1)
    _thread.interrupt_main(signal.SIGTERM)


def say(key: str) -> None:
    sys.path.insert(0, str(ROOT))
    from cli.language import preferences

    files = {file.parent.name: file for file in ROOT.glob("assets/texts/*/install.toml")}
    codes = [re.split(r"[-_.]", tag.lower())[0] for tag in [*preferences(sys.argv[1:]), "en"]]
    tables = (tomllib.loads(files[code].read_text("utf-8-sig")) for code in codes if code in files)
    # Unlike print, logging survives a full or closed standard error.
    logging.getLogger().warning(next(table[key] for table in tables if key in table))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that pip is stopped too
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, sqlite3.Error) as error:
        if not isinstance(error, ChildProcessError):  # which has had its say
            logging.getLogger().error("ERROR: %s", error)
        say("needs_x64" if sysconfig.get_platform() == "win-arm64" else "not_prepared")
        sys.exit(1)
