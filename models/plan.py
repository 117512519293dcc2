"""Getting a pair loaded: checked, downloaded, and moved to the CPU if the GPU fails it."""

import datetime
import gc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import transformers

from models import device, hub, memory
from models.backends.selection import cores_for, load_network
from models.catalog import PairChoice
from models.fallback import DEVICE_FAULTS, Fallback
from models.heads import files
from models.pair import Pair
from models.pass_timing import time_passes
from models.spec import ModelSpec, check_same_tokens, read_spec
from sim.drafters.kinds import TRAINED
from sim.errors import DraftlabError
from sim.records.run import Origin

_MOST_PARAMETERS_ON_A_CPU = 3e9  # a larger target is too slow there to watch, whatever it gains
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

    @property
    def choice(self) -> PairChoice:
        draft = self.draft.source.name if self.draft else ""
        return PairChoice(self.target.source.name, draft, self.device)

    def alternatives(self) -> list["Plan"]:
        """Itself, and then the CPU if that is worth timing against it."""
        if self.may_move and self.target.parameters <= _MOST_PARAMETERS_ON_A_CPU:
            with suppress(DraftlabError):
                return [self, Plan(self.target, self.draft, "cpu").checked()]
        return [self]

    def check_drafter(self, drafter: str) -> None:
        if drafter in TRAINED:
            files.locate(drafter, self.target)

    def download(self, progress: Callable[[int, int], None]) -> None:
        hub.download(self._sources, progress)

    def checked(self) -> "Plan":
        try:
            device.check(self.device)
            draft = None if self._drafts_for_itself else self.draft
            memory.check_loading(self.target, draft, self.device)
        except DraftlabError as error:
            return self._on_the_cpu_after(error).checked()
        return self

    def load(self) -> Pair:
        try:
            return self._load()
        except DraftlabError as error:
            instead = self._on_the_cpu_after(error)
        device.release_memory()
        return instead.checked().load()

    def _on_the_cpu_after(self, error: DraftlabError) -> "Plan":
        if not self.may_move or error.code not in DEVICE_FAULTS:
            raise error
        return Plan(self.target, self.draft, "cpu", fallbacks=(Fallback.after(error, "cpu"),))

    def _load(self) -> Pair:
        target = self.target.downloaded()
        big, fallbacks = load_network(target, self.device, exact=True)
        small, draft_name = None, ""
        if draft := self.draft and self.draft.downloaded():
            small = big  # shared unrounded if it drafts for itself, so that every guess is accepted
            if not self._drafts_for_itself:
                small, its_own = load_network(draft, self.device, exact=False)
                fallbacks += [each for each in its_own if each not in fallbacks]
            draft_name = draft.source.public_name
        today = datetime.date.today().isoformat()
        origin = Origin(target.source.public_name, draft_name, device.describe(self.device), today)
        with device.failures_explained(self.device), cores_for(big, small):
            times = time_passes(big, small, origin)
        return Pair(
            big,
            small,
            target.vocabulary,
            target.end_tokens,
            target,
            draft,
            self.choice,
            times,
            (*self.fallbacks, *fallbacks),
        )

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
