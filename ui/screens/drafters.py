"""The drafters page's figures: the designs, one drafter's trees, and accuracy by position."""

import numpy as np

from lesson import published, recordings
from lesson.charts import Chart, Curve
from lesson.runs import draft_trees
from lesson.runs.findings import short_name
from models import heads_store
from sim import rule
from sim.drafters.kinds import DRAFTERS, TRAINED
from sim.records.heads_card import read_card
from ui.drawing import current_texts, group, here
from ui.kit import charts, prose, url
from ui.kit.prose import link, paragraph, tag
from ui.kit.run_views import Shown, provenance_line
from ui.kit.steps import Step
from ui.kit.views import view
from ui.live.session import live_session
from ui.screens.sampling import three_words

Contest = dict[str, Shown]
_BRANCH_ODDS = (0.6, 0.3, 0.1)  # the target's, for the three words of /sampling
_SIBLINGS = (1, 0)


def show_designs() -> None:
    texts = current_texts()
    designs = [[n, texts(f"drafters.{n}.name"), texts(f"drafters.{n}.how")] for n in DRAFTERS]
    view("theory/variation", texts=["drafters.portrait"], drafters=designs)


def show_branches() -> None:
    """Two sibling guesses under the real rule. A drafter's top picks are certain, so q is 1."""
    texts, words = current_texts(), three_words()
    wanted, steps = np.array(_BRANCH_ODDS), []
    for number, guess in enumerate((*_SIBLINGS, None)):
        rows = [(w, odds, texts.number(odds, "%")) for w, odds in zip(words, wanted, strict=True)]
        token = int(wanted.argmax()) if guess is None else guess
        said = {
            "word": words[token],
            "chance": wanted[token],
            "before": words[_SIBLINGS[number - 1]],
        }
        title = tag("h2", texts.html(f"drafters.branches.title{number}", **said), css="small")
        about = paragraph(f"drafters.branches.step{number}", None, **said)
        steps.append(tag("div", title, prose.bars(rows, "wide"), about))
        wanted = rule.residual(wanted, np.eye(len(words))[token])
    first, second = _SIBLINGS
    missed, odds = 1 - _BRANCH_ODDS[first], _BRANCH_ODDS[second]
    total = {"first": words[first], "second": words[second], "missed": missed, "odds": odds}
    closing = paragraph("drafters.branches.total", "verdict", then=odds / missed, **total)
    prose.show(tag("div", *steps, css="side-by-side"), closing)


def tree(step: Step) -> None:
    step.introduce()
    show_one(contest())
    step.show_next_button()
    prose.show(prose.unless_figure(prompt_pills()))


def chosen_prompt() -> str:
    return url.one_of("prompt", recordings.PROMPTS) or recordings.FIRST_COMPARED


def contest() -> Contest:
    """This learner's own live results on the chosen prompt, or else the recorded ones."""
    runs = recordings.recorded_drafters(prompt := chosen_prompt())
    recorded = {drafter: Shown(run, "recorded") for drafter, run in runs.items()}
    return live_session().contest(prompt) or recorded


def prompt_pills() -> str:
    texts = current_texts()
    options = {name: texts(f"live.prompt.{name}") for name in recordings.PROMPTS}
    return prose.pills("prompt", options, chosen_prompt(), texts("tokens.prompt"))


def source_line(shown: Shown) -> str:
    origin, prompt = shown.run.origin, shown.run.request.prompt
    quoted = current_texts()("run.quoted", text=prompt)
    return provenance_line(shown.source, origin, short_name(origin.target), quoted)


def show_one(shown: Contest) -> None:
    texts = current_texts()
    asked = url.one_of("drafter", DRAFTERS) or "eagle"
    drafter = next((name for name in shown if name == asked), next(iter(shown)))
    run = shown[drafter].run
    options: dict[str, str] = {name: texts(f"drafters.{name}.name") for name in shown}
    prose.show(prose.pills("drafter", options, drafter, texts("drafters.compare.who")))
    view(
        "theory/draft-tree",
        texts=["drafters.tree", "drafters.portrait", "tokens", "player"],
        drafter=drafter,
        how=texts(f"drafters.{drafter}.how"),
        rounds=draft_trees.drawn_rounds(run, texts),
        opens_at=draft_trees.most_telling(run),
    )
    paper = prose.source_link(drafter) if drafter in published.SOURCES else ""
    departs = texts.html(f"drafters.{drafter}.departs")
    prose.show(source_line(shown[drafter]))
    if not here().is_figure:
        with group("departures", fold=texts("drafters.tree.departures")):
            prose.show(tag("p", departs, " ", paper, css="aside"))


def show_variations() -> None:
    texts = current_texts()
    chosen = url.one_of("variation", published.VARIATIONS) or "eagle3"
    ours, section = published.VARIATIONS[chosen], f"drafters.variations.{chosen}"
    options = {name: texts(f"terms.{name}.name") for name in published.VARIATIONS}
    prose.show(prose.pills("variation", options, chosen, texts("drafters.compare.who")))
    view(
        "theory/variation",
        texts=["drafters.portrait"],
        drafters=[
            [ours, texts(f"drafters.{ours}.full_name"), texts(f"terms.{ours}.meaning")],
            [chosen, options[chosen], texts(f"{section}.change")],
        ],
    )
    label = texts("drafters.variations.see", name=texts(f"drafters.{ours}.name"))
    see = prose.unless_figure(link(label, prose.address("drafters", step="tree", drafter=ours)))
    prose.show(
        paragraph(f"{section}.why", "verdict"),
        tag("p", see, prose.source_link(chosen), css="actions"),
    )


def show_accuracy() -> None:
    texts = current_texts()
    cards = {name: read_card(heads_store.SHIPPED_HEADS / f"{name}.safetensors") for name in TRAINED}
    values = {name: card.accuracy[-1] for name, card in cards.items()}
    summary = texts("drafters.fade.summary", **values)
    curves = [
        Curve(texts(f"drafters.{name}.name"), range(1, len(card.accuracy) + 1), card.accuracy)
        for name, card in cards.items()
    ]
    charts.show(Chart("position", curves), summary)
    tokens = cards["eagle"].recipe.validation_tokens
    prose.show(
        paragraph("drafters.fade.summary", None, **values),
        prose.footnote("drafters.fade.method", tokens=tokens),
    )
