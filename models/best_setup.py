"""What `draftlab check` found to win on this machine, for the live page to offer. No torch."""

from dataclasses import dataclass, replace
from pathlib import Path

from models.catalog import PairChoice
from models.folders import data_folder
from sim.drafters.kinds import DRAFTERS
from sim.errors import DraftlabError
from sim.records.documents import Format


@dataclass(frozen=True)
class Setup:
    choice: PairChoice
    drafter: str
    speedup: float  # with the auto window
    tokens_per_second: float


@dataclass(frozen=True)
class Findings:
    best: Setup | None = None  # if any clearly wins
    faster_on_cpu: tuple[str, ...] = ()  # targets, where "auto" picks a GPU


def _check(findings: Findings) -> None:
    if findings.best and findings.best.drafter not in DRAFTERS:
        raise ValueError("best.drafter")


CLEAR_WIN = 1.1  # the best of many noisy figures is always a little over 1
FINDINGS_FORMAT = Format("draftlab-best-setup", 1, Findings, 1_000_000, _check)


def file() -> Path:
    return data_folder() / "best-setup.json"


def remembered() -> Findings:
    try:
        return FINDINGS_FORMAT.loads(file().read_bytes())
    except (OSError, DraftlabError):  # the next check writes it afresh
        return Findings()


def remember(findings: Findings) -> None:
    file().parent.mkdir(parents=True, exist_ok=True)
    file().write_text(FINDINGS_FORMAT.dumps(findings), "utf-8")


def conclude(setups: list[Setup]) -> Findings:
    """Only a target's fastest device counts, since a slow one would flatter its speedup."""
    by_speed = sorted(setups, key=lambda setup: setup.tokens_per_second)
    fastest = {setup.choice.target: setup.choice for setup in by_speed}.values()
    wins = [each for each in setups if each.choice in fastest and each.speedup >= CLEAR_WIN]
    tried = {setup.choice for setup in setups}
    on_cpu = (c for c in fastest if c.device == "cpu" and replace(c, device="auto") in tried)
    best = max(wins, key=lambda setup: setup.speedup, default=None)
    return Findings(best, tuple(choice.target for choice in on_cpu))
