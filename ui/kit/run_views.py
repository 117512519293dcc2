"""Showing a real run, whether it was live, recorded or opened from a file."""

from dataclasses import asdict, dataclass
from html import escape
from typing import Literal

from lesson.runs import findings
from lesson.runs.rows import token_rows
from sim.records.run import Origin, Run
from sim.trace import Round, Trace
from ui.drawing import current_texts
from ui.kit.prose import tag
from ui.kit.views import view

Source = Literal["live", "recorded", "file"]


@dataclass(frozen=True)
class Shown:
    """A run never travels without where it came from, so that no recording can pass as live."""

    run: Run
    source: Source
    disturbed: bool = False  # others kept the server busy while it was being timed


def provenance(source: Source, origin: Origin, *details: str) -> dict[str, str]:
    return {
        "source": source,
        "badge": current_texts()(f"run.source.{source}"),
        "detail": " · ".join([origin.hardware, origin.date, *details]),
    }


def provenance_line(source: Source, origin: Origin, *details: str) -> str:
    said = provenance(source, origin, *details)
    badge = tag("span", escape(said["badge"]), css=f"badge {source}")
    return tag("p", badge, " ", escape(said["detail"]), css="provenance")


def cautions(shown: Shown) -> list[str]:
    return [current_texts()("run.disturbed")] if shown.disturbed else []


def setup(run: Run) -> tuple[str, str]:
    texts = current_texts()
    return findings.models(run.origin, texts), findings.settings(run.request, texts)


def lane_round(round_: Round, pieces: list[str]) -> dict[str, object]:
    """A round as the lanes draw it: how long it took, and the drafter's and the target's text."""
    return {
        "seconds": round_.seconds,
        "accepted": "".join(pieces[: round_.accepted]),
        "added": "".join(pieces[round_.accepted :]),
    }


def show_race(
    shown: Shown,
    *,
    autoplay: bool = False,
    closing: tuple[str, ...] = (),
    caution: tuple[str, ...] = (),
) -> None:
    """Two lanes that can be replayed at their measured pace, and what they showed."""
    texts, run = current_texts(), shown.run

    def lane(trace: Trace) -> list[dict[str, object]]:
        pieces = iter(run.spelling.pieces(trace.tokens))
        return [lane_round(each, [next(pieces) for _ in each.tokens]) for each in trace.rounds]

    view(
        "race",
        texts=["tokens", "race"],
        provenance=provenance(shown.source, run.origin, *setup(run)),
        prompt=run.request.prompt,
        lanes={"plain": lane(run.plain), "speculative": lane(run.speculative)},
        findings=[asdict(finding) for finding in findings.findings(run, texts)],
        remarks=[*findings.remarks(run, texts), *closing],
        cautions=[*caution, *cautions(shown)],
        autoplay=autoplay,
    )


def show_rows(run: Run) -> None:
    rows = token_rows(run.speculative, run.spelling, current_texts())
    view("inspector", texts=["tokens", "inspector"], rows=rows, sampled=run.request.temperature > 0)
