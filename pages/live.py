"""`/live`: real models, on this machine or recorded."""

from lesson import recordings
from lesson.questions import bets
from lesson.runs.findings import models
from ui.kit import ask, prose
from ui.kit.language import current_texts
from ui.kit.prose import address, link, paragraph, tag
from ui.kit.run_views import Shown, provenance_line, show_race, show_rows
from ui.kit.steps import current_step
from ui.kit.views import Action, view
from ui.live import clock, drafting_game
from ui.live import controls as live_controls
from ui.live.session import live_session

texts = current_texts()
step = current_step("live")
session = live_session(step.name)
shown = session.shown_run()
step.introduce()


def start_sweep(_: Action) -> None:
    with session.problems_kept():
        session.sweep_windows(shown.run.request)


def bet_on_a_prompt() -> None:
    rates = bets.acceptance_by_prompt()
    best = max(rates, key=rates.__getitem__)
    options = {name: texts(f"live.bet.{name}") for name in rates}
    given = ask.choose(ask.Slot("live.bet"), texts("live.bet.question"), options, best)
    if given:
        rows = [(texts(f"live.prompt.{n}"), r, texts.number(r, "%")) for n, r in rates.items()]
        origin = recordings.recorded_run(best).origin
        prose.show(
            prose.bars(rows, "green wide"),
            provenance_line("recorded", origin, models(origin, texts)),
        )
        ask.tell(given == best, "live.bet.lesson", best=rates[best], worst=min(rates.values()))
        onward = address("live", step="race", recording=given)
        prose.show(link(texts("live.bet.run_it"), onward, "button primary next"))


if step.name == "bet":
    bet_on_a_prompt()
elif step.name == "drafter":
    drafting_game.play(session)
    step.lead_on()
elif step.name == "race":
    live_controls.show_form(session, shown)
    session.show_status()
    if not session.job:
        show_race(shown)
        step.lead_on()
        live_controls.show_recordings(shown)
        if shown.run.speculative.rounds:
            is_tree = any(round_.parents for round_ in shown.run.speculative.rounds)
            lede = paragraph("live.rows.tree" if is_tree else "live.rows.lede")
            prose.show(tag("h2", texts.html("live.rows.title")), lede)
            show_rows(shown.run)
        live_controls.show_files(session, shown)
elif step.name == "clock":
    clock.show_clock(shown)
    step.lead_on()
    prose.show(tag("h2", texts.html("live.sweep.title")), paragraph("live.sweep.lede"))
    if session.models_are_here(shown.run.request.drafter) and not session.job:
        label = texts("live.sweep.start", count=len(recordings.SWEEP_WINDOWS))
        view("button", on_action=start_sweep, label=label)
    session.show_status()
    if not session.job:
        recorded = [Shown(run, "recorded") for run in recordings.recorded_sweep()]
        clock.show_sweep(session.sweep or recorded)
