"""How long a draft step and target passes of each length take on this machine."""

import time
from collections.abc import Sequence
from statistics import median

from models.cached import CachedModel, Network
from sim.records.pass_times import PassTimes
from sim.records.run import Origin

_TIMED_PASS_LENGTHS = (1, 2, 3, 4, 5, 6, 8, 13)


def time_passes(
    target: Network,
    draft: Network | None,
    origin: Origin,
    lengths: Sequence[int] = _TIMED_PASS_LENGTHS,
    budget_seconds: float = 1.5,
) -> PassTimes:
    """The best time of each pass over a few repeats. It also serves as the warm-up."""
    context = min(target.context_length, (draft or target).context_length)
    lengths = [length for length in lengths if length < context]
    text = [0] * min(8, context - lengths[-1])
    big = CachedModel(target)
    steps = [(CachedModel(draft), 1)] * 3 if draft else []
    # Every cost is relative to the plain step, so that one is timed between all the others.
    passes = steps + [(big, size) for length in lengths for size in dict.fromkeys((1, length))]
    for model in {model for model, _ in passes}:
        model.logits(text, 1)

    best = [float("inf")] * len(passes)
    deadline = time.perf_counter() + budget_seconds
    for _ in range(25):
        for index, (model, length) in enumerate(passes):
            started = time.perf_counter()
            model.logits(text + [0] * length, length)
            best[index] = min(best[index], time.perf_counter() - started)
        if time.perf_counter() > deadline:
            break
    timed = list(zip((size for _, size in passes), best, strict=True))[len(steps) :]
    # The best of all the plain steps would be luckier than any other length had the chance to be.
    plain = median(took for size, took in timed if size == 1)
    # Noise only ever adds time, and a longer pass is never really the quicker one.
    longer = (min(took for size, took in timed if size >= each) for each in lengths[1:])
    seconds = (plain, *(max(took, plain) for took in longer))
    return PassTimes(origin, tuple(lengths), seconds, median(best[: len(steps)] or [0.0]))
