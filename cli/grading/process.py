"""A student's function in a process of its own. The limits catch accidents: this is no sandbox."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from lesson import ASSETS

GIGABYTES = 1
INTERRUPTED = threading.Event()
_LOOK_EVERY = 0.025
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def attempt(request: Mapping[str, object], seconds: float) -> dict[str, Any] | str:
    """What lesson/exercises/attempt.py answers, or else "timeout", "memory" or "crashed"."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "request").write_text(json.dumps(request), "utf-8")
        child = subprocess.Popen(
            [sys.executable, "-m", "lesson.exercises.attempt", "request", "result"],
            cwd=folder,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": str(ASSETS.parent)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        why = _watch(child, Path(folder, "result"), seconds)
        with suppress(OSError, ValueError):
            return dict(json.loads(Path(folder, "result").read_text("utf-8")))
        return why


def _watch(child: "subprocess.Popen[bytes]", result: Path, seconds: float) -> str:
    """Until it has answered or passed a limit. Then it is ended, with whatever it has started."""
    deadline, family, why = time.monotonic() + seconds, {psutil.Process(child.pid)}, ""
    while not why:
        with suppress(subprocess.TimeoutExpired):
            child.wait(_LOOK_EVERY)
        used = 0
        for member in [*family]:
            with suppress(psutil.Error):
                used += member.memory_info().rss
                family.update(member.children())
        if child.poll() is not None or INTERRUPTED.is_set() or result.exists():
            why = "crashed"  # if there is no result
        elif used > GIGABYTES * 1e9:
            why = "memory"
        elif time.monotonic() > deadline:
            why = "timeout"
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    child.wait()
    return why
