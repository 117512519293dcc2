"""Showing a real run, whether it was live, recorded or opened from a file."""

from dataclasses import dataclass
from html import escape
from typing import Literal, TypedDict

from lesson.runs import findings, staging
from lesson.runs.rows import token_rows
from sim.drafters.kinds import uses_draft_model
from sim.records.run import RUN_FORMAT, Origin, Run
from ui.drawing import current_texts
from ui.kit.prose import tag
from ui.kit.views import view

STAGE_TEXTS = ("stage", "player", "tokens")
Source = Literal["live", "recorded", "file"]


@dataclass(frozen=True)
class Shown:
    """A run never travels without where it came from, so that no recording can pass as live."""

    run: Run
    source: Source
    disturbed: bool = False  # others kept the server busy while it was being timed


class Provenance(TypedDict):
    source: Source
    badge: str
    detail: str


class ShownFinding(TypedDict):
    name: str
    headline: str
    detail: str
    tone: findings.Tone


class RaceView(TypedDict):
    provenance: Provenance
    prompt: str
    drafter: str | None  # its name, unless it is the small model
    run: staging.StagedRace
    findings: list[ShownFinding]
    in_passes: bool
    brief: bool
    remarks: list[str]
    cautions: list[str]
    autoplay: bool
    document: str | None  # the run as a file, if it may be saved
    save: str


def provenance(source: Source, origin: Origin, *details: str) -> Provenance:
    return {
        "source": source,
        "badge": current_texts()(f"run.source.{source}"),
        "detail": " · ".join([origin.hardware, origin.date, *details]),
    }


def provenance_line(source: Source, origin: Origin, *details: str) -> str:
    said = provenance(source, origin, *details)
    badge = tag("span", escape(said["badge"]), css=f"badge {source}")
    return tag("details", tag("summary", badge), escape(said["detail"]), css="provenance")


def cautions(shown: Shown) -> list[str]:
    return [current_texts()("run.disturbed")] if shown.disturbed else []


def setup(run: Run) -> tuple[str, str]:
    texts = current_texts()
    return findings.models(run.origin, texts), findings.settings(run.request, texts)


def show_race(
    shown: Shown,
    *,
    autoplay: bool = False,
    caution: tuple[str, ...] = (),
    savable: bool = False,
    brief: bool = False,
) -> None:
    """Both lanes on the stage, and what they showed: if `brief`, only in headlines."""
    texts, run = current_texts(), shown.run
    drafter = run.request.drafter
    data = RaceView(
        provenance=provenance(shown.source, run.origin, *setup(run)),
        prompt=run.request.prompt,
        drafter=None if uses_draft_model(drafter) else texts(f"drafters.{drafter}.name"),
        run=staging.race(run, texts),
        findings=[
            ShownFinding(name=x.name, headline=x.headline, detail=x.detail, tone=x.tone)
            for x in findings.findings(run, texts)
        ],
        in_passes=run.origin.is_a_browser,
        brief=brief,
        remarks=findings.remarks(run, texts),
        cautions=[*caution, *cautions(shown)],
        autoplay=autoplay,
        document=RUN_FORMAT.dumps(run) if savable else None,
        save=texts("live.files.save"),
    )
    view("live/race", texts=STAGE_TEXTS, **data)


def show_rows(run: Run) -> None:
    rows = token_rows(run.speculative, run.spelling, current_texts())
    view(
        "live/inspector",
        texts=["tokens", "inspector"],
        rows=rows,
        sampled=run.request.temperature > 0,
    )
