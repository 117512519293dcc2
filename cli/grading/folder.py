"""Finding students' files on a disk."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from cli.terminal import explained
from lesson.grading import archive
from lesson.grading.archive import File
from sim.errors import DraftlabError


@contextmanager
def listed(path: Path, leaving_out: Sequence[Path]) -> Iterator[tuple[dict[str, File], list[str]]]:
    """Every file, by its name from `path`, and the links that lead out of the folder.

    Those are only named, since feedback quotes from a file.
    """
    with explained("cannot_read", path):
        if not path.exists():
            raise DraftlabError("no_such_path", path=path)
        stream = path.open("rb") if path.is_file() and archive.is_zip(path.name) else None
        found = ({}, []) if stream else _on_disk(path, leaving_out)
    if not stream:
        yield found
        return
    with stream:
        yield archive.unpacked(stream, path.name), []


def _on_disk(path: Path, leaving_out: Sequence[Path]) -> tuple[dict[str, File], list[str]]:
    if not path.is_dir():
        return {path.name: _file(path)}, []
    ours, found, links = [each.resolve() for each in leaving_out], {}, []
    for file in sorted(each for each in path.rglob("*") if each.is_file()):
        name = file.relative_to(path).as_posix()
        if archive.is_litter(name) or file.resolve() in ours:
            continue
        if file.resolve().is_relative_to(path.resolve()):
            found[name] = _file(file)
        else:
            links.append(name)
    return found, links


def _file(path: Path) -> File:
    return File(partial(_read, path), time.localtime(path.stat().st_mtime)[:6])


def _read(path: Path, most: int) -> bytes:
    with explained("cannot_read", path.name), path.open("rb") as stream:
        return stream.read(most)
