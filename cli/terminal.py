"""Printing for people and for programs."""

import json
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from lesson.texts import Texts
from sim.errors import DraftlabError
from sim.trace import Fate

_SYMBOLS: dict[Fate, str] = {
    "accepted": "✓",
    "rejected": "✕",
    "discarded": "~",
    "correction": "→",
    "bonus": "+",
}


def say(text: str = "") -> None:
    print(_harmless(text))


def note(text: str) -> None:
    print(_harmless(text), file=sys.stderr, flush=True)


def say_json(report: Mapping[str, object]) -> None:
    print(json.dumps(report))


def say_rows(rows: Iterable[Iterable[tuple[str, Fate]]], texts: Texts) -> None:
    for number, row in enumerate(rows, start=1):
        say(f"[V{number}]".ljust(7) + "  ".join(f"{_SYMBOLS[fate]} {word}" for word, fate in row))
    say("\n" + "   ".join(f"{mark} {texts(f'tokens.{fate}')}" for fate, mark in _SYMBOLS.items()))


def write_file(path: Path, content: str) -> None:
    try:
        path.write_text(content + "\n", encoding="utf-8")
    except OSError as error:
        raise DraftlabError("cannot_write", path=path) from error


def _harmless(text: str) -> str:
    """A model can write escape codes, which a terminal would obey."""
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) == "Cc" and c not in "\n\t" else c for c in text
    )
