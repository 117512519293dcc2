"""A trace as the stage plays it, whether it was simulated, recorded or is being run."""

from collections.abc import Sequence
from functools import cache
from typing import TypedDict

from lesson.runs.findings import Outcome, outcome
from lesson.runs.meaning import Meaning, meaning
from lesson.runs.rows import Token, token_rows
from lesson.story import Story
from lesson.texts import Texts
from sim import theory
from sim.records.run import Request, Run
from sim.simulator import RIGHT, Setting
from sim.trace import Fate, Round, Trace

_SIMULATED_DRAFTER = "model"


class StagedRound(Meaning):
    row: list[tuple[str, Fate]]
    kept: str  # the text that the drafter supplied
    added: str  # and the target
    draft: float  # how long each part took
    verify: float


class StagedRace(TypedDict):
    plain: list[StagedRound]
    rounds: list[StagedRound]
    outcome: Outcome
    endings: dict[str, str]  # by lane: a note under an answer that was cut off


class WordlessRound(Meaning):
    fates: list[Fate]


def simulated(trace: Trace, story: Story, setting: Setting) -> list[StagedRound]:
    """Times are in plain passes."""
    return [
        StagedRound(
            **meaning(round_, _SIMULATED_DRAFTER),
            row=row,
            kept="".join(f"{word} " for word, _ in row[: round_.accepted]),
            added=f"{row[-1][0]} ",
            draft=len(round_.drafted) * setting.draft_cost,
            verify=1,
        )
        for round_, row in zip(trace.rounds, story.rows(trace), strict=True)
    ]


@cache
def frame_rounds() -> dict[str, WordlessRound]:
    """Every round that a frame of sim/frames.py can hold, by its two digits."""
    rounds = {}
    for drafted in (0, *theory.WINDOWS):
        for accepted in range(drafted + 1):
            round_ = Round((RIGHT,) * drafted, accepted, RIGHT)
            rounds[f"{drafted:x}{accepted:x}"] = WordlessRound(
                **meaning(round_, _SIMULATED_DRAFTER), fates=[fate for _, fate, _ in round_.fates()]
            )
    return rounds


def race(run: Run, texts: Texts) -> StagedRace:
    """Times are in seconds, or in passes for a run that is judged in those."""
    lanes = {"plain": run.plain, "rounds": run.speculative}
    return StagedRace(
        plain=_real(run.plain, run, texts),
        rounds=_real(run.speculative, run, texts),
        outcome=outcome(run),
        endings={
            name: texts("stage.cut_off", count=len(trace.tokens))
            for name, trace in lanes.items()
            if trace.stop_reason in ("length", "context")
        },
    )


def _real(trace: Trace, run: Run, texts: Texts) -> list[StagedRound]:
    pieces, in_passes = iter(run.spelling.pieces(trace.tokens)), run.origin.is_a_browser
    return [
        real_round(round_, row, [next(pieces) for _ in round_.tokens], run.request, in_passes)
        for round_, row in zip(trace.rounds, token_rows(trace, run.spelling, texts), strict=True)
    ]


def real_round(
    round_: Round, row: Sequence[Token], pieces: Sequence[str], request: Request, in_passes: bool
) -> StagedRound:
    draft = round_.draft_seconds if round_.drafted and not in_passes else 0
    return StagedRound(
        **meaning(round_, request.drafter),
        row=[(token["label"], token["fate"]) for token in row],
        kept="".join(pieces[: round_.accepted]),
        added="".join(pieces[round_.accepted :]),
        draft=draft,
        verify=1 if in_passes else round_.seconds - draft,
    )
