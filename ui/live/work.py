"""What the pages ask of the models. Each function runs in a job's thread."""

import codecs
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from sim.drafters.kinds import DRAFTERS, TRAINED, uses_draft_model
from sim.errors import DraftlabError
from sim.records.run import Request, Run
from sim.trace import Round
from ui.kit.run_views import lane_round
from ui.live.job import Job

if TYPE_CHECKING:
    from models.pair import Pair


def streamed_runs(
    request: Request, windows: Sequence[int | None], pair: "Pair", job: Job
) -> list[Run]:
    return _streamed([replace(request, window=window) for window in windows], pair, job)


def every_drafter(prompt: str, pair: "Pair", job: Job) -> list[Run]:
    """Leaving out those that this target lacks."""
    requests = []
    for drafter in (name for name in DRAFTERS if pair.draft or not uses_draft_model(name)):
        with suppress(DraftlabError):
            if drafter in TRAINED:
                pair.heads(drafter)
            requests.append(Request(prompt, drafter=drafter))
    return _streamed(requests, pair, job)


def _streamed(requests: Sequence[Request], pair: "Pair", job: Job) -> list[Run]:
    """The plain lane, then a speculative one per request, reporting each round as it ends."""
    from models.race import against_plain

    decoders = {
        lane: codecs.getincrementaldecoder("utf-8")("replace") for lane in ("plain", "speculative")
    }

    def watch(lane: str, round_: Round) -> bool:
        pieces = [decoders[lane].decode(pair.vocabulary.spell(token)) for token in round_.tokens]
        job.report("round", lane=lane, **lane_round(round_, pieces))
        return job.wanted()

    job.report("phase", phase="running")
    runs = []
    for run in against_plain(pair, requests, watch):
        runs.append(run)
        decoders["speculative"].reset()
        for following in requests[len(runs) :][:1]:
            job.report("next", window=following.window, drafter=following.drafter)
    return runs
