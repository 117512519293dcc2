"""The first words of the prompts that the target writes for itself."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

_FILE = Path(__file__).resolve().parents[2] / "assets" / "training" / "openings.toml"


@dataclass(frozen=True)
class Opening:
    text: str
    tokens: int  # the target adds at least this many, then stops at a full stop; 0: adds none


def pick_opening(random: Random) -> Opening:
    tasks, lists = _openings()["tasks"], _openings()["lists"]
    (task,) = random.choices(tasks, [task["share"] for task in tasks])
    template = random.choice(task["openings"])
    text = re.sub(r"\{(\w+)\}", lambda found: random.choice(lists[found[1]]), template)
    return Opening(text.strip(), task["tokens"])


@cache
def _openings() -> dict[str, Any]:
    return tomllib.loads(_FILE.read_text(encoding="utf-8"))
