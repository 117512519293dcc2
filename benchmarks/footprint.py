"""Loading time and memory, each measured in a fresh process."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from statistics import mean
from typing import Any

import psutil

from benchmarks import contenders
from benchmarks.tables import print_table, spread
from models.catalog import PairChoice
from sim.records.run import Request

_LONG_PROMPT = "Write a long, detailed essay about the history of the bicycle."


def report_loading(choice: PairChoice, prompt: str, repeats: int) -> None:
    _in_new_process(_load_and_run, choice, "ours", prompt)  # warms the disk and compiles
    rows = []
    for name in ("ours", "float32", "bfloat16"):
        takes = repeats if name == "ours" else 1
        results = [_in_new_process(_load_and_run, choice, name, prompt) for _ in range(takes)]
        seconds, peaks = zip(*results, strict=True)
        label = name if name == "ours" else f"transformers {name}"
        rows.append([label, spread(seconds, 1), f"{max(peaks) / 1e9:.1f}"])
    print_table(["Pair", "Seconds to load, imports and warm-up included", "Peak GB"], rows)


def report_endurance(choice: PairChoice, prompts: Sequence[str]) -> None:
    print_table(["Endurance", "Measured"], _in_new_process(_endure, choice, prompts))


def _in_new_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _load_and_run(choice: PairChoice, name: str, prompt: str) -> tuple[float, int]:
    started = time.perf_counter()
    if name == "ours":
        modes = contenders.ours(contenders.load(choice))
    else:
        modes = contenders.stock(choice, name)
    seconds = time.perf_counter() - started
    list(modes.values())[-1](prompt)  # a speculative run, which touches both models
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak if sys.platform == "darwin" else peak * 1024


def _endure(choice: PairChoice, prompts: Sequence[str]) -> list[list[str]]:
    import gc

    from models import device
    from models.race import race

    def resident() -> str:
        return f"{psutil.Process().memory_info().rss / 1e9:.2f}"

    pair = contenders.load(choice)
    sizes = []
    for index in range(50):
        race(pair, Request(prompts[index % len(prompts)], max_new_tokens=16))
        sizes.append(resident())
    rows = [["GB after runs 10, 30 and 50", ", ".join(sizes[9::20])]]

    run = race(pair, Request(_LONG_PROMPT, contenders.FIXED_WINDOW, 512))
    for name, trace in (("plain", run.plain), ("speculative", run.speculative)):
        quarter = len(trace.rounds) // 4
        ends = trace.rounds[1:quarter], trace.rounds[-quarter:]
        times = ", ".join(f"{1000 * mean(r.seconds for r in rounds):.0f}" for rounds in ends)
        label = f"ms per {name} round, first and last quarter of {len(trace.tokens)} tokens"
        rows.append([label, times])

    del pair
    gc.collect()
    device.release_memory()
    return [*rows, ["GB once the pair is dropped", resident()]]
