"""The first words of the prompts that the target writes for itself."""

import re
import tomllib
from pathlib import Path
from random import Random

_FILE = Path(__file__).resolve().parents[2] / "assets" / "training" / "openings.toml"
_OPENINGS = tomllib.loads(_FILE.read_text(encoding="utf-8"))


def pick_opening(random: Random) -> tuple[str, int]:
    """Its text, and how many tokens the target adds before a full stop may end it. 0: none."""
    tasks, lists = _OPENINGS["tasks"], _OPENINGS["lists"]
    (task,) = random.choices(tasks, [task["share"] for task in tasks])
    template = random.choice(task["openings"])
    text = re.sub(r"\{(\w+)\}", lambda found: random.choice(lists[found[1]]), template)
    return text.strip(), task["tokens"]
