"""Where a run's time went, and how the theory compares with the clock."""

from collections.abc import Sequence
from dataclasses import asdict
from html import escape
from textwrap import shorten

from sim.records import timing
from sim.records.run import Run
from sim.records.timing import Measurement
from sim.simulator import Setting
from ui.kit import figures, prose
from ui.kit.figures import Curve
from ui.kit.language import current_texts
from ui.kit.prose import link, paragraph, tag
from ui.kit.run_views import Shown, cautions, provenance_line, setup
from ui.screens.simulator import simulator_address


def _source_line(shown: Shown, *details: str) -> str:
    run = shown.run
    prompt = current_texts()("run.quoted", text=shorten(run.request.prompt, 80, placeholder="…"))
    line = provenance_line(shown.source, run.origin, *details, prompt)
    return line + "".join(map(prose.notice, cautions(shown)))


def show_clock(shown: Shown) -> None:
    run = shown.run
    measured = timing.measure(run) if run.finished else None
    if measured is None:
        prose.show(
            _source_line(shown, *setup(run)), prose.notice(current_texts()("live.clock.too_short"))
        )
        return
    prose.show(_source_line(shown, *setup(run)), _time_bars(run), _theory_and_clock(run, measured))


def show_sweep(runs: Sequence[Shown]) -> None:
    texts = current_texts()
    measured = {
        shown.run.request.window or 0: measurement
        for shown in runs
        if shown.run.finished and (measurement := timing.measure(shown.run))
    }
    if len(measured) < 2:
        prose.show(prose.notice(texts("live.clock.too_short")))
        return
    windows = list(measured)
    observed = [measurement.observed_speedup for measurement in measured.values()]
    predicted = [measurement.predicted_speedup for measurement in measured.values()]
    best = max(zip(observed, windows, strict=True))
    summary = texts("live.sweep.summary", speedup=best[0], window=best[1])
    prose.show(_source_line(runs[0], setup(runs[0].run)[0]), tag("p", escape(summary)))
    curves = [
        Curve(texts("live.clock.observed"), windows, observed),
        Curve(texts("live.clock.predicted"), windows, predicted, figures.PURPLE, "dash"),
    ]
    figures.line_chart(curves, [], along="window", description=summary)


def _time_bars(run: Run) -> str:
    texts = current_texts()
    longest = max(run.plain.seconds, run.speculative.seconds)
    bars = []
    for lane, trace in (("plain", run.plain), ("speculative", run.speculative)):
        spent = asdict(timing.time_spent(trace))
        if not trace.drafted:
            spent["rest"] += spent.pop("drafting")
        segments = (
            tag("span", css=f"time {part}", style=f"width:{seconds / longest:.2%}")
            for part, seconds in spent.items()
        )
        key = (
            tag(
                "span",
                tag("i", css=f"time {part}"),
                escape(texts(f"live.clock.part.{part}", seconds=seconds)),
            )
            for part, seconds in spent.items()
        )
        total = texts("tokens.seconds", seconds=trace.seconds)
        bars += [
            tag("h2", escape(f"{texts(f'tokens.{lane}')}: {total}"), css="small"),
            tag("div", *segments, css="time-bar"),
            tag("p", *key, css="time-key"),
        ]
    return tag("div", *bars)


def _theory_and_clock(run: Run, measured: Measurement) -> str:
    texts = current_texts()

    def figure(label: str, speedup: float) -> str:
        number = tag("strong", texts.number(speedup, "2") + "×")
        return tag("div", number, escape(texts(f"live.clock.{label}")), css=f"finding {label}")

    is_tree = any(round_.parents for round_ in run.speculative.rounds)
    window = (run.request.drafter == "model" and run.request.window) or round(measured.window)
    setting = Setting(measured.acceptance, window, measured.draft_cost, measured.verify_cost)
    return tag(
        "div",
        paragraph("live.clock.measured", **asdict(measured)),
        tag(
            "div",
            figure("predicted", measured.predicted_speedup),
            figure("observed", measured.observed_speedup),
            link(texts("live.clock.open_simulator"), simulator_address(setting), "button"),
            css="findings",
        ),
        paragraph("live.clock.method", "aside", speedup=run.speedup),
        paragraph("live.clock.auto", "aside") if run.request.window is None else "",
        paragraph("live.clock.tree", "aside") if is_tree else "",
    )
