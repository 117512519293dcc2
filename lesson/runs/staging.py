"""A trace as the stage plays it, whether it was simulated, recorded or is being run."""

from collections.abc import Sequence
from typing import TypedDict

from lesson.runs.rows import Token, token_rows
from lesson.story import Story
from lesson.texts import Texts
from sim.records.token_bytes import TokenBytes
from sim.simulator import Setting
from sim.trace import Fate, Round, Trace


class StagedRound(TypedDict):
    row: list[tuple[str, Fate]]
    picks: list[str]  # the target's own choice at each guess, where a real run recorded it
    kept: str  # the text that the drafter supplied
    added: str  # and the target
    draft: float  # how long each part took
    verify: float


def simulated(trace: Trace, story: Story, setting: Setting) -> list[StagedRound]:
    """Times are in plain passes."""
    rounds = []
    for round_, row in zip(trace.rounds, story.rows(trace), strict=True):
        kept = "".join(f" {word}" for word, _ in row[: round_.accepted])
        draft = len(round_.drafted) * setting.draft_cost
        rounds.append(
            StagedRound(row=row, picks=[], kept=kept, added=f" {row[-1][0]}", draft=draft, verify=1)
        )
    return rounds


def real(trace: Trace, spelling: TokenBytes, texts: Texts) -> list[StagedRound]:
    """Times are in seconds."""
    pieces = iter(spelling.pieces(trace.tokens))
    return [
        real_round(round_, row, [next(pieces) for _ in round_.tokens])
        for round_, row in zip(trace.rounds, token_rows(trace, spelling, texts), strict=True)
    ]


def real_round(round_: Round, row: Sequence[Token], pieces: Sequence[str]) -> StagedRound:
    return StagedRound(
        row=[(token["label"], token["fate"]) for token in row],
        picks=[token["target"][0]["label"] if token["target"] else "" for token in row],
        kept="".join(pieces[: round_.accepted]),
        added="".join(pieces[round_.accepted :]),
        draft=round_.draft_seconds if round_.drafted else 0,
        verify=round_.seconds - (round_.draft_seconds if round_.drafted else 0),
    )
