"""The models that the lesson offers, and what can be known about them without loading torch."""

import os
from dataclasses import asdict, dataclass, replace
from typing import Self

from sim.drafters.kinds import uses_draft_model

DEFAULT_DRAFT = "HuggingFaceTB/SmolLM2-135M-Instruct"
DEFAULT_TARGET = "HuggingFaceTB/SmolLM2-360M-Instruct"
LARGE_TARGET = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
BROWSER_TARGET = DEFAULT_DRAFT  # the smallest, which alone fits in a phone
DEVICES = ("auto", "cpu", "cuda", "mps")

# Known here so that the page can state a download's size without asking the network.
DOWNLOAD_BYTES = {
    DEFAULT_DRAFT: 272_500_000,
    DEFAULT_TARGET: 727_100_000,
    LARGE_TARGET: 3_426_200_000,
}


@dataclass(frozen=True)
class PairChoice:
    """Hub ids or local folders. An empty `draft` loads no draft model."""

    target: str = DEFAULT_TARGET
    draft: str = DEFAULT_DRAFT
    device: str = "auto"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (self.target, self.draft))))

    @property
    def on_a_gpu(self) -> bool:
        return self.device not in ("auto", "cpu")

    def for_drafter(self, drafter: str) -> Self:
        """Lookup and heads work for any target, even one that the default draft does not fit."""
        unsure = self.draft == DEFAULT_DRAFT and self.target not in DOWNLOAD_BYTES
        return replace(self, draft="") if unsure and not uses_draft_model(drafter) else self

    def with_other_targets(self) -> list[Self]:
        """Itself, and if it is one of the lesson's own pairs, the other."""
        if self.draft != DEFAULT_DRAFT or self.target not in DOWNLOAD_BYTES:
            return [self]
        targets = dict.fromkeys((self.target, DEFAULT_TARGET, LARGE_TARGET))
        return [replace(self, target=target) for target in targets]

    def covers(self, other: "PairChoice") -> bool:
        """Whether these models, once loaded, can run whatever `other` could."""
        return other in (self, replace(self, draft=""))

    def as_environment(self) -> dict[str, str]:
        return {f"DRAFTLAB_{field.upper()}": value for field, value in asdict(self).items()}

    @classmethod
    def from_environment(cls) -> Self:
        """The pair being served. Whoever starts the server chooses it; a URL never does."""
        defaults = cls().as_environment()
        return cls(*(os.environ.get(name) or default for name, default in defaults.items()))
