"""Seconds until a fresh copy serves the lesson: `python -m benchmarks.first_start`."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.stage import free_port
from benchmarks.tables import print_table
from cli.launch import ROOT

_STARTS = {
    "`scripts/run`, with live mode behind it": "exec scripts/run",
    "Installing requirements.txt first": '"$PYTHON" -m venv .venv'
    " && .venv/bin/pip install --quiet -r requirements.txt --editable . && exec .venv/bin/draftlab",
}


def _seconds(start: str, folder: Path) -> float:
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".venv", ".git", "node_modules"))
    port, started = free_port(), time.perf_counter()
    process = subprocess.Popen(
        f"{start} --no-browser --host 127.0.0.1 --port {port}",
        shell=True,
        cwd=folder,
        env=os.environ | {"PYTHON": sys.executable, "PIP_NO_CACHE_DIR": "1"},
        stdout=sys.stderr,
    )
    try:
        while process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
                return time.perf_counter() - started
            time.sleep(0.1)
    finally:
        process.kill()
        process.wait()
    raise RuntimeError(f"The server did not start: {start}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            (name, f"{_seconds(start, Path(scratch, str(index))):.0f}")
            for index, (name, start) in enumerate(_STARTS.items())
        ]
    print_table(["First start, with no pip cache", "Seconds until the port answers"], rows)
