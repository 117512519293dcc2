"""Real models on the projector: warmed up beforehand, and one key away from a recording."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape

from lesson.recordings import recorded_run
from sim.errors import DraftlabError
from ui.drawing import current_texts, here
from ui.kit import prose
from ui.kit.prose import tag
from ui.kit.run_views import Shown, show_race
from ui.kit.views import view
from ui.live.session import LiveSession, live_session
from ui.live.work import streamed_runs


def warm_up(session: LiveSession) -> None:
    """Once, as the presenter arrives. Nothing is downloaded in front of a class."""
    models, state = here().host.models, here().host.state
    if models and not models.times and "warmed_up" not in state and session.models_are_here():
        state["warmed_up"] = True
        request = replace(recorded_run("code").request, max_new_tokens=6)
        with suppress(DraftlabError):  # busy: someone else is loading them
            models.start(session.choice, partial(streamed_runs, request, [None]), 0)


def show_prompt(recording: str) -> None:
    if here().arrived:  # going back to here is the way to run it again
        live_session().class_runs.pop(recording, None)
    run = recorded_run(recording)
    quoted = tag("p", tag("q", escape(run.request.prompt), translate="no"), css="big-prompt")
    prose.show(quoted)
    view("cast", texts=["stage"], words=["?"] * (run.request.window or 1))
    prose.say("teach.live.ready", "lede")


def show_run(recording: str, *, recorded: bool, warnings: tuple[str, ...]) -> None:
    texts, session, run = current_texts(), live_session(), recorded_run(recording)
    live = not recorded and session.models_are_here()
    if live and here().arrived and recording not in session.class_runs:
        work = partial(streamed_runs, run.request, [None])
        try:
            session.start_runs(
                session.choice, work, lambda runs: session.class_runs.update({recording: runs[0]})
            )
        except DraftlabError as error:
            session.problem = error
    if session.job:
        session.show_status()
    elif live and recording in session.class_runs:
        show_race(session.class_runs[recording], caution=tuple(map(texts, warnings)))
    else:
        busy = session.problem and session.problem.code.startswith("busy")
        why = (texts(f"teach.live.{'busy' if busy else 'fell_back'}"),) if live else ()
        show_race(Shown(run, "recorded"), autoplay=True, caution=why or tuple(map(texts, warnings)))
