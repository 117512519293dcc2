"""The static site's Python, editor and model, which run in the browser and never here."""

import logging
import threading
from dataclasses import dataclass, field

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from export import model, runtime, tools
from server import access
from server.browser_files import FOR_GOOD
from server.presenter_routes import presenter_only
from server.web import explained, json_body, texts_of
from sim.errors import DraftlabError

ROUTE = "lesson-python"
_KINDS = {"js": "text/javascript", "html": "text/html"}
_AS_IT_IS = {"Content-Encoding": "identity"}  # or Streamlit would compress it again for each phone


@dataclass
class CodeRuntime:
    files: tools.Files = field(default_factory=dict)
    settings: dict[str, object] | None = None  # for web/host/site/worker.js, once it is ready
    problem: DraftlabError | None = None
    busy: threading.Lock = field(default_factory=threading.Lock)

    def load_if_cached(self) -> None:
        if not self.settings and runtime.python_is_cached():
            self.fetch()

    def state(self) -> dict[str, object] | None:
        folder = model.cached()
        return self.settings and self.settings | {"model": folder and model.settings(folder)}

    def fetch(self, with_model: bool = False) -> None:
        if not self.busy.acquire(blocking=False):
            return
        try:
            self.problem = None
            third_party, ours = (runtime.python_files(), runtime.server_archive())
            vendor, lesson = (
                f"runtime-{tools.digest(third_party)}/",
                f"app-{tools.digest({'': ours})}/lesson.bin",
            )
            self.files = {vendor + name: file for name, file in third_party.items()} | {
                lesson: ours
            }
            python = (*(vendor + name for name in runtime.PYTHON), lesson)
            self.settings = {
                "runtime": vendor,
                "python": {name: len(self.files[name]) for name in python},
            }
            if with_model:
                model.made()
        except DraftlabError as error:
            logging.getLogger(__name__).warning(
                "The browser's runtime is not ready: %s", error.code
            )
            self.problem = error
        finally:
            self.busy.release()


RUNTIME = CodeRuntime()


def has_model() -> bool:
    return model.cached() is not None


def routes(base: str) -> list[Route]:
    return [
        Route(f"{base}/{ROUTE}/state", explained(_state)),
        Route(f"{base}/{ROUTE}/fetch", presenter_only(_fetch), methods=["POST"]),
        Route(f"{base}/{ROUTE}/model-{{digest}}/{{number:int}}.bin", _piece),
        Route(f"{base}/{ROUTE}/{{path:path}}", _file),
    ]


async def _state(request: Request) -> Response:
    await run_in_threadpool(RUNTIME.load_if_cached)
    # A problem may name the server's files.
    may_fetch, problem = access.admits(request.headers, request.cookies), RUNTIME.problem
    said = texts_of(request).error(problem) if problem and may_fetch else None
    state = {"settings": RUNTIME.state(), "fetching": RUNTIME.busy.locked(), "problem": said}
    return JSONResponse(state | {"may_fetch": may_fetch})


async def _fetch(request: Request) -> Response:
    asked = await json_body(request)  # which another site's page cannot send
    with_model = asked.get("needed") == "model"
    if with_model or not RUNTIME.settings:
        threading.Thread(target=RUNTIME.fetch, args=[with_model], daemon=True).start()
    return JSONResponse({})


def _piece(request: Request) -> Response:
    folder, asked = model.cached(), request.path_params
    if folder and model.settings(folder)["folder"] == f"model-{asked['digest']}/":
        file = folder / f"{asked['number']}.bin"
        if asked["number"] < len(model.settings(folder)["pieces"]):
            return FileResponse(file, headers=_AS_IT_IS, media_type="application/octet-stream")
    return Response(status_code=404)


async def _file(request: Request) -> Response:
    await run_in_threadpool(RUNTIME.load_if_cached)  # a tab may have outlived a restart
    if (file := RUNTIME.files.get(path := request.path_params["path"])) is None:
        return Response(status_code=404)
    kind = _KINDS.get(path.rpartition(".")[2], "application/octet-stream")
    return Response(file, media_type=kind, headers=FOR_GOOD)
