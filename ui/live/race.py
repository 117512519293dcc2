"""The live page: a bet, then the prompt form, the race, the recordings and saved runs."""

from html import escape

from lesson import recordings
from lesson.questions import bets
from lesson.runs import findings
from sim.records.run import RUN_FORMAT
from ui.drawing import current_texts, group, here
from ui.kit import files, prose
from ui.kit.ask import Slot
from ui.kit.prose import address, link, paragraph, tag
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
    session = live_session()
    shown = session.shown_run()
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
    show_recordings(session, shown)
    step.show_next_button()
    is_tree = any(round_.parents for round_ in shown.run.speculative.rounds)
    lede = paragraph("live.rows.tree" if is_tree else "live.rows.lede")
    prose.show(tag("h2", current_texts().html("live.rows.title")), lede)
    show_rows(shown.run)
    files.file_buttons(
        "live.files", RUN_FORMAT, None, lambda run: session.show_own(Shown(run, "file"))
    )


def show_recordings(session: LiveSession, shown: Shown) -> None:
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
    own = ""
    if session.own_run and shown is not session.own_run:
        own = link(texts("live.own_run"), address("live"), "pill")
    prose.show(tag("div", title, *links, own, css="pills"))
    if shown.run is recordings.recorded_run("spanish"):
        prose.show(prose.footnote("live.poor_spanish"))
