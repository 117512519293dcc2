"""Our decoding beside transformers', interleaved in one process."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean, mean, median

from benchmarks import contenders
from benchmarks.contenders import Contender
from benchmarks.tables import print_table, spread
from models.catalog import PairChoice
from sim.records import timing
from sim.records.run import Origin, Request, Run
from sim.records.token_bytes import TokenBytes
from sim.trace import Trace

_REFERENCE = "transformers float32 plain"
_FIXED = f"ours window {contenders.FIXED_WINDOW}"


@dataclass(frozen=True)
class Sample:
    tokens: tuple[int, ...]
    speed: float  # tokens a second, by the wall clock, the prompt's time included
    trace: Trace | None


Samples = dict[str, list[Sample]]  # by mode


def report(
    choice: PairChoice, prompts: Sequence[str], repeats: int, kernels: Sequence[str]
) -> None:
    pair = contenders.load(choice)
    modes = contenders.ours(pair)
    for name in kernels:
        modes |= contenders.ours(contenders.load(choice, name), name)
        del modes[f"{name} window {contenders.FIXED_WINDOW}"]
    for dtype in ("float32", "bfloat16"):
        modes |= contenders.stock(choice, dtype)
    samples = in_turns(modes, prompts, repeats)
    print(f"{choice.target}, {pair.target.kernels} kernels, {pair.origin.hardware}")
    print(f"{len(prompts)} prompts, {repeats} repeats\n")
    print_speeds(samples, _REFERENCE)
    within = [("ours auto", "ours plain"), (_FIXED, "ours plain")]
    against = [("ours plain", _REFERENCE), ("ours auto", fastest(samples, "transformers"))]
    print_ratios(samples, within + against)
    _print_theory(samples, pair.origin)


def in_turns(modes: dict[str, Contender], prompts: Sequence[str], repeats: int) -> Samples:
    names = list(modes)
    samples: Samples = {name: [] for name in names}
    for turn, prompt in enumerate(list(prompts) * repeats):
        shift = turn % len(names)  # so that no mode always runs first
        for name in names[shift:] + names[:shift]:
            started = time.perf_counter()
            result = modes[name](prompt)
            seconds = time.perf_counter() - started
            tokens = tuple(result.tokens if isinstance(result, Trace) else result)
            trace = result if isinstance(result, Trace) else None
            samples[name].append(Sample(tokens, len(tokens) / seconds, trace))
        speeds = " ".join(f"{samples[name][-1].speed:.1f}" for name in names)
        print(f"{turn + 1}/{len(prompts) * repeats}: {speeds}", file=sys.stderr, flush=True)
    return samples


def _speed(samples: Sequence[Sample]) -> float:
    return geometric_mean(sample.speed for sample in samples)


def fastest(samples: Samples, whose: str) -> str:
    return max((n for n in samples if n.startswith(whose)), key=lambda name: _speed(samples[name]))


def print_speeds(samples: Samples, reference: str) -> None:
    rows = []
    for name, own in samples.items():
        equal = sum(a.tokens == b.tokens for a, b in zip(own, samples[reference], strict=True))
        rows.append([name, f"{_speed(own):.1f}", f"{equal} of {len(own)}"])
    print_table(["Mode", "Tokens a second", f"Equal to {reference}"], rows)


def print_ratios(samples: Samples, compared: Sequence[tuple[str, str]]) -> None:
    rows = []
    for ours, other in compared:
        ratios = [a.speed / b.speed for a, b in zip(samples[ours], samples[other], strict=True)]
        rows.append([f"{ours} / {other}", f"{geometric_mean(ratios):.2f}", spread(ratios)])
    print_table(["Ratio", "Geometric mean", "Single runs"], rows)


def _print_theory(samples: Samples, origin: Origin) -> None:
    runs = [
        Run(Request(""), origin, (), TokenBytes({}, ()), plain.trace, fixed.trace)
        for plain, fixed in zip(samples["ours plain"], samples[_FIXED], strict=True)
        if plain.trace and fixed.trace
    ]
    measured = [each for each in map(timing.measure, runs) if each]
    gaps = [abs(each.predicted_speedup / each.observed_speedup - 1) for each in measured]
    rows = [
        ["Tokens per pass, mean", f"{mean(run.speculative.tokens_per_pass for run in runs):.2f}"],
        ["Acceptance rate, median", f"{median(each.acceptance for each in measured):.2f}"],
        ["Draft cost, median", f"{median(each.draft_cost for each in measured):.2f}"],
        ["Verify cost, median", f"{median(each.verify_cost for each in measured):.2f}"],
        ["Theory against clock, median and worst gap", f"{median(gaps):.1%}, {max(gaps):.1%}"],
    ]
    print_table([f"At window {contenders.FIXED_WINDOW}", "Measured"], rows)
