"""Loading a pair from the command line, with progress on standard error."""

from argparse import Namespace
from typing import TYPE_CHECKING

from tqdm import tqdm

from cli.terminal import note
from lesson.texts import Texts
from models import catalog
from models.planning import fresh_plan

if TYPE_CHECKING:
    from models.pair import Pair


def pair_choice(options: Namespace) -> catalog.PairChoice:
    return catalog.PairChoice(options.target, options.draft, options.device)


def load_pair(choice: catalog.PairChoice, texts: Texts) -> "Pair":
    note(texts("cli.checking", target=choice.target, draft=choice.draft))
    plan = fresh_plan(choice)
    if size := plan.download_bytes:
        note(texts("cli.downloading", gigabytes=size / 1e9))
        with tqdm(total=size, unit="B", unit_scale=True) as bar:
            plan.download(lambda done, _: bar.update(done - bar.n))
    note(texts("cli.loading"))
    return plan.load()
