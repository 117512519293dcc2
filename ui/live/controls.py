"""The live page's controls: the prompt form, the recordings, and saved runs."""

from html import escape

import streamlit as st

from lesson import recordings
from lesson.runs import findings
from models import catalog, installation
from server import access
from server.runner import RUNNER
from sim import limits
from sim.drafters.kinds import DRAFTERS
from sim.errors import DraftlabError
from sim.records.run import RUN_FORMAT, Request
from ui.kit import files, prose
from ui.kit.language import current_texts
from ui.kit.prose import link, paragraph, tag
from ui.kit.run_views import Shown
from ui.kit.views import Action, view
from ui.live.session import LiveSession, check_heads, offered_pairs


def show_form(session: LiveSession, shown: Shown) -> None:
    if not access.is_presenter():
        prose.say("live.presenter_only", "notice")
        return
    if installation.obstacle():
        prose.say("install.absent", "notice")
        return
    texts, pairs = current_texts(), offered_pairs()
    sizes = [RUNNER.download_bytes(pair) for pair in pairs]

    def run(action: Action) -> None:
        with session.problems_kept():
            offered = limits.Limit(0, len(pairs) - 1, whole=True)
            index = int(offered.read("pair", action.get("pair")))
            session.race(pairs[index], _request(action), agreed_bytes=sizes[index] or 0)

    view(
        "live-form",
        texts=["live.form", "tokens"],
        on_action=run,
        prompts=[
            {"label": texts(f"live.prompt.{name}"), "text": prompt}
            for name, prompt in recordings.PROMPTS.items()
        ],
        pairs=[
            {
                "label": findings.short_name(pair.target),
                "download": size,
                "fast": _fits_the_fastest(pair),
            }
            for pair, size in zip(pairs, sizes, strict=True)
        ],
        drafters=[(name, texts(f"drafters.{name}.name")) for name in DRAFTERS],
        fastest=recordings.fastest_drafter(),
        longest_prompt=limits.PROMPT_CHARACTERS,
        suggested=shown.run.request.prompt if "recording" in st.query_params else None,
        running=session.job is not None,
    )


def show_recordings(shown: Shown) -> None:
    texts = current_texts()
    links = (
        link(
            texts(f"live.prompt.{name}"),
            f"?recording={name}",
            "pill",
            data_keep="top",
            aria_current="true" if shown.run is recordings.recorded_run(name) else None,
        )
        for name in recordings.ON_SHOW
    )
    title = tag("span", escape(texts("live.recordings")))
    prose.show(tag("div", title, *links, css="pills"), paragraph("live.poor_spanish", "aside"))


def show_files(session: LiveSession, shown: Shown) -> None:
    def open_run(action: Action) -> None:
        try:
            session.show_own(Shown(files.opened(action, RUN_FORMAT), "file"))
        except DraftlabError as error:
            st.session_state["run_file_problem"] = error

    problem = st.session_state.pop("run_file_problem", None)
    savable = shown.run if shown.run.finished else None
    files.file_buttons(
        "live.files", RUN_FORMAT, savable, open_run, problem and current_texts().error(problem)
    )


def _fits_the_fastest(pair: catalog.PairChoice) -> bool:
    try:
        check_heads(pair, recordings.fastest_drafter())
    except DraftlabError:
        return False
    return True


def _request(action: Action) -> Request:
    def number(name: str, limit: limits.Limit) -> float:
        return limit.read(name, action.get(name))

    prompt = str(action.get("prompt", ""))
    # The browser sends a huge paste cut short, with its true length.
    if isinstance(count := action.get("characters"), int) and count > limits.PROMPT_CHARACTERS:
        raise DraftlabError("prompt_characters", count=count, limit=limits.PROMPT_CHARACTERS)
    drafter = next((name for name in DRAFTERS if name == action.get("drafter")), "model")
    return Request(
        prompt,
        None if action.get("auto") else int(number("window", limits.WINDOW)),
        int(number("length", limits.NEW_TOKENS)),
        number("temperature", limits.TEMPERATURE),
        drafter=drafter,
    )
