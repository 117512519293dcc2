"""A target and its drafters, loaded, warmed up and timed."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import torch

from models import device, memory
from models.backends.probes import check_trees
from models.backends.selection import BACKENDS, cores_for, pack_for_heads
from models.base_pair import BasePair
from models.best_setup import Setup
from models.cached import CachedModel
from models.catalog import PairChoice
from models.fallback import Fallback
from models.greedy import Greedy
from models.heads import files
from models.heads.base import Heads
from models.spec import ModelSpec
from sim.drafters.kinds import DRAFTERS, TRAINED, uses_draft_model
from sim.drafters.window import AutoWindow, Window
from sim.errors import DraftlabError
from sim.protocols import Target
from sim.records.pass_times import PassTimes
from sim.records.run import Origin, Request


@dataclass(frozen=True)
class Pair(BasePair):
    spec: ModelSpec  # the target's
    draft_spec: ModelSpec | None
    choice: PairChoice  # with the device that it is really on
    times: PassTimes
    fallbacks: tuple[Fallback, ...] = ()
    gains: dict[str, float] = field(default_factory=dict)  # by device, if that decided it
    setups: list[Setup] = field(default_factory=list)  # best first, once they have been timed
    _heads: dict[str, Heads] = field(default_factory=dict)

    @property
    def size_ratio(self) -> float:
        return self.draft_spec.parameters / self.spec.parameters if self.draft_spec else 0.0

    @property
    def origin(self) -> Origin:
        return replace(self.times.origin, date=datetime.date.today().isoformat())

    def drafters(self, among: Iterable[str] = DRAFTERS) -> list[str]:
        """Those that these models can run."""
        names = [name for name in among if self.draft or not uses_draft_model(name)]
        for name in set(names).intersection(TRAINED):
            try:
                self.heads(name)
            except DraftlabError:
                names.remove(name)
        return names

    def auto_window(self, request: Request) -> Window:
        draft_cost, pass_cost = self.times.draft_cost, self.times.relative_time
        if request.temperature > 0 and request.seed is not None:
            # The windows decide which coin each token gets, so a seed repeats a text only if they
            # do not depend on the clock.
            draft_cost, pass_cost = self.size_ratio * 0.75, lambda tokens: 0.92 + 0.08 * tokens
        return AutoWindow(DRAFTERS[request.drafter].margin or draft_cost, pass_cost)

    @contextmanager
    def running(self, requests: Sequence[Request]) -> Iterator[None]:
        caches = [size for request in requests for size in self._cache_bytes(request)]
        memory.check_lanes(caches, self.target.device)
        for drafter in {request.drafter for request in requests}.intersection(TRAINED):
            self.heads(drafter)  # while torch still says how many threads they may use
        with (
            device.memory_errors_explained(),
            torch.inference_mode(),
            cores_for(self.target, self.draft),
        ):
            yield

    def _cache_bytes(self, request: Request) -> list[int]:
        tokens = len(self.vocabulary.encode_prompt(request.prompt)) + request.max_new_tokens
        specs = (self.spec, self.draft_spec if uses_draft_model(request.drafter) else None)
        return [spec.cache_bytes(tokens) for spec in specs if spec]

    def as_target(self, model: CachedModel, temperature: float) -> Target:
        if temperature == 0 and not BACKENDS[self.target.kernels].on_cpu_kernels:
            return Greedy(model)
        return super().as_target(model, temperature)

    def heads(self, drafter: str) -> Heads:
        """Loaded and warmed up when first asked for."""
        if drafter not in self._heads:
            with device.memory_errors_explained():
                heads = files.load(drafter, self.spec, pack_for_heads())
            check_trees(self.target, self.spec.source.name)
            self._heads[drafter] = heads
        return self._heads[drafter]
