"""A platform's bulk download. Its files are read one at a time, and never written to a disk."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO

from sim.errors import DraftlabError

MOST_FILES, MOST_BYTES = 10_000, 1_000_000_000  # once it is unpacked
# zipfile raises RuntimeError for a password, and for a compression that it lacks.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class File:
    read: Callable[[int], bytes]  # at most that many
    modified: tuple[int, ...] = ()  # year, month, day, hour, minute and second


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_litter(name: str) -> bool:
    """What archivers and editors leave behind."""
    parts = [part for part in name.split("/") if part != "."]
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in parts)


def unpacked(stream: IO[bytes], name: str) -> dict[str, File]:
    try:
        archive = zipfile.ZipFile(stream)
    except _DAMAGE as error:
        raise DraftlabError("not_a_zip", name=name) from error
    entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
    if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > MOST_BYTES:
        raise DraftlabError("zip_too_large", files=MOST_FILES, gigabytes=MOST_BYTES // 10**9)
    return {
        entry.filename: File(partial(_read, archive, entry), entry.date_time)
        for entry in entries
        if not (entry.is_dir() or is_litter(entry.filename))
    }


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int) -> bytes:
    try:
        # zipfile unpacks the other kinds in pieces of any size, whatever it is asked for.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(entry.compress_type)
        with archive.open(entry) as stream:
            return stream.read(most)
    except _DAMAGE as error:
        raise DraftlabError("zip_entry_unreadable") from error
