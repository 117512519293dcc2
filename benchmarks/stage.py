"""A real server on loopback and a real Chromium, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from playwright.sync_api import Browser, sync_playwright

from cli.launch import ROOT

DRAFTLAB = (sys.executable, "-c", "import sys, cli.launch; sys.exit(cli.launch.main())")


@dataclass(frozen=True)
class Server:
    port: int
    process: "subprocess.Popen[bytes]"

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def served(
    *arguments: str,
    command: Sequence[str] = (*DRAFTLAB, "--no-browser", "--port"),
    environment: Mapping[str, str] | None = None,
    folder: os.PathLike[str] = ROOT,
    port: int | None = None,
) -> Iterator[Server]:
    """`command` ends with the flag that takes the port."""
    port = port or free_port()
    # A crash in native code prints nothing without the fault handler.
    variables = {**os.environ, "PYTHONFAULTHANDLER": "1", **(environment or {})}
    process = subprocess.Popen([*command, str(port), *arguments], cwd=folder, env=variables)
    try:
        wait_until_listening(process, port)
        yield Server(port, process)
    except Exception as error:
        if process.poll() is not None:
            error.add_note(f"The server had ended, with status {process.returncode}.")
        raise
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    """The one named by CHROMIUM, or the system's, or else Playwright's own."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


def wait_until_listening(process: "subprocess.Popen[bytes]", port: int) -> None:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        # A connection alone may only have met the server's check that the port is free.
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1) as link:
            link.sendall(b"GET /_stcore/health HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
            if link.recv(4096).startswith(b"HTTP"):
                return
        time.sleep(0.1)
    raise RuntimeError("The server did not start")
