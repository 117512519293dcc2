"""Running a loaded pair: plain and speculative lanes, in turns. No torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from models.base_pair import BasePair
from models.cached import CachedModel
from models.heads.drafter import HeadsDrafter
from sim import turns
from sim.drafters.draft_model import ModelDrafter
from sim.drafters.kinds import DRAFTERS, NO_DRAFTER, TRAINED, uses_draft_model
from sim.drafters.lookup import CopyingRepeats, LookupDrafter
from sim.drafters.window import FixedWindow, Window
from sim.errors import DraftlabError
from sim.loop import each_round
from sim.protocols import Drafter
from sim.records.run import Request, Run
from sim.records.token_bytes import TokenBytes
from sim.trace import Round, Trace

Lane = Literal["plain", "speculative"]
Watcher = Callable[[Lane, Round], bool]  # sees each round; False stops the run


def _carry_on(lane: Lane, round_: Round) -> bool:
    return True


def race(pair: BasePair, request: Request, watch: Watcher = _carry_on) -> Run:
    return against_plain(pair, [request], watch)[0]


def sweep(pair: BasePair, request: Request, windows: Sequence[int | None]) -> list[Run]:
    return against_plain(pair, [replace(request, window=window) for window in windows])


def against_plain(
    pair: BasePair, requests: Sequence[Request], watch: Watcher = _carry_on
) -> list[Run]:
    """Several ways to draft one text, and one plain lane, all taking turns."""
    plain, *others = run_lanes(
        pair,
        [replace(requests[0], drafter=NO_DRAFTER), *requests],
        lambda index, round_: watch("speculative" if index else "plain", round_),
    )
    prompt, runs = tuple(pair.vocabulary.encode_prompt(requests[0].prompt)), []
    for asked, speculative in zip(requests, others, strict=True):
        origin = pair.origin
        if not uses_draft_model(asked.drafter):
            origin = replace(origin, draft=asked.drafter)
        rounds = plain.rounds + speculative.rounds
        spelling = TokenBytes.of(rounds, pair.vocabulary.spell, pair.end_tokens)
        runs.append(Run(asked, origin, prompt, spelling, plain, speculative))
    return runs


def run_lanes(
    pair: BasePair,
    requests: Sequence[Request],
    watch: Callable[[int, Round], bool] = lambda *_: True,
) -> list[Trace]:
    """All use the same target, kernels and loop, each with caches of its own."""
    for request in requests:
        request.check()
    with pair.running(requests):
        lanes = [_lane(pair, request) for request in requests]
        return turns.take_turns(lanes, watch, in_passes=pair.origin.is_a_browser)


def _lane(pair: BasePair, request: Request) -> turns.Lane:
    prompt, drafter = pair.vocabulary.encode_prompt(request.prompt), None
    target = pair.opened(pair.target, keeps_states=request.drafter in TRAINED)
    if request.drafter != NO_DRAFTER:
        parts = _Parts(pair, request, target, target.vocabulary_size)
        window = FixedWindow(request.window) if request.window else pair.auto_window(request)
        drafter = DRAFTERS[request.drafter].build(parts, window)
    coin = np.random.default_rng(request.seed).random
    scorer = pair.as_target(target, request.temperature)
    return each_round(scorer, drafter, prompt, request.max_new_tokens, coin, pair.end_tokens)


@dataclass(frozen=True)
class _Parts:
    pair: BasePair
    request: Request
    target: CachedModel
    vocabulary_size: int

    def draft_model(self, window: Window) -> Drafter:
        if self.pair.draft is None:
            raise DraftlabError("no_draft_model")
        model, ends = self.pair.opened(self.pair.draft), self.pair.end_tokens
        drafter = ModelDrafter(model, window, self.vocabulary_size, self.request.temperature, ends)
        if self.request.window is not None:  # the algorithm as the lesson and its formula have it
            return drafter
        its_window = self.pair.auto_window(replace(self.request, drafter="lookup"))
        return CopyingRepeats(LookupDrafter(its_window, self.vocabulary_size), drafter)

    def heads(self, window: Window) -> Drafter:
        return HeadsDrafter(self.pair.heads(self.request.drafter), self.target, window)
