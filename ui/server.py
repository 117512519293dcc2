"""What the server offers beside Streamlit's own routes."""

import asyncio
import hashlib
import json
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import net_util

from lesson import ASSETS
from ui.engine import ENGINE

_SCRIPTS = ASSETS / "js"
_STREAM_SECONDS = 0.08


@cache
def scripts_path() -> str:
    """Named after the scripts' content, so that no browser keeps old ones after an upgrade."""
    content = b"".join(file.read_bytes() for file in sorted(_SCRIPTS.rglob("*.js")))
    return f"lesson-scripts/{hashlib.sha256(content).hexdigest()[:12]}"


def routes() -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say text/plain
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Mount(f"{base}/{scripts_path()}", StaticFiles(directory=_SCRIPTS)),
        Route(f"{base}/lesson-jobs/{{id}}", _stream_job),
    ]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Streamlit asks an outside service for this machine's address, to print it or to judge a
    # foreign origin. Nothing but a model download may leave the machine.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    yield
    ENGINE.shut_down()


async def _stream_job(request: Request) -> Response:
    """A job's events. Rerunning a script for each would compete with the run being timed."""
    job = ENGINE.find(request.path_params["id"])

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
