"""A stand-in for the Hugging Face Hub on loopback, serving local folders."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

COMMIT = "a" * 40


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(request := f"{self.command} {self.path}")
        path = self.path.partition("?")[0].removeprefix("/api/models")
        owner, name, *rest = [*path.strip("/").split("/"), ""]
        folder = hub.folders.get(f"{owner}/{name}")
        if "Authorization" in self.headers and hub.rejects_tokens:
            self.answer(
                401, b"{}", {"X-Error-Message": "Invalid credentials in Authorization header"}
            )
        elif refusal := next((s for part, s in hub.refusals.items() if part in request), 0):
            self.answer(refusal, b"{}")
        elif folder is None:
            # Like the real Hub, it does not tell a stranger whether a private model exists.
            status = 404 if "Authorization" in self.headers else 401
            self.answer(status, b"{}", {"X-Error-Code": "RepoNotFound"})
        elif rest[0] == "tree":
            files = [
                {"type": "file", "path": file.name, "size": file.stat().st_size, "oid": COMMIT}
                for file in Path(folder).iterdir()
            ]
            self.answer(200, json.dumps(files).encode())
        elif rest[0] != "resolve":
            files = [{"rfilename": file.name} for file in Path(folder).iterdir()]
            about = {"id": f"{owner}/{name}", "sha": COMMIT, "siblings": files}
            self.answer(200, json.dumps(about).encode())
        elif name == "gated":
            status = 403 if "Authorization" in self.headers else 401
            self.answer(status, b"{}", {"X-Error-Code": "GatedRepo"})
        elif self.command == "GET" and rest[2].endswith(".safetensors") and hub.broken:
            self.answer(400, b"")
        else:
            content = Path(folder, rest[2]).read_bytes()
            if self.command == "GET" and rest[2].endswith(".safetensors"):
                time.sleep(hub.delay)
            etag = hashlib.sha256(content).hexdigest()
            self.answer(200, content, {"ETag": f'"{etag}"', "X-Repo-Commit": COMMIT})

    do_HEAD = do_GET

    def answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            with suppress(ConnectionError):  # the client was killed
                self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def fake_hub(folders):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as hub:
        hub.folders, hub.requests, hub.broken, hub.delay = folders, [], False, 0
        hub.rejects_tokens = False
        hub.refusals = {}  # the status to answer with, by a part of "METHOD /path"
        hub.url = f"http://127.0.0.1:{hub.server_port}"
        hub.weights_fetched = lambda: [
            line for line in hub.requests if line.startswith("GET") and ".safetensors" in line
        ]
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.shutdown()
