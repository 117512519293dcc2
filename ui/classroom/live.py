"""Real models on the projector: warmed up beforehand, and one key away from a recording."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape

from lesson.classroom.deck_file import LONGEST_PROMPT
from lesson.recordings import recorded_run
from sim.errors import DraftlabError
from sim.records.run import Request
from ui.drawing import Action, current_texts, group, here
from ui.kit import prose, url
from ui.kit.prose import tag
from ui.kit.run_views import Shown, show_race
from ui.kit.views import view
from ui.live import own_model
from ui.live.session import LiveSession, live_session
from ui.live.work import streamed_runs


def warm_up(session: LiveSession) -> None:
    """Once, as the presenter arrives. Nothing is downloaded in front of a class."""
    models, state = here().host.models, here().host.state
    if models and not models.pair and "warmed_up" not in state and session.models_are_here():
        state["warmed_up"] = True
        request = replace(recorded_run("code").request, max_new_tokens=6)
        with suppress(DraftlabError):  # busy: someone else is loading them
            models.start(session.choice, partial(streamed_runs, request, [None]), 0)


def called_prompt() -> str:
    """One that the class called out."""
    typed = here().host.query.get("ask", "").strip()
    if len(typed) > LONGEST_PROMPT:
        url.ignore("ask")
        return ""
    return typed


def show_prompt(prompt: str, usual: str) -> None:
    session = live_session()
    if here().arrived:  # going back to here is the way to run it again
        session.forget(f"class.{prompt}")
    if session.models_are_here() or here().host.own_model == "ready":
        view(
            "classroom/called-prompt",
            texts=["teach.live"],
            prompt=prompt,
            usual=usual,
            longest=LONGEST_PROMPT,
        )
    else:
        prose.show(tag("p", tag("q", escape(prompt), translate="no"), css="big-prompt"))
    view("story/cast", texts=["stage"], words=["?"] * 4)
    prose.say("teach.live.ready", "lede")


def show_run(prompt: str, recording: str, *, recorded: bool, warnings: tuple[str, ...]) -> None:
    texts, session, run = current_texts(), live_session(), recorded_run(recording)
    live, same = not recorded and session.models_are_here(), prompt == run.request.prompt
    own = not (recorded or live) and here().host.own_model == "ready"
    kept = session.runs(f"class.{prompt}")
    if live and here().arrived and not kept:
        work = partial(streamed_runs, replace(run.request, prompt=prompt), [None])
        try:
            session.start_runs(f"class.{prompt}", session.choice, work)
        except DraftlabError as error:
            session.problem = error
    if session.job:
        session.show_status()
    elif kept and (live or own):
        show_race(kept[0], caution=tuple(map(texts, warnings * same)))
    else:
        busy = session.problem and session.problem.code.startswith("busy")
        why = [texts(f"teach.live.{'busy' if busy else 'fell_back'}")] * live
        why += [] if same else [texts("teach.live.another")]
        caution = (" ".join(why),) if why else tuple(map(texts, warnings))
        with group("shown-run"):
            show_race(Shown(run, "recorded"), autoplay=True, caution=caution)
        if own:
            _offer_own_run(session, replace(run.request, prompt=prompt))


def _offer_own_run(session: LiveSession, request: Request) -> None:
    def keep(action: Action) -> None:
        session.keep(f"class.{request.prompt}", own_model.finished_run(action))

    asked = {"prompt": request.prompt, "auto": True, "drafter": own_model.DRAFTERS[0]}
    asked |= {"length": request.max_new_tokens, "temperature": request.temperature}
    view("live/own-run", texts=own_model.TEXTS, on_action=keep, request=asked)
