"""Running a loaded pair: the plain lane, then the speculative one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from models import device
from models.cached import CachedModel
from models.heads.drafter import HeadsDrafter
from models.pair import Pair
from sim.drafters.draft_model import ModelDrafter
from sim.drafters.kinds import DRAFTERS, TRAINED, uses_draft_model
from sim.drafters.window import AutoWindow, FixedWindow, Window
from sim.errors import DraftlabError
from sim.loop import decode
from sim.protocols import Drafter
from sim.records.run import Request, Run
from sim.records.token_bytes import TokenBytes
from sim.sampling import Tempered
from sim.trace import Round, Trace

Lane = Literal["plain", "speculative"]
Watcher = Callable[[Lane, Round], bool]  # sees each round; False stops the run


def _carry_on(lane: Lane, round_: Round) -> bool:
    return True


def run_lane(pair: Pair, request: Request, lane: Lane, watch: Watcher = _carry_on) -> Trace:
    """Both lanes use the same target, kernels and loop, each with fresh caches."""
    request.check()
    speculates = lane == "speculative"
    target = CachedModel(pair.target, keeps_states=speculates and request.drafter in TRAINED)
    parts = _Parts(pair, request, target, target.vocabulary_size)
    drafter = DRAFTERS[request.drafter].build(parts, _window(pair, request)) if speculates else None
    with device.memory_errors_explained():
        return decode(
            Tempered(target, request.temperature),
            drafter,
            pair.vocabulary.encode_prompt(request.prompt),
            max_new_tokens=request.max_new_tokens,
            coin=np.random.default_rng(request.seed).random,
            end_tokens=pair.end_tokens,
            keep_going=lambda round_: watch(lane, round_),
        )


def race(pair: Pair, request: Request, watch: Watcher = _carry_on) -> Run:
    return next(sweep(pair, request, [request.window], watch))


def sweep(
    pair: Pair, request: Request, windows: Sequence[int | None], watch: Watcher = _carry_on
) -> Iterator[Run]:
    return against_plain(pair, [replace(request, window=window) for window in windows], watch)


def against_plain(
    pair: Pair, requests: Sequence[Request], watch: Watcher = _carry_on
) -> Iterator[Run]:
    """Several ways to draft one text, against one plain lane. They take turns, for fair timing."""
    for drafter in {request.drafter for request in requests}.intersection(TRAINED):
        pair.heads(drafter)  # a refusal should not have to wait for the plain lane
    plain = run_lane(pair, requests[0], "plain", watch)
    prompt = tuple(pair.vocabulary.encode_prompt(requests[0].prompt))
    for asked in requests:
        origin = pair.origin
        if not uses_draft_model(asked.drafter):
            origin = replace(origin, draft=asked.drafter)
        speculative = Trace((), "stopped")
        if plain.stop_reason != "stopped":
            speculative = run_lane(pair, asked, "speculative", watch)
        rounds = plain.rounds + speculative.rounds
        spelling = TokenBytes.of(rounds, pair.vocabulary.spell, pair.end_tokens)
        run = Run(asked, origin, prompt, spelling, plain, speculative)
        yield run
        if not run.finished:
            return


@dataclass(frozen=True)
class _Parts:
    pair: Pair
    request: Request
    target: CachedModel
    vocabulary_size: int

    def draft_model(self, window: Window) -> Drafter:
        if self.pair.draft is None:
            raise DraftlabError("no_draft_model")
        model, ends = CachedModel(self.pair.draft), self.pair.end_tokens
        return ModelDrafter(model, window, self.vocabulary_size, self.request.temperature, ends)

    def heads(self, window: Window) -> Drafter:
        return HeadsDrafter(self.pair.heads(self.request.drafter), self.target, window)


def _window(pair: Pair, request: Request) -> Window:
    if request.window is not None:
        return FixedWindow(request.window)
    draft_cost, pass_cost = pair.times.draft_cost, pair.times.relative_time
    if request.temperature > 0 and request.seed is not None:
        # The windows decide which coin each token gets, so a seed repeats a text only if they
        # do not depend on the clock.
        draft_cost, pass_cost = pair.size_ratio * 0.75, lambda tokens: 0.92 + 0.08 * tokens
    return AutoWindow(DRAFTERS[request.drafter].margin or draft_cost, pass_cost)
