"""Loading a pair from the command line, with progress on standard error."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from tqdm import tqdm

from cli.terminal import note
from lesson.runs import findings
from lesson.texts import Texts
from models import catalog
from models.fallback import Fallback
from models.planning import fresh_plan
from sim.drafters.kinds import uses_draft_model

if TYPE_CHECKING:
    from models.pair import Pair
    from models.plan import Plan


def pair_choice(options: Namespace) -> catalog.PairChoice:
    return catalog.PairChoice(options.target, options.draft, options.device)


def load_pair(choice: catalog.PairChoice, texts: Texts, *drafters: str) -> "Pair":
    """With the draft model, unless only `drafters` that need none are named."""
    needs_draft = any(map(uses_draft_model, drafters or ["model"]))
    plan = checked_plan(choice if needs_draft else replace(choice, draft=""), texts)
    for drafter in drafters:
        plan.check_drafter(drafter)
    download(plan, texts)
    note(texts("cli.loading"))
    from models import first_press

    pair = first_press.load(plan, cache(lambda: note(texts("cli.timing"))))
    explain(pair.fallbacks[len(plan.fallbacks) :], texts)
    if pair.gains:
        note(findings.chosen_device(pair.gains, texts))
    return pair


def checked_plan(choice: catalog.PairChoice, texts: Texts) -> "Plan":
    note(texts("cli.checking", models=", ".join(choice.names)))
    plan = fresh_plan(choice)
    explain(plan.fallbacks, texts)
    return plan


def download(plan: "Plan", texts: Texts) -> None:
    if size := plan.download_bytes:
        note(texts("cli.downloading", gigabytes=size / 1e9))
        with tqdm(total=size, unit="B", unit_scale=True) as bar:
            plan.download(lambda done, _: bar.update(done - bar.n))


def explain(fallbacks: Sequence[Fallback], texts: Texts) -> None:
    for each in fallbacks:
        note(texts(f"live.fallback.{each.to}", why=texts.error(each.why)))
