"""What the pages ask of the models. Each function runs in a job's thread."""

import codecs
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from lesson.runs.rows import token_rows
from lesson.runs.staging import real_round
from lesson.texts import Texts
from sim.drafters.kinds import uses_draft_model
from sim.records.run import Request, Run
from sim.records.token_bytes import TokenBytes
from sim.trace import Round, Trace
from ui.live.job import Job

if TYPE_CHECKING:
    from models.pair import Pair

_ANY_LANGUAGE = Texts("", {"tokens.end": "■"})


def streamed_runs(
    request: Request, windows: Sequence[int | None], pair: "Pair", job: Job
) -> list[Run]:
    return _streamed([replace(request, window=window) for window in windows], pair, job)


def fastest_run(request: Request, pair: "Pair", job: Job) -> list[Run]:
    from models import first_press

    fastest = first_press.timed(pair, job.timing)[0]
    return _streamed([replace(request, drafter=fastest.drafter)], pair, job)


def every_drafter(prompt: str, pair: "Pair", job: Job) -> list[Run]:
    return _streamed([Request(prompt, drafter=name) for name in pair.drafters()], pair, job)


def _streamed(requests: Sequence[Request], pair: "Pair", job: Job) -> list[Run]:
    """A race for each request, reporting each round as it ends."""
    from models.race import race

    decoders = {
        lane: codecs.getincrementaldecoder("utf-8")("replace") for lane in ("plain", "speculative")
    }

    def watch(request: Request, lane: str, round_: Round) -> bool:
        round_ = replace(round_, draft_favourites=(), target_favourites=())  # less to spell
        pieces = [decoders[lane].decode(pair.vocabulary.spell(token)) for token in round_.tokens]
        spelling = TokenBytes.of([round_], pair.vocabulary.spell, pair.end_tokens)
        (row,) = token_rows(Trace((round_,), "stopped"), spelling, _ANY_LANGUAGE)
        job.report("round", lane=lane, **real_round(round_, row, pieces, request))
        return job.wanted()

    job.report("phase", phase="running")
    runs: list[Run] = []
    for request in requests:
        if runs:
            job.report("next", window=request.window, drafter=request.drafter)
        # The stage calls a draft model "small model", and the others by name.
        job.report("drafter", name=None if uses_draft_model(request.drafter) else request.drafter)
        runs.append(race(pair, request, partial(watch, request)))
        if not runs[-1].finished:
            break
        for decoder in decoders.values():
            decoder.reset()
    return runs
