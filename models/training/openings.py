"""The first words of the prompts that the target writes for itself."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from random import Random

_FILE = Path(__file__).resolve().parents[2] / "assets" / "training" / "openings.toml"
_OPENINGS = tomllib.loads(_FILE.read_text(encoding="utf-8"))
_WORD = re.compile(rb" [A-Za-z][a-z]{4,}")  # shorter tokens are mostly parts of words


class Openings:
    def __init__(self, spelled_tokens: Iterable[bytes]) -> None:
        words = [each.decode().strip() for each in spelled_tokens if _WORD.fullmatch(each)]
        lists = _OPENINGS["lists"]
        self._lists = lists | {  # a tokenizer of single characters has no words
            "word": [word for word in words if word.islower()] or lists["topic"],
            "Word": [word for word in words if word.istitle()] or lists["name"],
        }

    def pick(self, random: Random) -> tuple[str, int]:
        """Its text, and how many tokens the target adds before a full stop may end it. 0: none."""
        tasks = _OPENINGS["tasks"]
        (task,) = random.choices(tasks, [task["share"] for task in tasks])
        template = random.choice(task["openings"])
        text = re.sub(r"\{(\w+)\}", lambda found: random.choice(self._lists[found[1]]), template)
        return text.strip(), task["tokens"]
