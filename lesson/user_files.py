"""Text files as people really save them."""

import json
from typing import TypeVar

from sim.records.documents import Format

T = TypeVar("T")


def decoded(data: bytes) -> str:
    return line_for_line(data).lstrip(" \t\r\n")


def line_for_line(data: bytes) -> str:
    """UTF-8, -16 or -32, with or without a byte order mark, or else what Windows calls ANSI."""
    from bs4 import UnicodeDammit  # only a file from outside needs it, so no page waits for it

    text = UnicodeDammit(data, [json.detect_encoding(data), "cp1252"]).unicode_markup or ""
    # An editor may have added a second mark, or one for the end of the file.
    return text.lstrip("\ufeff\x00").rstrip("\ufeff\x00\x1a \t\r\n")


def read_document(kind: Format[T], data: bytes) -> T:
    kind.check_size(len(data))
    return kind.loads(decoded(data))
