"""One student's Python, in a Deno process that has no files, network or environment of ours.

Its limit is on processor time after the start, so that a busy machine changes no grade.
"""

import os
import queue
import subprocess
import threading
from concurrent.futures import CancelledError
from contextlib import suppress

import psutil

from cli.grading.runtime import SCRIPT, Runtime
from lesson.grading.scoring import GIGABYTES, StoppedError
from sim.errors import DraftlabError

_MOST_BYTES_IN_ALL = (GIGABYTES + 1) * 2**30  # Deno limits only Python's, so the rest is watched
_LONGEST_ANSWER = 8_000_000
_LOOK_EVERY = 0.05
# Code that waits for ever uses no processor time. Even a very busy machine gives more than this.
_LOOKS_WITHOUT_WORK, _LEAST_WORK = 600, 0.1
_STARTING_SECONDS = 120
_OPTIONS = (
    *("--quiet", "--no-prompt", "--no-config", "--no-remote", "--no-npm", "--allow-read=."),
    # V8's optimising compiler costs more than it saves in so short a run.
    f"--v8-flags=--liftoff-only,--wasm-max-mem-pages={GIGABYTES * 2**14}",
)


class Sandbox:
    def __init__(self, runtime: Runtime, cancelled: threading.Event) -> None:
        self._runtime, self._cancelled = runtime, cancelled
        self._child: subprocess.Popen[bytes] | None = None

    def allow(self, seconds: float) -> None:
        """That much processor time from now, for all that is asked until the next call."""
        if not self._child:
            self._start()
        self._limit = self._used() + seconds

    def foresee(self, request: str) -> None:
        """This one can be waited for, so it is asked only what is needed."""

    def ask(self, request: str) -> str:
        assert self._child
        assert self._child.stdin
        with suppress(OSError):  # it has ended, which the answer will show
            self._child.stdin.write(request.encode() + b"\n")
            self._child.stdin.flush()
        return self._next_line()

    def close(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(OSError), child:  # which closes its pipes, and waits for it
                child.kill()

    def _start(self) -> None:
        folder, said = self._runtime.folder, []
        # Below a file, so that Deno can keep nothing from one student for the next.
        settings = {"DENO_DIR": str(folder / SCRIPT / "none"), "DENO_NO_UPDATE_CHECK": "1"}
        settings |= {"NO_COLOR": "1", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
        try:
            # In a group of its own, or Ctrl+C would end it first, and count as its crash.
            self._child = child = subprocess.Popen(
                [self._runtime.deno, "run", *_OPTIONS, SCRIPT],
                cwd=folder,
                env=settings,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            self._process, self._limit = psutil.Process(child.pid), float(_STARTING_SECONDS)
            self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
            threading.Thread(target=_read, args=(child, self._lines), daemon=True).start()
            while (line := self._next_line()) != "ready":
                said.append(line)
        except (OSError, psutil.Error, StoppedError) as error:
            detail = next((line for line in said if "error" in line.lower()), str(error))
            raise DraftlabError(
                "sandbox_failed", detail=detail[:200], path=folder.parent
            ) from error

    def _next_line(self) -> str:
        looks, used_before = 0, self._used()
        while not self._cancelled.is_set():
            try:
                line = self._lines.get(timeout=_LOOK_EVERY)
            except queue.Empty:
                line = None
            if line is not None and not line.endswith(b"\n"):
                raise StoppedError("crashed")
            if (used := self._used()) > self._limit:
                raise StoppedError("timeout")
            if line:
                return line.decode(errors="replace").strip()
            with suppress(psutil.Error):
                if self._process.memory_info().rss > _MOST_BYTES_IN_ALL:
                    raise StoppedError("memory")
            looks += 1
            if used - used_before > _LEAST_WORK:
                looks, used_before = 0, used
            elif looks > _LOOKS_WITHOUT_WORK:
                raise StoppedError("timeout")
        raise CancelledError

    def _used(self) -> float:
        with suppress(psutil.Error):
            return float(sum(self._process.cpu_times()[:2]))
        return 0


def _read(child: "subprocess.Popen[bytes]", lines: "queue.SimpleQueue[bytes]") -> None:
    """The last one that it passes on is not a whole line."""
    assert child.stdout
    total = 0
    with suppress(OSError, ValueError):
        while (line := child.stdout.readline(_LONGEST_ANSWER)).endswith(b"\n"):
            if (total := total + len(line)) > _LONGEST_ANSWER:
                break
            lines.put(line)
    lines.put(b"")
