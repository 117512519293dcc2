"""The written texts on disk, one batch to a file, so that an interruption loses one at most."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from models.spec import ModelSpec
from models.training.writer import Writer
from sim.errors import DraftlabError

_TEXTS_PER_SHARD = 128


def written(folder: Path, target: ModelSpec, tokens: int) -> tuple[list[Path], int]:
    """The first files that hold `tokens` tokens, or all there are, and how many they hold."""
    template = len(target.vocabulary.around_a_prompt()[0])  # the same in every text, so not counted
    files, held = [], 0
    for file in sorted(folder.glob("texts-*.safetensors")):
        if held >= tokens:
            break
        try:
            with safe_open(file, "pt") as shard:
                held += int((shard.get_tensor("lengths") - template).sum())
            files.append(file)
        except SafetensorError:  # cut short by a power failure; it will be written again
            file.unlink()
    return files, held


def write_shards(
    target: ModelSpec, device: str, folder: Path, tokens: int, progress: Callable[[int, int], None]
) -> None:
    """Write until `folder` holds `tokens` tokens. Several processes can share the work."""
    writer = cache(lambda: Writer(target, device))
    _, done = written(folder, target, tokens)

    def tick(new: int) -> None:
        nonlocal done
        done += new
        progress(min(done, tokens), tokens)

    for number in count():
        if done >= tokens:
            break
        file = folder / f"texts-{number:05}.safetensors"
        with suppress(Timeout), FileLock(file.with_suffix(".lock"), timeout=0):
            if not file.exists():
                shard = writer().write(number, _TEXTS_PER_SHARD, tick)
                if not (shard["lengths"] > shard["answer_starts"]).any():
                    raise DraftlabError("untrainable", name=target.source.name)
                save_file(shard, file)  # it renames a temporary file, so none is seen half done
                _, done = written(folder, target, tokens)
    progress(tokens, tokens)
