"""The record of one decoding run. Every counter and rate is derived from it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Fate = Literal["accepted", "rejected", "discarded", "correction", "bonus"]
StopReason = Literal["end", "length", "context", "stopped"]


@dataclass(frozen=True, slots=True)
class Choice:
    token: int
    log_probability: float

    @property
    def probability(self) -> float:
        return math.exp(min(self.log_probability, 0.0))


Favourites = tuple[Choice, ...]


@dataclass(frozen=True, slots=True)
class Round:
    """One draft and the one target pass that verified it."""

    drafted: tuple[int, ...]
    accepted: int
    added: int | None  # the correction or bonus; None when an accepted token ended the text
    draft_seconds: float = 0.0
    verify_seconds: float = 0.0
    seconds: float = 0.0  # the whole round
    draft_favourites: tuple[Favourites, ...] = ()  # per drafted token
    target_favourites: tuple[Favourites, ...] = ()  # per drafted token, and one more

    @property
    def rejected(self) -> bool:
        return self.added is not None and self.accepted < len(self.drafted)

    @property
    def tokens(self) -> tuple[int, ...]:
        """What this round added to the text."""
        kept = self.drafted[: self.accepted]
        return kept if self.added is None else (*kept, self.added)

    def fates(self) -> list[tuple[int, Fate, int]]:
        """(token, fate, position in the round) for the drafted tokens, then the target's own."""
        fates: list[tuple[int, Fate, int]] = []
        for position, token in enumerate(self.drafted):
            if position < self.accepted:
                fates.append((token, "accepted", position))
            elif position == self.accepted and self.rejected:
                fates.append((token, "rejected", position))
            else:
                fates.append((token, "discarded", position))
        if self.added is not None:
            fates.append((self.added, "correction" if self.rejected else "bonus", self.accepted))
        return fates


@dataclass(frozen=True)
class Trace:
    rounds: tuple[Round, ...]
    stop_reason: StopReason

    @cached_property
    def tokens(self) -> tuple[int, ...]:
        return tuple(token for round_ in self.rounds for token in round_.tokens)

    @property
    def target_passes(self) -> int:
        return len(self.rounds)

    @property
    def drafted(self) -> int:
        return sum(len(round_.drafted) for round_ in self.rounds)

    @property
    def accepted(self) -> int:
        return sum(round_.accepted for round_ in self.rounds)

    @property
    def acceptance(self) -> float | None:
        """α: accepted / (accepted + rejected). Discarded tokens were never judged."""
        judged = self.accepted + sum(round_.rejected for round_ in self.rounds)
        return self.accepted / judged if judged else None

    @property
    def tokens_per_pass(self) -> float:
        return len(self.tokens) / self.target_passes if self.rounds else 0.0

    @property
    def seconds(self) -> float:
        return sum(round_.seconds for round_ in self.rounds)

    def target_favourites_at(self, index: int) -> Favourites:
        """What the target thought of the text's `index`-th new token."""
        per_token = [
            favourites
            for round_ in self.rounds
            for favourites in round_.target_favourites[: len(round_.tokens)]
        ]
        return per_token[index] if index < len(per_token) else ()
