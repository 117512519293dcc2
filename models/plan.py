"""Getting a pair loaded: checked, downloaded, and moved to the CPU if the GPU fails it."""

import datetime
import gc
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import transformers

from models import device, hub
from models.backends.selection import bytes_needed, cores_for, load_network
from models.catalog import PairChoice
from models.fallback import DEVICE_FAULTS, Fallback
from models.heads import files
from models.pair import Pair
from models.pass_timing import time_passes
from models.spec import ModelSpec, check_same_tokens, read_spec
from sim.drafters.kinds import TRAINED
from sim.errors import DraftlabError
from sim.records.run import Origin

_WORKING_BYTES = 400_000_000  # caches, activations and scratch space while loading
_GRAPH_BYTES = 1_000_000_000  # the captured passes, and the cache that they share
# A full collection would walk all of torch and transformers in the middle of a timed round. This
# runs once, before any weights exist, so that those can still be freed.
_freeze_imports = cache(gc.freeze)

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@dataclass(frozen=True)
class Plan:
    """A pair that passed every check that needs no weights."""

    target: ModelSpec
    draft: ModelSpec | None
    device: str
    may_move: bool = False  # to the CPU: no device was asked for, and this one is a GPU
    fallbacks: tuple[Fallback, ...] = ()

    @property
    def download_bytes(self) -> int:
        return sum(sum(source.missing.values()) for source in self._sources)

    def check_drafter(self, drafter: str) -> None:
        if drafter in TRAINED:
            files.locate(drafter, self.target)

    def download(self, progress: Callable[[int, int], None]) -> None:
        hub.download(self._sources, progress)

    def checked(self) -> "Plan":
        try:
            device.check(self.device)
            self._check_memory()
        except DraftlabError as error:
            return self._on_the_cpu_after(error).checked()
        return self

    def load(self) -> Pair:
        try:
            return self._load()
        except DraftlabError as error:
            instead = self._on_the_cpu_after(error)
        gc.collect()
        device.release_memory()
        return instead.checked().load()

    def _on_the_cpu_after(self, error: DraftlabError) -> "Plan":
        if not self.may_move or error.code not in DEVICE_FAULTS:
            raise error
        return Plan(self.target, self.draft, "cpu", fallbacks=(Fallback.after(error, "cpu"),))

    def _check_memory(self) -> None:
        sizes = [bytes_needed(self.target, self.device, exact=True)]
        if self.draft and not self._drafts_for_itself:
            sizes.append(bytes_needed(self.draft, self.device, exact=False))
        needs = {"cpu": sum(sizes)}  # Apple's GPU shares this memory
        if self.device == "cuda":  # each model passes through the host's memory on its way
            needs = {"cuda": sum(sizes) + _GRAPH_BYTES, "cpu": max(sizes)}
        for where, size in needs.items():
            if (needed := size + _WORKING_BYTES) > (free := max(device.free_bytes(where), 0)):
                code = "too_little_memory" if where == "cpu" else "too_little_gpu_memory"
                raise DraftlabError(code, needed=needed / 1e9, free=free / 1e9)

    def _load(self) -> Pair:
        target = self.target.downloaded()
        big, fallbacks = load_network(target, self.device, exact=True)
        small, ratio, draft_name = None, 0.0, ""
        if draft := self.draft and self.draft.downloaded():
            small = big  # shared unrounded if it drafts for itself, so that every guess is accepted
            if not self._drafts_for_itself:
                small, its_own = load_network(draft, self.device, exact=False)
                fallbacks += [each for each in its_own if each not in fallbacks]
            ratio, draft_name = draft.parameters / target.parameters, draft.source.public_name
        today = datetime.date.today().isoformat()
        origin = Origin(target.source.public_name, draft_name, device.describe(self.device), today)
        with device.failures_explained(self.device), cores_for(big, small):
            times = time_passes(big, small, origin)
        return Pair(big, small, target, ratio, times, (*self.fallbacks, *fallbacks))

    @property
    def _drafts_for_itself(self) -> bool:
        return self.draft is not None and self.draft.source.folder == self.target.source.folder

    @property
    def _sources(self) -> list[hub.Source]:
        models = filter(None, (self.draft, self.target))
        return list({model.source.name: model.source for model in models}.values())


def plan_pair(choice: PairChoice) -> Plan:
    chosen = device.choose(choice.device)
    target = read_spec(hub.locate(choice.target))
    draft = read_spec(hub.locate(choice.draft)) if choice.draft else None
    _freeze_imports()
    if draft and choice.draft != choice.target:
        check_same_tokens(target, draft)
    return Plan(target, draft, chosen, choice.device == "auto" and chosen != "cpu").checked()
