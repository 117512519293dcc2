"""Model files, on disk or on the Hugging Face Hub. Only safetensors and plain data are fetched."""

import errno
import json
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

# Both are read when the Hub client is imported. Plain HTTP reports its progress steadily, and can
# be stopped in the middle of a file.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_XET", "1")

import huggingface_hub
from huggingface_hub import constants, errors
from huggingface_hub.utils import WeakFileLock  # type: ignore[attr-defined]
from tqdm import tqdm

from sim.errors import DraftlabError

_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
TOKENIZER_FILES = ("tokenizer.json", "tokenizer.model", "vocab.json")  # a model needs one
_SMALL_FILES = [
    "config.json",
    "generation_config.json",
    *TOKENIZER_FILES,
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    "chat_template.jinja",
    _INDEX,
]
_TIMEOUT_SECONDS = 15
_CODE_OF_STATUS = {
    401: "unknown_model",  # without a token, the Hub does not say whether a model is private
    402: "rate_limited",  # the account's download allowance
    403: "download_forbidden",
    404: "unknown_model",
    429: "rate_limited",
    **dict.fromkeys(range(500, 600), "hub_down"),
}
Result = TypeVar("Result")
Token = Literal[False] | None  # None: the user's saved token, if any. False: send none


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
        # This checks the files against the repository's listing, where the cache holds one.
        snapshot = huggingface_hub.snapshot_download(
            name, allow_patterns=_SMALL_FILES, local_files_only=True
        )
    except (ValueError, OSError, RuntimeError):  # not a possible path or id, or not all there
        return None
    cached = Path(snapshot)
    has_tokenizer = any((cached / file).is_file() for file in TOKENIZER_FILES)
    needed = [cached / "config.json", *weight_files(cached)]
    return cached if has_tokenizer and all(file.is_file() for file in needed) else None


def locate(name: str) -> Source:
    """Find a model and fetch its small files, so that it can be judged before the large ones."""
    offered: dict[str, int] = {}  # what can still be fetched, with its size
    if (folder := on_disk(name)) is None:
        folder, offered = _ask_hub(name, partial(_fetch_small_files, name))
    if not (folder / "config.json").is_file():
        raise DraftlabError("not_a_model", name=name)
    absent = [file.name for file in weight_files(folder) if not file.is_file()]
    if any(file not in offered for file in absent):
        raise DraftlabError("no_safetensors", name=name)
    _remove_abandoned_downloads(name)
    return Source(name, folder, {file: offered[file] for file in absent})


def download(sources: Sequence[Source], progress: Callable[[int, int], None]) -> None:
    """Fetch the missing weights. `progress` gets (bytes done, bytes in all) and may raise."""
    total, done = sum(sum(source.missing.values()) for source in sources), 0
    if not total:
        return
    if total > (free := shutil.disk_usage(constants.HF_HUB_CACHE).free):
        raise DraftlabError("disk_space", needed=total / 1e9, free=free / 1e9)

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "disable": True})

        def update(self, n: float = 1) -> None:
            nonlocal done
            done += int(n)
            progress(min(done, total), total)

    progress(0, total)
    fetch = partial(huggingface_hub.hf_hub_download, tqdm_class=Reporter)
    for source in sources:
        for file in source.missing:
            # A snapshot's folder is named after its commit, so the weights match the small files.
            _ask_hub(source.name, partial(fetch, source.name, file, revision=source.folder.name))


def _fetch_small_files(name: str, token: Token) -> tuple[Path, dict[str, int]]:
    """Their folder, and the size of every file in the repository."""
    # Asked first, because `snapshot_download` has no timeout and hides errors behind the cache.
    huggingface_hub.HfApi().model_info(name, timeout=_TIMEOUT_SECONDS, token=token)
    folder = huggingface_hub.snapshot_download(name, allow_patterns=_SMALL_FILES, token=token)
    return Path(folder), {f.path: f.size for f in huggingface_hub.get_cached_repo_tree(name)}


def _remove_abandoned_downloads(name: str) -> None:
    """The client never resumes a killed process's file. A live one holds the lock on its blob."""
    cache, repository = Path(constants.HF_HUB_CACHE), f"models--{name.replace('/', '--')}"
    with suppress(OSError):  # `name` may be a folder, or the cache read-only
        for file in (cache / repository / "blobs").glob("*.incomplete"):
            lock = cache / ".locks" / repository / f"{file.name.partition('.')[0]}.lock"
            with suppress(TimeoutError), WeakFileLock(lock, timeout=0.1):
                file.unlink(missing_ok=True)


def _ask_hub(name: str, request: Callable[..., Result], token: Token = None) -> Result:
    """Call `request(token=…)`, and turn a failure into the error that names its cause."""
    try:
        return request(token=token)
    except DraftlabError:
        raise
    except errors.HFValidationError as error:
        raise DraftlabError("unknown_model", name=name) from error
    except errors.OfflineModeIsEnabled as error:
        raise DraftlabError("offline_mode", name=name) from error
    except Exception as error:  # the client passes on whatever its transport raises
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
            raise DraftlabError("cannot_write", path=constants.HF_HUB_CACHE) from error
        # It also reports some of the Hub's refusals as a file that is not in the cache.
        refusal = error.__cause__ if isinstance(error, errors.LocalEntryNotFoundError) else error
        if not isinstance(refusal, errors.HfHubHTTPError):
            detail = type(error).__name__
            raise DraftlabError("download_failed", name=name, detail=detail) from error
        status = refusal.response.status_code
        if status == 401 and token is False:
            raise DraftlabError("stale_token", name=name) from error
        if status == 401 and "authorization" in refusal.response.request.headers:
            return _ask_hub(name, request, token=False)  # a public model needs no token
        gated = isinstance(refusal, errors.GatedRepoError)
        code = "gated_model" if gated else _CODE_OF_STATUS.get(status, "download_failed")
        raise DraftlabError(code, name=name, detail=f"HTTP {status}") from error
