"""Loading a target and its drafter: checked, downloaded, warmed up and timed."""

import datetime
import gc
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import torch
import transformers

from models import device, hub
from models.backends.selection import BACKENDS, bytes_needed, check_trees, cores_for, load_network
from models.cached import CachedModel, Network
from models.catalog import PairChoice
from models.heads import files
from models.heads.base import DraftCache, Heads
from models.spec import ModelSpec, check_same_tokens, read_spec
from models.vocabulary import Vocabulary
from sim.drafters.guesses import likeliest
from sim.drafters.kinds import DRAFTERS, TRAINED, uses_draft_model
from sim.errors import DraftlabError
from sim.records.pass_times import PassTimes
from sim.records.run import Origin

_TIMED_PASS_LENGTHS = (1, 2, 3, 4, 5, 6, 8, 13)
_WORKING_BYTES = 400_000_000  # caches, activations and scratch space while loading
# A full collection would walk all of torch and transformers in the middle of a timed round. This
# runs once, before any weights exist, so that those can still be freed.
_freeze_imports = cache(gc.freeze)

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@dataclass(frozen=True)
class Pair:
    target: Network
    draft: Network | None  # lookup and heads need none
    spec: ModelSpec  # the target's
    size_ratio: float  # the draft model's parameters over the target's
    times: PassTimes
    _heads: dict[str, Heads] = field(default_factory=dict)
    _openings: dict[Network, CachedModel] = field(default_factory=dict)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.spec.vocabulary

    @property
    def end_tokens(self) -> frozenset[int]:
        return self.spec.end_tokens

    @property
    def origin(self) -> Origin:
        return replace(self.times.origin, date=datetime.date.today().isoformat())

    def drafters(self) -> list[str]:
        """Those that these models can run."""
        names = [name for name in DRAFTERS if self.draft or not uses_draft_model(name)]
        for name in TRAINED:
            try:
                self.heads(name)
            except DraftlabError:
                names.remove(name)
        return names

    def opened(self, network: Network, *, keeps_states: bool = False) -> CachedModel:
        """Having read what the chat template puts before every prompt, as a server would have."""
        if network not in self._openings:
            model = CachedModel(network, keeps_states=True)
            before = self.vocabulary.around_a_prompt()[0][: network.context_length - 1]
            if before and max(before) < network.vocabulary_size:
                model.logits(before, 1)
            self._openings[network] = model
        return self._openings[network].copy(keeps_states=keeps_states)

    def heads(self, drafter: str) -> Heads:
        """Loaded and warmed up when first asked for."""
        if drafter not in self._heads:
            heads = files.load(
                drafter, self.spec, packed=BACKENDS[self.target.kernels].on_cpu_kernels
            )
            check_trees(self.target, self.spec.source.name)
            with torch.inference_mode():
                heads.guess([heads.mean], [0, 0], DraftCache(), lambda found: likeliest(found, 12))
            self._heads[drafter] = heads
        return self._heads[drafter]


@dataclass(frozen=True)
class Plan:
    """A pair that passed every check that needs no weights."""

    target: ModelSpec
    draft: ModelSpec | None
    device: str

    @property
    def download_bytes(self) -> int:
        return sum(sum(source.missing.values()) for source in self._sources)

    def check_drafter(self, drafter: str) -> None:
        if drafter in TRAINED:
            files.locate(drafter, self.target)

    def download(self, progress: Callable[[int, int], None]) -> None:
        hub.download(self._sources, progress)

    def load(self) -> Pair:
        target = self.target.downloaded()
        big = load_network(target, self.device, exact=True)
        small, ratio, draft_name = None, 0.0, ""
        if self.draft:
            draft = self.draft.downloaded()
            # A model that drafts for itself is shared unrounded, so that every guess is accepted.
            own_drafter = draft.source.folder == target.source.folder
            small = big if own_drafter else load_network(draft, self.device, exact=False)
            ratio, draft_name = draft.parameters / target.parameters, draft.source.public_name
        today = datetime.date.today().isoformat()
        origin = Origin(target.source.public_name, draft_name, device.describe(self.device), today)
        with device.memory_errors_explained(), cores_for(big, small):
            times = time_passes(big, small, origin)
        return Pair(big, small, target, ratio, times)

    @property
    def _sources(self) -> list[hub.Source]:
        models = filter(None, (self.draft, self.target))
        return list({model.source.name: model.source for model in models}.values())


def plan_pair(choice: PairChoice) -> Plan:
    chosen = device.choose(choice.device)
    target = read_spec(hub.locate(choice.target))
    draft = read_spec(hub.locate(choice.draft)) if choice.draft else None
    _freeze_imports()
    needed = _WORKING_BYTES + bytes_needed(target, chosen, exact=True)
    if draft and choice.draft != choice.target:
        check_same_tokens(target, draft)
        needed += bytes_needed(draft, chosen, exact=False)
    if needed > (free := device.free_bytes(chosen)):
        raise DraftlabError("too_little_memory", needed=needed / 1e9, free=max(free, 0) / 1e9)
    return Plan(target, draft, chosen)


def time_passes(
    target: Network,
    draft: Network | None,
    origin: Origin,
    lengths: Sequence[int] = _TIMED_PASS_LENGTHS,
    budget_seconds: float = 1.5,
) -> PassTimes:
    """The best time of each pass over a few repeats. It also serves as the warm-up."""
    context = min(target.context_length, (draft or target).context_length)
    lengths = [length for length in lengths if length < context]
    text = [0] * min(8, context - lengths[-1])
    big = CachedModel(target)
    steps = [(CachedModel(draft), 1)] * 3 if draft else []
    # Every cost is relative to the plain step, so that one is timed between all the others.
    passes = steps + [(big, size) for length in lengths for size in dict.fromkeys((1, length))]
    for model in {model for model, _ in passes}:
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
    timed = list(zip(passes, best, strict=True))[len(steps) :]
    seconds = tuple(min(took for (_, size), took in timed if size >= each) for each in lengths)
    return PassTimes(origin, tuple(lengths), seconds, min(best[: len(steps)], default=0.0))
