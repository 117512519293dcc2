"""The live page: a bet, then the prompt form, the race, the recordings and saved runs."""

from collections.abc import Sequence

from lesson import recordings
from lesson.questions import bets
from lesson.runs import findings
from sim.records.run import RUN_FORMAT
from ui.drawing import current_texts, group, here
from ui.kit import files, prose
from ui.kit.ask import Slot
from ui.kit.prose import address, link, tag
from ui.kit.run_views import Shown, provenance_line, show_race, show_rows
from ui.kit.steps import Step
from ui.live.form import show_form
from ui.live.session import LiveSession, live_session


def bet(step: Step) -> None:
    step.introduce()
    texts, rates = current_texts(), bets.acceptance_by_prompt()
    if given := Slot("live.bet", bets.easiest_prompt()).ask():
        rows = [(texts(f"live.prompt.{n}"), r, texts.number(r, "%")) for n, r in rates.items()]
        origin = recordings.recorded_run(given).origin
        source = provenance_line("recorded", origin, findings.models(origin, texts))
        prose.show(prose.bars(rows, "green wide"), source)
        step.show_next_button()


def race(step: Step) -> None:
    step.introduce()
    texts, session = current_texts(), live_session()
    shown = session.shown_run()
    with group("choice-of-run"):
        if not (session.job or here().is_figure):
            _offer(_first_choices(), shown, _back_to_own_run(session, shown))
    with group("shown-run"):
        if session.job:
            session.show_status()
        else:
            show_race(shown, autoplay=shown.source == "recorded", savable=True)
    if here().is_figure:
        return
    show_form(session, shown)
    if session.job:
        return
    session.show_status()
    with group("about-the-run"):
        notes = {"spanish": "poor_spanish", _first_choices()[0]: "other_pair"}
        for name, note in notes.items():
            if shown.run is recordings.recorded_run(name):
                prose.say(f"live.{note}", "aside")
    with group("every-round", fold=texts("live.rows.title")):
        is_tree = any(round_.parents for round_ in shown.run.speculative.rounds)
        prose.say("live.rows.tree" if is_tree else "live.rows.lede")
        show_rows(shown.run)
    with group("more-runs", fold=texts("live.recordings")):
        _offer([name for name in recordings.ON_SHOW if name not in _first_choices()], shown)
        files.file_buttons(
            "live.files", RUN_FORMAT, None, lambda run: session.show_own(Shown(run, "file"))
        )
    step.show_next_button()


def _first_choices() -> list[str]:
    """The run that the page opens on, and the kinds of text that the bet compared."""
    return [current_texts()("live.first_recording"), *bets.acceptance_by_prompt()]


def _back_to_own_run(session: LiveSession, shown: Shown) -> str:
    if session.own_run and shown is not session.own_run:
        return link(current_texts()("live.own_run"), address("live"), "pill")
    return ""


def _offer(names: Sequence[str], shown: Shown, *others: str) -> None:
    links = (
        link(
            current_texts()(f"live.prompt.{name}"),
            f"?recording={name}",
            "pill",
            data_keep="top",
            aria_current="true" if shown.run is recordings.recorded_run(name) else None,
        )
        for name in names
    )
    prose.show(tag("div", *links, *others, css="pills"))
