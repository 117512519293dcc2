"""`draftlab record`: remake the real runs that the pages play when there is no model."""

from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cli import installing
from cli.loading import load_pair
from cli.terminal import explained, note, say, say_json, write_file
from lesson import recordings
from lesson.texts import Texts
from models.catalog import PairChoice
from sim.drafters.kinds import DRAFTERS
from sim.records.pass_times import PASS_TIMES_FORMAT
from sim.records.run import RUN_FORMAT, Request

if TYPE_CHECKING:
    from models.pair import Pair

_TAKES = 3  # the middle one is kept, so that neither a hiccup nor luck is what a class sees


def main(options: Namespace, texts: Texts) -> int:
    with explained("cannot_write", options.out):
        options.out.mkdir(parents=True, exist_ok=True)
    installing.wait(options, texts)
    written = []
    targets = {"drafters": options.target, "default": options.target, "large": options.large_target}
    for part, target in targets.items():
        if options.only not in (None, part):
            continue
        pair = load_pair(PairChoice(target, options.draft, options.device), texts)
        for name, content in _drafters(pair) if part == "drafters" else _recordings(pair, part):
            path = options.out / f"{name}.json"
            write_file(path, content)
            note(texts("cli.recorded", path=path))
            written.append(str(path))
        del pair  # so that its memory is free for the next
    if options.json:
        say_json({"files": written})
    else:
        say(texts("cli.recorded_all", count=len(written)))
    return 0


def _drafters(pair: "Pair") -> Iterator[tuple[str, str]]:
    from models.race import against_plain

    for name, prompt in recordings.PROMPTS.items():
        requests = [Request(prompt, drafter=drafter) for drafter in DRAFTERS]
        takes = [against_plain(pair, requests) for _ in range(_TAKES)]
        takes.sort(key=lambda runs: sum(run.speedup for run in runs))
        for run in takes[_TAKES // 2]:
            yield recordings.drafter_name(name, run.request.drafter), RUN_FORMAT.dumps(run)


def _recordings(pair: "Pair", size: str) -> Iterator[tuple[str, str]]:
    from models.pass_timing import time_passes
    from models.race import race, sweep

    for name, recipe in recordings.RECIPES.items():
        if recipe.target == size:
            takes = [race(pair, recipe.request) for _ in range(_TAKES)]
            takes.sort(key=lambda run: run.speedup)
            yield name, RUN_FORMAT.dumps(takes[_TAKES // 2])
    if recordings.SWEEP.target == size:
        for run in sweep(pair, recordings.SWEEP.request, recordings.SWEEP_WINDOWS):
            yield recordings.sweep_name(run.request.window), RUN_FORMAT.dumps(run)
    if size == recordings.PASS_TIMES_TARGET:
        times = time_passes(pair.target, pair.draft, pair.origin, budget_seconds=20)
        yield "pass-times", PASS_TIMES_FORMAT.dumps(times)
