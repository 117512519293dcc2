"""A person's own prompts: JSON, JSON Lines, CSV, or one to a line."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from cli.terminal import explained
from lesson.user_files import decoded
from sim.errors import DraftlabError

_MOST_BYTES = 8_000_000
# What benchmarks and chat logs call it, the least ambiguous first.
_FIELDS = (
    "prompt",
    "turns",
    "messages",
    "question",
    "instruction",
    "instrucción",
    "pregunta",
    "text",
)
_TABLES = (".csv", ".tsv")
_JSON_START = re.compile(r'\{\s*["}]|\[\s*(["{\]]|[\d.]+\s*(,|\]\Z))')


def read_prompts(file: Path) -> list[str]:
    with explained("cannot_read", file), file.open("rb") as stream:
        data = stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise DraftlabError("file_too_large", limit=_MOST_BYTES // 1_000_000)
    text, suffix = re.sub(r"\r\n?", "\n", decoded(data)), file.suffix.lower()
    if "\0" in text or data.startswith(b"PK\3\4"):  # such as a spreadsheet
        raise DraftlabError("not_prompts", path=file)
    if suffix in _TABLES:
        found = _in_table(text, file)
    elif suffix in (".json", ".jsonl") or _JSON_START.match(text):
        found = _in_json(text, file)
    else:
        found = iter(text.split("\n"))
    if not (prompts := [prompt for each in found if (prompt := each.strip())]):
        raise DraftlabError("not_prompts", path=file)
    return prompts


def _in_json(text: str, file: Path) -> Iterator[str]:
    """Any number of values one after another, which covers JSON Lines."""
    entries, at, decoder, space = [], 0, json.JSONDecoder(), re.compile(r"[\s\ufeff]*")
    while at < len(text):
        try:
            value, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, getattr(error, "pos", at)) + 1
            raise DraftlabError("prompts_not_json", path=file, line=line) from error
        at = space.match(text, end).end()  # type: ignore[union-attr]  # it matches anywhere
        value = value.get("prompts", value) if isinstance(value, dict) else value
        entries += value if isinstance(value, list) else [value]
    for number, entry in enumerate(entries, start=1):
        if not isinstance(prompt := _prompt_of(entry), str):
            raise DraftlabError("entry_without_prompt", path=file, number=number)
        yield prompt


def _prompt_of(entry: object) -> object:
    if not isinstance(entry, dict):
        return entry
    fields = {name.strip().lower(): value for name, value in entry.items()}
    name = next((name for name in _FIELDS if name in fields), "")
    value = fields[name] if name else None
    if isinstance(value, list):  # a conversation, of which the user's first turn is taken
        turns = (t for t in value if not isinstance(t, dict) or t.get("role") == "user")
        value = next(turns, None)
        return value.get("content") if isinstance(value, dict) else value
    if name == "instruction" and isinstance(value, str) and fields.get("input"):
        return f"{value}\n\n{fields['input']}"
    return value


def _in_table(text: str, file: Path) -> Iterator[str]:
    """Its separator is the one that gives the first line a column of prompts."""
    text = re.sub(r"\Asep=.\n", "", text)  # Excel's hint
    csv.field_size_limit(_MOST_BYTES)
    for separator in ",;\t":
        header = next(csv.reader([text.partition("\n")[0]], delimiter=separator), [])
        if any(name.strip().lower() in _FIELDS for name in header):
            break
    else:
        raise DraftlabError("no_prompt_column", path=file)
    # With one column a comma is part of the prompt, quoted or not.
    separator = separator if header[1:] else "\x1f"
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        next(rows)
        for row in rows:
            if any(row[len(header) :]):
                raise csv.Error
            yield str(_prompt_of(dict(zip(header, row, strict=False))) or "")
    except csv.Error as error:
        raise DraftlabError("prompts_bad_row", path=file, line=rows.line_num) from error
