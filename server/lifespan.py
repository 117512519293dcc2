"""Starting and stopping the server."""

import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import streamlit as st
from streamlit import net_util

from server import access
from server.room import ROOM
from server.runner import RUNNER
from server.streamlit_host import plotly_figure

_OPEN_FILES = 8192


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Streamlit asks an outside service for this machine's address, to print it or to judge a
    # foreign origin. Nothing but a model download may leave the machine.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    _allow_a_class_of_connections()
    _release_phones_on_exit()
    if access.asked_for_a_classroom() or access.listening_beyond_loopback():
        access.presenter_key()
        # The first figure takes plotly most of a second, in which a whole class would be waiting.
        plotly_figure({"data": [{"type": "scatter"}, {"type": "bar"}]}).to_json()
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
