"""What one drafter did on many prompts."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..trace import Trace
from .run import Run

_STUDENTS_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}  # at 97.5 %, by degrees of freedom


@dataclass(frozen=True)
class Summary:
    tokens_per_pass: float  # of all passes together
    speedup: float  # a geometric mean, as is the next but one
    speedup_interval: tuple[float, float] | None  # 95 %, for other prompts like these
    tokens_per_second: float
    identical: bool


def summarise(runs: Sequence[Run]) -> Summary:
    traces, speedups = [run.speculative for run in runs], [run.speedup for run in runs]
    return Summary(
        sum(len(each.tokens) for each in traces) / sum(each.target_passes for each in traces),
        statistics.geometric_mean(speedups),
        ratio_interval(speedups),
        tokens_per_second(traces),
        all(run.identical for run in runs),
    )


def tokens_per_second(traces: Iterable[Trace]) -> float:
    return statistics.geometric_mean(len(each.tokens) / each.seconds for each in traces)


def ratio_interval(ratios: Sequence[float]) -> tuple[float, float] | None:
    """Student's, on the logarithms."""
    logs, freedom = [*map(math.log, ratios)], len(ratios) - 1
    if not freedom:
        return None
    # Past the table, the Cornish-Fisher series is right to 0.2 %.
    t = _STUDENTS_T.get(freedom) or 1.96 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3
    middle, reach = statistics.fmean(logs), t * statistics.stdev(logs) / math.sqrt(len(logs))
    return math.exp(middle - reach), math.exp(middle + reach)
