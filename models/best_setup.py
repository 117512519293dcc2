"""What has been timed on this machine, and which device and drafter won. No torch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from models.catalog import PairChoice
from models.folders import data_folder
from sim.drafters.kinds import DRAFTERS, uses_draft_model
from sim.errors import DraftlabError
from sim.records.documents import Format

CLEAR_WIN = 1.1  # the best of many noisy figures is always a little over 1


@dataclass(frozen=True)
class Setup:
    choice: PairChoice
    drafter: str
    speedup: float  # with the auto window
    tokens_per_second: float


@dataclass(frozen=True)
class Findings:
    best: Setup | None = None  # of all targets, if `draftlab check` found one that clearly wins
    faster_on_cpu: tuple[str, ...] = ()  # targets; version 1 kept this verdict and no timings
    timed: tuple[Setup, ...] = field(default=(), metadata={"since": 2})  # each names its device

    def of(self, choice: PairChoice) -> list[Setup]:
        return [setup for setup in self.timed if setup.choice == choice]

    def including(self, setups: Sequence[Setup]) -> "Findings":
        """They replace earlier timings of the same models on the same device."""
        fresh = {setup.choice for setup in setups}
        return replace(
            self,
            faster_on_cpu=tuple(set(self.faster_on_cpu) - {c.target for c in fresh if c.on_a_gpu}),
            timed=(*(setup for setup in self.timed if setup.choice not in fresh), *setups),
        )


def _check(findings: Findings) -> None:
    if any(each.drafter not in DRAFTERS for each in (findings.best, *findings.timed) if each):
        raise ValueError("drafter")


FINDINGS_FORMAT = Format("draftlab-best-setup", 2, Findings, 1_000_000, _check)


def file() -> Path:
    return data_folder() / "best-setup.json"


def remembered() -> Findings:
    try:
        return FINDINGS_FORMAT.loads(file().read_bytes())
    except (OSError, DraftlabError):  # the next timing writes it afresh
        return Findings()


def remember(findings: Findings) -> None:
    file().parent.mkdir(parents=True, exist_ok=True)
    file().write_text(FINDINGS_FORMAT.dumps(findings), "utf-8")


def winner(setups: Iterable[Setup]) -> Setup:
    return max(setups, key=lambda setup: setup.speedup)


def gain(setups: Sequence[Setup]) -> float:
    """A device is judged by its draft model if it has one, since slides and commands use that."""
    return winner([each for each in setups if uses_draft_model(each.drafter)] or setups).speedup
