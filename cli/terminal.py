"""Printing for people and for programs."""

import json
import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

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


def write(stream: TextIO, text: str) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        # Otherwise Python would try the same bytes again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if isinstance(error, BrokenPipeError):  # the reader has seen enough, as `| head` does
            return
        raise DraftlabError("cannot_print", detail=error.strerror) from error


def say(text: str = "") -> None:
    write(sys.stdout, _harmless(text) + "\n")


def note(text: str) -> None:
    write(sys.stderr, _harmless(text) + "\n")


def say_json(report: Mapping[str, object]) -> None:
    say(json.dumps(report))


def say_table(*rows: Sequence[str]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def say_rows(rows: Iterable[Iterable[tuple[str, Fate]]], texts: Texts) -> None:
    for number, row in enumerate(rows, start=1):
        say(f"[V{number}]".ljust(7) + "  ".join(f"{_SYMBOLS[fate]} {word}" for word, fate in row))
    say("\n" + "   ".join(f"{mark} {texts(f'tokens.{fate}')}" for fate, mark in _SYMBOLS.items()))


@contextmanager
def explained(code: str, path: Path | str) -> Iterator[None]:
    """`code` is cannot_read or cannot_write."""
    try:
        yield
    except OSError as error:
        raise DraftlabError(code, path=path) from error


def check_writable(path: Path) -> None:
    with explained("cannot_write", path):
        try:
            path.touch(exist_ok=False)
            path.unlink()
        except FileExistsError:
            if path.is_dir() or not os.access(path, os.W_OK):
                raise


def write_file(path: Path, content: str) -> None:
    with explained("cannot_write", path):
        path.write_text(content + "\n", encoding="utf-8")


def _harmless(text: str) -> str:
    """A model can write escape codes, which a terminal would obey."""
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) == "Cc" and c not in "\n\t" else c for c in text
    )
