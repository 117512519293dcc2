"""How long `draftlab explain-log` takes over 50 MB, from start to exit."""

import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.stage import DRAFTLAB
from benchmarks.tables import print_table
from cli.launch import ROOT
from lesson.serving.server_log import EXAMPLE, MAX_BYTES

_BYTES = 50_000_000


def _llama() -> str:
    accepted = random.randrange(100, 600)
    counts = f"{accepted / 600:.5f} ({accepted:5} accepted /   600 generated)"
    return f"draft acceptance = {counts}, mean len = {1 + accepted / 200:5.2f}\n"


def report() -> None:
    noise = '\x1b[32mINFO\x1b[0m: 127.0.0.1 - "POST /v1/chat/completions HTTP/1.1" 200 OK\n'
    logs: dict[str, Callable[[], str]] = {
        "vLLM, one line in twenty with metrics": lambda: 19 * noise + EXAMPLE + "\n",
        "vLLM, nothing but metrics": lambda: EXAMPLE + "\n",
        "llama.cpp, nothing but metrics": _llama,
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "server.log")
        for name, lines in logs.items():
            file.write_text("".join(lines() for _ in range(_BYTES // len(lines()))))
            rows.append([name, _timed(file, 0)])
        with file.open("ab") as stream:
            stream.truncate(MAX_BYTES + 1)
        rows.append(["Refusing one past the limit", _timed(file, 2)])
    print_table(["A 50 MB log", "Seconds"], rows)


def _timed(file: Path, status: int) -> str:
    started = time.perf_counter()
    done = subprocess.run([*DRAFTLAB, "explain-log", file], cwd=ROOT, capture_output=True)
    assert done.returncode == status, done.stderr
    return f"{time.perf_counter() - started:.1f}"
