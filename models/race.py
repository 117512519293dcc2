"""Running a loaded pair: the plain lane, then the speculative one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from models import device
from models.cached import CachedModel
from models.heads.drafter import HeadsDrafter
from models.pair import Pair
from sim.drafters.draft_model import ModelDrafter
from sim.drafters.lookup import LookupDrafter
from sim.drafters.window import AutoWindow, FixedWindow, Window
from sim.errors import DraftlabError
from sim.loop import decode
from sim.protocols import Drafter
from sim.records.run import TRAINED, Request, Run
from sim.records.token_bytes import Spelling
from sim.sampling import Tempered
from sim.trace import Round, Trace

Lane = Literal["plain", "speculative"]
Watcher = Callable[[Lane, Round], bool]  # sees each round; False stops the run
# Charged for each guess beside its measured cost, which is a best case. Lookup's weak guesses gain
# so little that it is better never to risk a loss on them.
_HEADS_MARGIN, _LOOKUP_MARGIN = 0.03, 0.15


def _carry_on(lane: Lane, round_: Round) -> bool:
    return True


def run_lane(pair: Pair, request: Request, lane: Lane, watch: Watcher = _carry_on) -> Trace:
    """Both lanes use the same target, kernels and loop, each with fresh caches."""
    request.check()
    speculates = lane == "speculative"
    target = CachedModel(pair.target, keeps_states=speculates and request.drafter in TRAINED)
    drafter = _drafter(pair, request, target) if speculates else None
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
        if asked.drafter != "model":
            origin = replace(origin, draft=asked.drafter)
        speculative = Trace((), "stopped")
        if plain.stop_reason != "stopped":
            speculative = run_lane(pair, asked, "speculative", watch)
        rounds = plain.rounds + speculative.rounds
        spelling = Spelling.of(rounds, pair.vocabulary.spell, pair.end_tokens)
        run = Run(asked, origin, prompt, spelling, plain, speculative)
        yield run
        if not run.finished:
            return


def _drafter(pair: Pair, request: Request, target: CachedModel) -> Drafter:
    window, size = _window(pair, request), target.vocabulary_size
    if request.drafter == "lookup":
        return LookupDrafter(window, size)
    if request.drafter in TRAINED:
        return HeadsDrafter(pair.heads(request.drafter), target, window)
    if pair.draft is None:
        raise DraftlabError("no_draft_model")
    return ModelDrafter(CachedModel(pair.draft), window, size, request.temperature, pair.end_tokens)


def _window(pair: Pair, request: Request) -> Window:
    if request.window is not None:
        return FixedWindow(request.window)
    draft_cost, pass_cost = pair.times.draft_cost, pair.times.relative_time
    if request.temperature > 0 and request.seed is not None:
        # The windows decide which coin each token gets, so a seed repeats a text only if they
        # do not depend on the clock.
        draft_cost, pass_cost = pair.size_ratio * 0.75, lambda tokens: 0.92 + 0.08 * tokens
    if request.drafter != "model":  # their work is done before they are pruned
        draft_cost = _LOOKUP_MARGIN if request.drafter == "lookup" else _HEADS_MARGIN
    return AutoWindow(draft_cost, pass_cost)
