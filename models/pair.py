"""Loading a target and its drafter: checked, downloaded, warmed up and timed."""

import datetime
import gc
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import transformers

from models import device, hub
from models.blueprint import Blueprint, check_same_tokens, read_blueprint
from models.cached import CachedModel, Network
from models.catalog import PairChoice
from models.network import bytes_needed, load_network
from models.vocabulary import Vocabulary
from sim.costs import PassTimes
from sim.errors import DraftlabError
from sim.run import Origin

_TIMED_PASS_LENGTHS = (1, 2, 3, 4, 5, 6, 8, 13)
_WORKING_BYTES = 400_000_000  # caches, activations and scratch space while loading

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@dataclass(frozen=True)
class Pair:
    target: Network
    draft: Network
    vocabulary: Vocabulary
    end_tokens: frozenset[int]
    size_ratio: float  # the drafter's parameters over the target's
    times: PassTimes

    @property
    def origin(self) -> Origin:
        return replace(self.times.origin, date=datetime.date.today().isoformat())


@dataclass(frozen=True)
class Plan:
    """A pair that passed every check that needs no weights."""

    target: Blueprint
    draft: Blueprint
    device: str

    @property
    def download_bytes(self) -> int:
        sources = {model.source.name: model.source for model in (self.target, self.draft)}
        return sum(sum(source.missing.values()) for source in sources.values())

    def download(self, progress: Callable[[int, int], None]) -> None:
        hub.download([self.draft.source, self.target.source], progress)

    def load(self) -> Pair:
        target, draft = (
            replace(model, source=replace(model.source, missing={}))
            for model in (self.target, self.draft)
        )
        big = load_network(target, self.device, exact=True)
        # A model that drafts for itself is shared unrounded, so that every guess is accepted.
        own_drafter = draft.source.folder == target.source.folder
        small = big if own_drafter else load_network(draft, self.device, exact=False)
        origin = Origin(
            _public_name(target.source.name),
            _public_name(draft.source.name),
            device.describe(self.device),
            datetime.date.today().isoformat(),
        )
        with device.memory_errors_explained():
            times = time_passes(big, small, origin)
        ratio = draft.parameters / target.parameters
        return Pair(big, small, target.vocabulary, target.end_tokens, ratio, times)


def plan_pair(choice: PairChoice) -> Plan:
    chosen = device.choose(choice.device)
    sources = [hub.locate(name) for name in (choice.target, choice.draft)]
    target, draft = (read_blueprint(source) for source in sources)
    _spare_imports_from_collection()
    check_same_tokens(target, draft)
    needed = _WORKING_BYTES + bytes_needed(target, chosen, exact=True)
    if choice.draft != choice.target:
        needed += bytes_needed(draft, chosen, exact=False)
    if needed > (free := device.free_bytes(chosen)):
        raise DraftlabError("too_little_memory", needed=needed / 1e9, free=max(free, 0) / 1e9)
    return Plan(target, draft, chosen)


def time_passes(
    target: Network,
    draft: Network,
    origin: Origin,
    lengths: Sequence[int] = _TIMED_PASS_LENGTHS,
    budget_seconds: float = 1.0,
) -> PassTimes:
    """The best time of each pass over a few repeats. It also serves as the warm-up."""
    context = min(target.context_length, draft.context_length)
    lengths = [length for length in lengths if length < context]
    text = [0] * min(8, context - lengths[-1])
    big, small = CachedModel(target), CachedModel(draft)
    passes = [(small, 1)] * 3 + [(big, length) for length in lengths]
    for model in (big, small):
        model.logits(text, 1)

    best = [float("inf")] * len(passes)
    deadline = time.perf_counter() + budget_seconds
    for _ in range(25):
        for index, (model, length) in enumerate(passes):
            started = time.perf_counter()
            model.logits(text + [0] * length, length)
            best[index] = min(best[index], time.perf_counter() - started)
        if time.perf_counter() > deadline:
            break
    # Noise only ever adds time, and a longer pass is never really the quicker one.
    seconds = tuple(min(best[index:]) for index in range(3, len(best)))
    return PassTimes(origin, tuple(lengths), seconds, min(best[:3]))


@cache
def _spare_imports_from_collection() -> None:
    """A full collection would walk all of torch and transformers in the middle of a timed round.

    This runs once, before any weights exist, so that those can still be freed.
    """
    gc.freeze()


def _public_name(name: str) -> str:
    """Saved runs get shared, so they name a folder without the path to it."""
    folder = Path(name).expanduser()
    return folder.resolve().name if folder.is_dir() else name
