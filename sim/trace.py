"""The record of one decoding run. Every counter and rate is derived from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from . import tree

Fate = Literal["accepted", "rejected", "discarded", "correction", "bonus"]
StopReason = Literal["end", "length", "context", "stopped"]


@dataclass(frozen=True, slots=True)
class Choice:
    token: int
    log_probability: float

    @property
    def probability(self) -> float:
        return math.exp(min(self.log_probability, 0.0))


TopK = tuple[Choice, ...]


@dataclass(frozen=True, slots=True)
class Round:
    """One draft and the one target pass that verified it."""

    drafted: tuple[int, ...]
    accepted: int
    added: int | None  # the correction or bonus; None when an accepted token ended the text
    draft_seconds: float = 0.0
    verify_seconds: float = 0.0
    seconds: float = 0.0  # the whole round
    draft_favourites: tuple[TopK, ...] = ()  # per drafted token
    target_favourites: tuple[TopK, ...] = ()  # per drafted token, and one more
    # For trees only: their shape, and the indices of the accepted guesses.
    parents: tuple[int, ...] = field(default=(), metadata={"since": 2})
    path: tuple[int, ...] = field(default=(), metadata={"since": 2})

    @property
    def kept(self) -> Sequence[int]:
        """The indices of the accepted guesses."""
        return self.path if self.parents else range(self.accepted)

    @property
    def shape(self) -> Sequence[int]:
        """`parents`, spelled out for a chain too."""
        return self.parents or range(len(self.drafted))

    @property
    def depth(self) -> int:
        """How far ahead the draft reached."""
        return max(tree.depths(self.parents)) if self.parents else len(self.drafted)

    @property
    def rejected(self) -> bool:
        """Whether the round ended on a miss, rather than by running out of guesses."""
        return self.added is not None and self._reached in self.shape

    @property
    def tokens(self) -> tuple[int, ...]:
        """What this round added to the text."""
        kept = tuple(map(self.drafted.__getitem__, self.kept))
        return kept if self.added is None else (*kept, self.added)

    def fates(self) -> list[tuple[int, Fate, int]]:
        """(token, fate, number of the guess it follows) for the draft, then the target's own."""
        fates: list[tuple[int, Fate, int]] = []
        reached = 0
        for index, (token, parent) in enumerate(zip(self.drafted, self.shape, strict=True)):
            if index in self.kept:
                fates.append((token, "accepted", parent))
                reached = index + 1
            elif parent == reached and (self.rejected or reached != self._reached):
                fates.append((token, "rejected", parent))
            else:
                fates.append((token, "discarded", parent))
        if self.added is not None:
            fates.append((self.added, "correction" if self.rejected else "bonus", reached))
        return fates

    @property
    def _reached(self) -> int:
        return self.path[-1] + 1 if self.path else self.accepted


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
        """α: accepted / (accepted + rejected). Discarded tokens were never judged.

        In a tree, the siblings at one position count as one guess.
        """
        judged = self.accepted + sum(round_.rejected for round_ in self.rounds)
        return self.accepted / judged if judged else None

    @property
    def tokens_per_pass(self) -> float:
        return len(self.tokens) / self.target_passes if self.rounds else 0.0

    @property
    def seconds(self) -> float:
        return sum(round_.seconds for round_ in self.rounds)

    def target_favourites_at(self, index: int) -> TopK:
        """What the target thought of the text's `index`-th new token."""
        per_token = [
            round_.target_favourites[row]
            for round_ in self.rounds
            for row in [0, *(kept + 1 for kept in round_.kept)][: len(round_.tokens)]
            if row < len(round_.target_favourites)
        ]
        return per_token[index] if index < len(per_token) else ()
