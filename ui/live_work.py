"""What the live page asks of the models. Each function runs in a job's thread."""

import codecs
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sim.run import Request, Run
from sim.trace import Round
from ui.engine import Job
from ui.run_views import lane_round

if TYPE_CHECKING:
    from models.pair import Pair


def streamed_runs(
    request: Request, windows: Sequence[int | None], pair: "Pair", job: Job
) -> list[Run]:
    """The plain lane, then a speculative one per window, reporting each round as it ends."""
    from models.race import sweep

    decoders = {
        lane: codecs.getincrementaldecoder("utf-8")("replace") for lane in ("plain", "speculative")
    }

    def watch(lane: str, round_: Round) -> bool:
        pieces = [decoders[lane].decode(pair.vocabulary.spell(token)) for token in round_.tokens]
        job.report("round", lane=lane, **lane_round(round_, pieces))
        return job.wanted()

    job.report("phase", phase="running")
    runs = []
    for run in sweep(pair, request, windows, watch):
        runs.append(run)
        decoders["speculative"].reset()
        if len(runs) < len(windows):
            job.report("window", window=windows[len(runs)])
    return runs
