"""What a race needs of loaded models, on a machine or in a browser. No torch."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Protocol

from models.cached import CachedModel, Network
from models.heads.base import Heads
from sim.drafters.window import Window
from sim.protocols import Target
from sim.records.run import Origin, Request
from sim.sampling import Tempered


class Tokenizer(Protocol):
    """models/vocabulary.py explains each of these."""

    def encode(self, text: str) -> list[int]: ...

    def encode_continuation(self, text: str) -> list[int]: ...

    def encode_prompt(self, prompt: str) -> list[int]: ...

    def around_a_prompt(self) -> tuple[list[int], list[int]]: ...

    def spell(self, token: int) -> bytes: ...


@dataclass(frozen=True)
class BasePair:
    target: Network
    draft: Network | None  # lookup and heads need none
    vocabulary: Tokenizer
    end_tokens: frozenset[int]
    _openings: dict[Network, CachedModel] = field(default_factory=dict, kw_only=True)

    @property
    def origin(self) -> Origin:
        raise NotImplementedError

    def heads(self, drafter: str) -> Heads:
        raise NotImplementedError

    def auto_window(self, request: Request) -> Window:
        raise NotImplementedError

    def running(self, requests: Sequence[Request]) -> AbstractContextManager[None]:
        """Surrounds the work on these lanes."""
        return nullcontext()

    def as_target(self, model: CachedModel, temperature: float) -> Target:
        return Tempered(model, temperature)

    def opened(self, network: Network, *, keeps_states: bool = False) -> CachedModel:
        """Having read what the chat template puts before every prompt, as a server would have."""
        if network not in self._openings:
            model = CachedModel(network, keeps_states=True)
            before = self.vocabulary.around_a_prompt()[0][: network.context_length - 1]
            if before and max(before) < network.vocabulary_size:
                model.logits(before, 1)
            self._openings[network] = model
        return self._openings[network].copy(keeps_states=keeps_states)
