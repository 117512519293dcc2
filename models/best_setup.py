"""What `draftlab check` found to win on this machine, for the live page to offer. No torch."""

from dataclasses import dataclass
from pathlib import Path

from models.catalog import DEVICES, PairChoice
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


def _check(setup: Setup) -> None:
    if setup.drafter not in DRAFTERS or setup.choice.device not in DEVICES:
        raise ValueError("drafter")


SETUP_FORMAT = Format("draftlab-best-setup", 1, Setup, 1_000_000, _check)


def file() -> Path:
    return data_folder() / "best-setup.json"


def remembered() -> Setup | None:
    try:
        return SETUP_FORMAT.loads(file().read_bytes())
    except (OSError, DraftlabError):  # the next check writes it afresh
        return None


def best_of(setups: list[Setup]) -> Setup:
    """The clearest win, of those on each target's fastest device: a slow one would flatter it."""
    by_speed = sorted(setups, key=lambda setup: setup.tokens_per_second)
    fastest = {setup.choice.target: setup.choice for setup in by_speed}.values()
    return max((s for s in setups if s.choice in fastest), key=lambda setup: setup.speedup)
