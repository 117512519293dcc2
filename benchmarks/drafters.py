"""Every drafter against our plain decoding, taking turns in one process."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from statistics import geometric_mean, mean, median

from benchmarks import contenders
from benchmarks.tables import print_table, spread
from models.catalog import PairChoice
from sim.drafters.kinds import DRAFTERS
from sim.records import timing
from sim.records.run import Request, Run


def report(choice: PairChoice, prompts: Sequence[tuple[str, str]], repeats: int) -> None:
    """`prompts` are (language, prompt)."""
    from models.race import against_plain

    pair = contenders.load(choice)
    takes: dict[tuple[str, str], list[Run]] = {}
    for turn, (_, prompt) in enumerate(list(prompts) * repeats):
        shift = turn % len(DRAFTERS)  # so that no drafter always follows the plain lane
        order = list(DRAFTERS)[shift:] + list(DRAFTERS)[:shift]
        requests = [Request(prompt, None, contenders.NEW_TOKENS, drafter=name) for name in order]
        for run in against_plain(pair, requests):
            takes.setdefault((prompt, run.request.drafter), []).append(run)
        print(f"{turn + 1}/{len(prompts) * repeats}", file=sys.stderr, flush=True)

    print(f"{choice.target}, {pair.target.kernels} kernels, {pair.origin.hardware}")
    print(
        "Pass times:",
        ", ".join(f"{n}: {pair.times.relative_time(n):.2f}" for n in pair.times.tokens),
    )
    for language in dict.fromkeys(language for language, _ in prompts):
        runs = {
            name: [
                _best_of(takes[prompt, name]) for spoken, prompt in prompts if spoken == language
            ]
            for name in DRAFTERS
        }
        plain = (run.plain for run in runs["model"])
        speed = geometric_mean(len(trace.tokens) / trace.seconds for trace in plain)
        print(f"\n{language}: plain decoding writes {speed:.1f} tokens a second\n")
        header = [
            "Drafter",
            "Tokens per pass",
            "Guesses per pass",
            "Drafting",
            "Verifying",
            "Speedup",
            "By prompt",
            "Identical",
        ]
        print_table(header, ([name, *_figures(runs[name])] for name in DRAFTERS))


def _best_of(takes: Sequence[Run]) -> Run:
    """Each lane's quickest take, since a shared machine's hiccups only ever add time."""
    quickest = min(takes, key=lambda run: run.speculative.seconds)
    assert all(run.identical == quickest.identical for run in takes)
    return replace(quickest, plain=min((run.plain for run in takes), key=lambda t: t.seconds))


def _figures(runs: Sequence[Run]) -> list[str]:
    traces, speedups = [run.speculative for run in runs], [run.speedup for run in runs]
    costs = [each for each in map(timing.round_costs, runs) if each]
    return [
        f"{mean(trace.tokens_per_pass for trace in traces):.2f}",
        f"{mean(trace.drafted / trace.target_passes for trace in traces):.1f}",
        *(f"{median(each[part] for each in costs):.2f}" for part in (0, 1)),
        f"{geometric_mean(speedups):.2f}",
        spread(speedups),
        f"{sum(run.identical for run in runs)} of {len(runs)}",
    ]
