"""Hosts for a static site on loopback: the plainest there is, and real nginx."""

import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.stage import free_port, wait_until_listening

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@dataclass(frozen=True)
class Published:
    port: int
    path: str = ""

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/{self.path}"


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


class _FileServer(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_: object) -> None:
        """A browser that leaves a page hangs up on its downloads."""


@contextmanager
def file_host(folder: Path, path: str = "", port: int = 0) -> Iterator[Published]:
    """Python's own server, which neither compresses nor rewrites. `path` leads to the site."""
    with _FileServer(("127.0.0.1", port), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield Published(server.server_port, path)
        finally:
            server.shutdown()


@contextmanager
def nginx(folder: Path, server_block: str, path: str = "") -> Iterator[Published]:
    """One worker, with its own files in `folder`."""
    port, kinds = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
        + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        + f"server {{ listen 127.0.0.1:{port};\n{server_block} }} }}"
    )
    process = subprocess.Popen([NGINX or "nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_until_listening(process, port)
        yield Published(port, path)
    finally:
        process.kill()
        process.wait()
