"""Model files, on disk or on the Hugging Face Hub. Only safetensors and plain data are fetched."""

import errno
import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Both are read when the Hub client is imported. Plain HTTP reports its progress steadily, and can
# be stopped in the middle of a file.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_XET", "1")

import huggingface_hub
from huggingface_hub import constants, errors
from tqdm import tqdm

from sim.errors import DraftlabError

_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_DESCRIPTIONS = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer.model",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "merges.txt",
    "chat_template.jinja",
    _INDEX,
)
_TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Source:
    """A model whose small files are in `folder`. Its weights may still be on the Hub."""

    name: str
    folder: Path
    missing: dict[str, int]  # bytes by file name

    @property
    def public_name(self) -> str:
        """Saved runs and trained heads get shared, so they name a folder without the path to it."""
        folder = Path(self.name).expanduser()
        return folder.resolve().name if folder.is_dir() else self.name


def weight_files(folder: Path) -> list[Path]:
    if (folder / _WEIGHTS).is_file() or not (folder / _INDEX).is_file():
        return [folder / _WEIGHTS]
    try:
        names = set(json.loads((folder / _INDEX).read_bytes())["weight_map"].values())
        if all(name == Path(name).name and name.endswith(".safetensors") for name in names):
            return [folder / name for name in sorted(names)]
    except (ValueError, KeyError, AttributeError, TypeError):
        pass
    raise DraftlabError("model_damaged", name=str(folder), detail=_INDEX)


def on_disk(name: str) -> Path | None:
    """The model's folder if nothing is left to download. This never touches the network."""
    try:
        if name and (folder := Path(name).expanduser()).is_dir():
            return folder
        config = huggingface_hub.try_to_load_from_cache(name, "config.json")
    except (ValueError, OSError, RuntimeError):  # not a possible path or id
        return None
    if not isinstance(config, str):
        return None
    cached = Path(config).parent
    has_tokenizer = any(cached.glob("tokenizer*"))
    return cached if has_tokenizer and all(f.is_file() for f in weight_files(cached)) else None


def locate(name: str) -> Source:
    """Find a model and fetch its small files, so that it can be judged before the large ones."""
    if folder := on_disk(name):
        if not (folder / "config.json").is_file():
            raise DraftlabError("not_a_model", name=name)
        if not all(file.is_file() for file in weight_files(folder)):
            raise DraftlabError("no_safetensors", name=name)
        return Source(name, folder, {})
    with _explained(name):
        info = huggingface_hub.HfApi().model_info(name, timeout=_TIMEOUT_SECONDS)
        offered = {sibling.rfilename for sibling in info.siblings or ()}
        if "config.json" not in offered:
            raise DraftlabError("not_a_model", name=name)
        if not offered & {_WEIGHTS, _INDEX}:
            raise DraftlabError("no_safetensors", name=name)
        fetched = [_fetch(name, file) for file in _DESCRIPTIONS if file in offered]
        folder = fetched[0].parent
        absent = [file.name for file in weight_files(folder) if not file.is_file()]
        return Source(name, folder, {file: _size(name, file) for file in absent})


def download(sources: Sequence[Source], progress: Callable[[int, int], None]) -> None:
    """Fetch the missing weights. `progress` gets (bytes done, bytes in all) and may raise."""
    files = {(s.name, file): size for s in sources for file, size in s.missing.items()}
    if not files:
        return
    total, done = sum(files.values()), 0
    free = shutil.disk_usage(constants.HF_HUB_CACHE).free
    if total > free:
        raise DraftlabError("disk_space", needed=total / 1e9, free=free / 1e9)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(min(done, total), total)

    progress(0, total)
    for name, file in files:
        with _explained(name):
            _fetch(name, file, advance)


def _fetch(name: str, file: str, advance: Callable[[int], None] = lambda _: None) -> Path:
    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "disable": True})

        def update(self, n: float = 1) -> None:
            advance(int(n))

    return Path(huggingface_hub.hf_hub_download(name, file, tqdm_class=Reporter))


def _size(name: str, file: str) -> int:
    url = huggingface_hub.hf_hub_url(name, file)
    return huggingface_hub.get_hf_file_metadata(url, timeout=_TIMEOUT_SECONDS).size or 0


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except DraftlabError:
        raise
    except errors.GatedRepoError as error:
        raise DraftlabError("gated_model", name=name) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise DraftlabError("unknown_model", name=name) from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        code = "unknown_model" if status in (401, 403, 404) else "download_failed"
        raise DraftlabError(code, name=name, detail=f"HTTP {status}") from error
    except Exception as error:  # the client passes on whatever its transport raises
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
            raise DraftlabError("cannot_write", path=constants.HF_HUB_CACHE) from error
        raise DraftlabError("download_failed", name=name, detail=type(error).__name__) from error
