"""What the server offers beside Streamlit's own routes."""

import asyncio
import json
import mimetypes
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import net_util

from server import access, join, presenter_routes
from server.room import ROOM
from server.runner import RUNNER
from ui.kit import figures
from ui.kit.views import SCRIPTS, scripts_path
from ui.screens import serving_log

_STREAM_SECONDS = 0.08
_OPEN_FILES = 8192


def routes() -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say text/plain
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Mount(f"{base}/{scripts_path()}", StaticFiles(directory=SCRIPTS)),
        Route(f"{base}/lesson-jobs/{{id}}", presenter_routes.presenter_only(_stream_job)),
        Route(f"{base}/{serving_log.ROUTE}", serving_log.read_log, methods=["POST"]),
        *join.routes(base),
        *presenter_routes.routes(base),
    ]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Streamlit asks an outside service for this machine's address, to print it or to judge a
    # foreign origin. Nothing but a model download may leave the machine.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    _allow_a_class_of_connections()
    _release_phones_on_exit()
    if access.asked_for_a_classroom() or access.listening_beyond_loopback():
        access.presenter_key()
        figures.warm_up()
    yield
    RUNNER.shut_down()


def _allow_a_class_of_connections() -> None:
    """The usual limit on open files is 256 on macOS and 1024 on Linux, and a phone takes two."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _release_phones_on_exit() -> None:
    """uvicorn waits for open requests before it says it is stopping, and phones hold theirs."""
    if threading.current_thread() is not threading.main_thread():
        return
    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(stop := signal.getsignal(number)):

            def release(*details: Any, stop: Callable[..., object] = stop) -> None:
                ROOM.close()
                stop(*details)

            signal.signal(number, release)


async def _stream_job(request: Request) -> Response:
    """A job's events. Rerunning a script for each would compete with the run being timed."""
    job = RUNNER.find(request.path_params["id"])

    async def events() -> AsyncIterator[str]:
        sent = 0
        while job:
            done = job.done  # read first, so that no last event is missed
            if fresh := job.events[sent:]:
                sent += len(fresh)
                yield f"data: {json.dumps(fresh)}\n\n"
            if done:
                break
            await asyncio.sleep(_STREAM_SECONDS)
        yield "event: done\ndata:\n\n"

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(events(), media_type="text/event-stream", headers=headers)
