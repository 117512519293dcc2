"""`draftlab train`: the target writes its own texts, and heads learn to guess them."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from tqdm import tqdm

from cli import installing
from cli.loading import checked_plan, download
from cli.prompt_files import read_prompts
from cli.terminal import note, say, say_json
from lesson.recordings import RECIPES
from lesson.texts import Texts
from models import heads_store
from models.catalog import PairChoice
from sim.drafters.kinds import TRAINED
from sim.records.heads_card import read_card


def main(options: Namespace, texts: Texts) -> int:
    held_out = sorted({recipe.request.prompt for recipe in RECIPES.values()})
    if options.hold_out:
        held_out += read_prompts(options.hold_out)
    installing.wait(options, texts)
    plan = checked_plan(PairChoice(options.target, "", options.device), texts)
    from models.heads.target_parts import check_suitable
    from models.training.job import STARTS_FROM, TrainingJob

    check_suitable(plan.target)
    download(plan, texts)
    job = TrainingJob(
        plan.target.downloaded(), plan.device, options.tokens, held_out, further=options.further
    )
    asked = set(options.drafter or TRAINED)
    if not options.further:
        asked |= {first for d, first in STARTS_FROM.items() if d in asked and not job.has(first)}
    for drafter in sorted(asked):
        job.check(drafter)
    note(texts("cli.train.started", folder=job.folder, device=plan.device))
    trained = {}
    try:
        with _bar(texts("cli.train.writing")) as progress:
            job.write_texts(progress)
        for drafter in (name for name in TRAINED if name in asked):
            with _bar(texts("cli.train.training", drafter=drafter)) as progress:
                card, file = job.train(drafter, options.epochs, progress)
            trained[drafter] = {"file": str(file), **asdict(card)}
            for theirs in map(read_card, heads_store.shipped(drafter)):
                if theirs.fingerprint == card.fingerprint:
                    note(texts("cli.train.replaces", first=theirs.accuracy[0], path=file))
            if not options.json:
                say(texts("cli.train.done", drafter=drafter, first=card.accuracy[0], path=file))
    except KeyboardInterrupt:
        note(texts("cli.train.interrupted"))
        raise
    if options.json:
        say_json({"heads": trained})
    note(texts("cli.train.leftovers", folder=job.folder))
    return 0


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """It opens at the first report, so that resumed work does not count towards its pace."""
    bars: list[tqdm] = []

    def progress(done: int, total: int) -> None:
        if not bars:
            layout = "{desc}: {percentage:3.0f}% {bar} {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
            bars.append(tqdm(None, label, total, initial=done, mininterval=2, bar_format=layout))
        bars[0].update(done - bars[0].n)

    try:
        yield progress
    finally:
        for bar in bars:
            bar.close()
