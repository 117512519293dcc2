"""What the steps of an export share: sets of files, other programs, and the cache."""

import gzip
import hashlib
import io
import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from models.folders import cache_folder
from sim.errors import DraftlabError

Files = dict[str, bytes]  # by path, with forward slashes
_LONGEST_SECONDS = 900


def digest(files: Files) -> str:
    named = [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files)]
    return hashlib.sha256(json.dumps(named).encode()).hexdigest()[:12]


def zipped(files: Files, *, deflated: bool = False) -> bytes:
    """Undated, so that equal files give equal bytes. A script in it can be run."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            if deflated:  # it is for other programs to unpack
                entry.compress_type = zipfile.ZIP_DEFLATED
                entry.external_attr = (0o100755 if files[name][:2] == b"#!" else 0o100644) << 16
            archive.writestr(entry, files[name])
    return stream.getvalue()


def unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def is_whole(archive: bytes) -> bool:
    with suppress(zipfile.BadZipFile):  # which a failed checksum raises too
        return bool(unzipped(archive))
    return False


def compressed(content: bytes, level: int = 9) -> bytes:
    """For a `.bin` file. A host may not compress, and it may unpack a file that is named `.gz`."""
    return gzip.compress(content, level, mtime=0)


def compressed_json(value: object) -> bytes:
    return compressed(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())


def read(folder: Path, *patterns: str) -> Files:
    found = (file for pattern in patterns for file in folder.glob(pattern))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in sorted(found)}


def write(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def cache_file(name: str) -> Path:
    return cache_folder().absolute() / "site" / name


def cached(name: str, make: Callable[[], bytes], is_sound: Callable[[bytes], bool]) -> bytes:
    file = cache_file(name)
    with suppress(OSError):
        if is_sound(content := file.read_bytes()):
            return content
    content = make()
    try:
        write({name: content}, file.parent)
    except OSError as error:
        raise DraftlabError("cache_unusable", path=cache_folder()) from error
    return content


def filled(folder: Path, fill: Callable[[Path], None]) -> Path:
    """A folder in the cache. It appears only once `fill` has made all of it."""
    if not folder.exists():
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
                (made := Path(temporary, "files")).mkdir()
                fill(made)
                made.rename(folder)
        except OSError as error:
            if not folder.exists():  # or another process was quicker
                raise DraftlabError("cache_unusable", path=cache_folder()) from error
    return folder


def lock(name: str) -> FileLock:
    """One that does not wait."""
    return FileLock(cache_file(f"{digest({name: b''})}.lock"), timeout=0)


def node_tool(name: str) -> str:
    if not (path := shutil.which(name)):
        raise DraftlabError("no_node", name=name)
    return path


def run(
    command: Sequence[str],
    folder: Path,
    code: str,
    environment: Mapping[str, str] | None = None,
    **values: object,
) -> None:
    """If it fails, the error `code` gets the gist of what it printed as `detail`."""
    try:
        subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            check=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_LONGEST_SECONDS,
        )
    except (OSError, subprocess.SubprocessError) as error:
        lines = str(getattr(error, "stderr", None) or error).strip().splitlines() or [str(error)]
        gist = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise DraftlabError(code, detail=gist.strip()[:200], **values) from error
