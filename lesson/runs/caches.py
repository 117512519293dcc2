"""What the two KV caches hold at each step of a chain's rounds, as models/cached.py keeps them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sim.trace import Round, Trace

Phase = Literal["draft", "score", "keep"]


@dataclass(frozen=True)
class Cache:
    """Positions below `cached` were there before this step."""

    cached: int
    read: int = 0  # how many are computed in this step
    cropped: int = 0

    @property
    def length(self) -> int:
        return self.cached + self.read

    def reading_to(self, length: int) -> "Cache":
        return Cache(self.length, length - self.length)

    def cropped_to(self, length: int) -> "Cache":
        return Cache(min(length, self.length), cropped=max(self.length - length, 0))


@dataclass(frozen=True)
class CacheStep:
    phase: Phase
    round: Round
    start: int  # the length of the text when the round began
    draft: Cache
    target: Cache


def cache_steps(trace: Trace, prompt_length: int) -> Iterator[CacheStep]:
    draft, target, start = Cache(0), Cache(0), prompt_length
    for round_ in trace.rounds:
        end = start + len(round_.drafted)
        # The drafter draws its last guess and never reads it.
        draft = draft.reading_to(end - 1 if round_.drafted else draft.length)
        yield CacheStep("draft", round_, start, draft, Cache(target.length))
        target = target.reading_to(end)
        yield CacheStep("score", round_, start, Cache(draft.length), target)
        draft, target = (cache.cropped_to(start + round_.accepted) for cache in (draft, target))
        yield CacheStep("keep", round_, start, draft, target)
        start += len(round_.tokens)
