"""A target and its drafters, loaded, warmed up and timed."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import torch

from models import device
from models.backends.probes import check_trees
from models.backends.selection import pack_for_heads
from models.best_setup import Setup
from models.cached import CachedModel, Network
from models.catalog import PairChoice
from models.fallback import Fallback
from models.heads import files
from models.heads.base import Heads
from models.spec import ModelSpec
from models.vocabulary import Vocabulary
from sim.drafters.kinds import DRAFTERS, TRAINED, uses_draft_model
from sim.errors import DraftlabError
from sim.records.pass_times import PassTimes
from sim.records.run import Origin


@dataclass(frozen=True)
class Pair:
    target: Network
    draft: Network | None  # lookup and heads need none
    spec: ModelSpec  # the target's
    draft_spec: ModelSpec | None
    choice: PairChoice  # with the device that it is really on
    times: PassTimes
    fallbacks: tuple[Fallback, ...] = ()
    gains: dict[str, float] = field(default_factory=dict)  # by device, if that decided it
    setups: list[Setup] = field(default_factory=list)  # best first, once they have been timed
    _heads: dict[str, Heads] = field(default_factory=dict)
    _openings: dict[Network, CachedModel] = field(default_factory=dict)

    @property
    def size_ratio(self) -> float:
        return self.draft_spec.parameters / self.spec.parameters if self.draft_spec else 0.0

    @property
    def vocabulary(self) -> Vocabulary:
        return self.spec.vocabulary

    @property
    def end_tokens(self) -> frozenset[int]:
        return self.spec.end_tokens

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

    @torch.inference_mode()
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
            with device.memory_errors_explained():
                heads = files.load(drafter, self.spec, pack_for_heads())
            check_trees(self.target, self.spec.source.name)
            self._heads[drafter] = heads
        return self._heads[drafter]
