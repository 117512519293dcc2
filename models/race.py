"""Running a loaded pair: the plain lane, then the speculative one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from models import device
from models.cached import CachedModel
from models.pair import Pair
from sim.drafter import ModelDrafter
from sim.loop import decode
from sim.run import Request, Run
from sim.sampling import Tempered
from sim.spelling import Spelling
from sim.trace import Round, Trace
from sim.window import AutoWindow, FixedWindow, Window

Lane = Literal["plain", "speculative"]
Watcher = Callable[[Lane, Round], bool]  # sees each round; False stops the run


def _carry_on(lane: Lane, round_: Round) -> bool:
    return True


def run_lane(pair: Pair, request: Request, lane: Lane, watch: Watcher = _carry_on) -> Trace:
    """Both lanes use the same target, kernels and loop, each with fresh caches."""
    request.check()
    drafter = None
    if lane == "speculative":
        drafter = ModelDrafter(
            CachedModel(pair.draft),
            _window(pair, request),
            pair.target.vocabulary_size,
            request.temperature,
            pair.end_tokens,
        )
    with device.memory_errors_explained():
        return decode(
            Tempered(CachedModel(pair.target), request.temperature),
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
    """One run per window, all against one plain lane. The lanes take turns, to time them fairly."""
    plain = run_lane(pair, request, "plain", watch)
    prompt = tuple(pair.vocabulary.encode_prompt(request.prompt))
    for window in windows:
        asked = replace(request, window=window)
        speculative = Trace((), "stopped")
        if plain.stop_reason != "stopped":
            speculative = run_lane(pair, asked, "speculative", watch)
        rounds = plain.rounds + speculative.rounds
        spelling = Spelling.of(rounds, pair.vocabulary.spell, pair.end_tokens)
        run = Run(asked, pair.origin, prompt, spelling, plain, speculative)
        yield run
        if not run.finished:
            return


def _window(pair: Pair, request: Request) -> Window:
    if request.window is not None:
        return FixedWindow(request.window)
    if request.temperature > 0 and request.seed is not None:
        # The windows decide which coin each token gets, so a seed repeats a text only if they
        # do not depend on the clock.
        return AutoWindow(pair.size_ratio * 0.75, lambda tokens: 0.92 + 0.08 * tokens)
    return AutoWindow(pair.times.draft_cost, pair.times.relative_time)
