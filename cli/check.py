"""`draftlab check`: get a machine ready for class, and say what to expect of it."""

import statistics
import time
from argparse import Namespace

from cli import installing
from cli.loading import load_pair, pair_choice
from cli.terminal import note, say, say_json
from lesson.recordings import PROMPTS
from lesson.runs import findings
from lesson.texts import Texts
from sim.records.run import Request

_CLASS_WINDOW = 4  # what the live page starts with
_CLEAR_WIN = 1.1


def main(options: Namespace, texts: Texts) -> int:
    installing.wait(options, texts)
    started = time.perf_counter()
    pair = load_pair(pair_choice(options), texts)
    ready_seconds = time.perf_counter() - started
    from models.race import sweep

    results = {}
    for name, prompt in PROMPTS.items():
        note(texts("cli.trying", prompt=prompt))
        results[name] = tuple(sweep(pair, Request(prompt), [_CLASS_WINDOW, None]))
    runs = [run for both in results.values() for run in both]
    identical = all(run.identical for run in runs)
    speedup = statistics.geometric_mean(fixed.speedup for fixed, _ in results.values())
    prompts = {
        name: {
            "plain_seconds": fixed.plain.seconds,
            "tokens_per_pass": fixed.speculative.tokens_per_pass,
            "speedup": fixed.speedup,
            "auto_speedup": auto.speedup,
        }
        for name, (fixed, auto) in results.items()
    }
    machine = {
        "hardware": pair.origin.hardware,
        "kernels": pair.target.kernels,
        "ready_seconds": ready_seconds,
        "plain_tokens_per_second": 1 / pair.times.seconds[0],
        "draft_cost": pair.times.draft_cost,
        "verify_cost": pair.times.relative_time(_CLASS_WINDOW + 1),
        "window": _CLASS_WINDOW,
    }
    if options.json:
        say_json(machine | {"identical": identical, "speedup": speedup, "prompts": prompts})
        return 0 if identical else 1

    say(texts("cli.machine", **machine) + "\n")
    for name, figures in prompts.items():
        label = texts(f"live.prompt.{name}")
        say(texts("cli.prompt_result", name=label, window=_CLASS_WINDOW, **figures))
    verdict = "win" if speedup >= _CLEAR_WIN else "draw" if speedup >= 1 / _CLEAR_WIN else "loss"
    say("\n" + texts(f"cli.expect_{verdict}", speedup=speedup))
    for run in runs:
        if not run.identical:
            sameness = findings.findings(run, texts)[-1]
            say(f"{sameness.headline}: {sameness.detail}")
    if identical:
        say(texts("cli.ready"))
    return 0 if identical else 1
