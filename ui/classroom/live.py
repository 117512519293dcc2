"""Real models on the projector: warmed up beforehand, and one key away from a recording."""

from contextlib import suppress
from html import escape

import streamlit as st

from lesson.recordings import recorded_run
from server.runner import RUNNER
from sim.errors import DraftlabError
from sim.records.run import Request
from ui.kit import prose
from ui.kit.language import current_texts
from ui.kit.prose import paragraph, tag
from ui.kit.run_views import Shown, show_race
from ui.live import work as live_work
from ui.live.session import LiveSession

_STARTED = "class_run_started"


def warm_up(session: LiveSession) -> None:
    """Once, as the presenter arrives. Nothing is downloaded in front of a class."""
    if "warmed_up" in st.session_state:
        return
    st.session_state["warmed_up"] = True
    if RUNNER.pair is None and session.models_are_here():
        request = Request(recorded_run("code").request.prompt, 4, max_new_tokens=6)
        with suppress(DraftlabError):  # busy: someone else is loading them
            RUNNER.start(
                session.choice,
                lambda pair, job: live_work.streamed_runs(request, [4], pair, job),
                lambda: True,
                0,
            )


def leave(session: LiveSession) -> None:
    """The slide has changed, so whatever it was running is no longer wanted."""
    session.abandon()
    session.own_run = None
    st.session_state.pop(_STARTED, None)


def show_prompt(recording: str) -> None:
    prompt = recorded_run(recording).request.prompt
    quoted = tag("p", tag("q", escape(prompt), translate="no"), css="big-prompt")
    prose.show(quoted, paragraph("teach.live.ready", "lede"))


def show_run(session: LiveSession, recording: str, *, recorded: bool) -> None:
    run = recorded_run(recording)
    live = not recorded and session.models_are_here()
    if live and _STARTED not in st.session_state:
        st.session_state[_STARTED] = True
        with session.problems_kept():
            session.race(session.choice, run.request, agreed_bytes=0)
    if session.job:
        session.show_status()
    elif live and session.own_run and session.own_run.run.finished:
        show_race(session.own_run)
    else:
        why = (current_texts()("teach.live.fell_back"),) if live else ()
        show_race(Shown(run, "recorded"), autoplay=True, caution=why)
