"""`/live`: real models, on this machine or recorded."""

from lesson import recordings
from ui import clock, live_controls, prose
from ui.language import current_texts
from ui.live_session import live_session
from ui.prose import paragraph, tag
from ui.run_views import Shown, show_race, show_rows
from ui.steps import current_step
from ui.views import Action, view

texts = current_texts()
step = current_step("live")
session = live_session()
shown = session.shown_run()
step.introduce()


def start_sweep(_: Action) -> None:
    with session.problems_kept():
        session.sweep_windows(shown.run.request)


if step.name == "race":
    live_controls.show_form(session)
    session.show_status()
    if not session.job:
        show_race(shown)
        step.lead_on()
        live_controls.show_recordings(shown)
        if shown.run.speculative.rounds:
            prose.show(tag("h2", texts.html("live.rows.title")), paragraph("live.rows.lede"))
            show_rows(shown.run)
        live_controls.show_files(session, shown)
elif step.name == "clock":
    clock.show_clock(shown)
    step.lead_on()
    prose.show(tag("h2", texts.html("live.sweep.title")), paragraph("live.sweep.lede"))
    if session.models_are_here() and not session.job:
        label = texts("live.sweep.start", count=len(recordings.SWEEP_WINDOWS))
        view("button", on_action=start_sweep, label=label)
    session.show_status()
    if not session.job:
        recorded = [Shown(run, "recorded") for run in recordings.recorded_sweep()]
        clock.show_sweep(session.sweep or recorded)
