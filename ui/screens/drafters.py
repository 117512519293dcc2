"""The drafters page's figures: the comparison, one drafter's trees, and accuracy by position."""

from html import escape

from lesson import published, recordings
from lesson.runs import draft_trees
from lesson.runs.findings import short_name
from models import heads_store
from sim.drafters.kinds import DRAFTERS, TRAINED
from sim.records import timing
from sim.records.heads_card import read_card
from ui.kit import ask, figures, prose, url
from ui.kit.figures import Curve
from ui.kit.language import current_texts
from ui.kit.prose import link, paragraph, tag
from ui.kit.run_views import Shown, cautions, provenance_line
from ui.kit.views import view
from ui.live.session import LiveSession

Contest = dict[str, Shown]
BET = ask.Slot("drafters.bet")
_TIE = 0.97  # the clock cannot tell closer speedups apart
_LOOKS = {
    "medusa": (figures.VERMILION, "dash"),
    "eagle": (figures.BLUE, "solid"),
    "dspark": (figures.GREEN, "dot"),
}


def chosen_prompt() -> str:
    return url.one_of("prompt", recordings.PROMPTS) or recordings.FIRST_COMPARED


def recorded(prompt: str) -> Contest:
    runs = recordings.recorded_drafters(prompt)
    return {drafter: Shown(run, "recorded") for drafter, run in runs.items()}


def contest(session: LiveSession) -> Contest:
    """This learner's own live results on the chosen prompt, or else the recorded ones."""
    prompt = chosen_prompt()
    return session.contests.get(prompt) or recorded(prompt)


def bet() -> bool:
    texts, speedups = current_texts(), recordings.overall_speedups()
    best = recordings.fastest_drafter()
    options: dict[str, str] = {name: texts(f"drafters.{name}.pitch") for name in DRAFTERS}
    question = texts("drafters.bet.question", prompts=len(recordings.PROMPTS))
    good_enough = [name for name in DRAFTERS if speedups[name] >= _TIE * speedups[best]]
    right = next((name for name in good_enough if name == BET.committed(options)), best)
    given = ask.choose(BET, question, options, right)
    if picked := next((name for name in DRAFTERS if name == given), None):
        ask.tell(
            picked in good_enough,
            f"drafters.bet.{'won' if picked == best else 'lost'}",
            winner=texts(f"drafters.{best}.name"),
            best=speedups[best],
            yours=speedups[picked],
        )
    return given is not None


def show_prompts() -> None:
    texts = current_texts()
    options = {name: texts(f"live.prompt.{name}") for name in recordings.PROMPTS}
    prose.show(prose.pills("prompt", options, chosen_prompt(), texts("tokens.prompt")))


def show_comparison(shown: Contest) -> None:
    texts, runs = current_texts(), {drafter: each.run for drafter, each in shown.items()}
    longest = max(run.speculative.tokens_per_pass for run in runs.values())
    fastest = max(run.speedup for run in runs.values())

    def bar(share: float, said: str, css: str) -> str:
        track = tag("span", tag("i", style=f"width:{share:.1%}"), css="track")
        return tag("td", tag("span", track, escape(said), css=f"meter {css}"))

    rows = []
    for drafter, run in runs.items():
        per_pass, costs = run.speculative.tokens_per_pass, timing.round_costs(run)
        name = link(
            texts(f"drafters.{drafter}.name"), f"?step=tree&drafter={drafter}", data_keep="push"
        )
        cost = texts("drafters.compare.costs", draft=costs[0], verify=costs[1]) if costs else "–"
        cells = (
            tag("th", name, scope="row"),
            bar(per_pass / longest, texts.number(per_pass, "2"), "blue"),
            tag("td", escape(cost)),
            bar(run.speedup / fastest, texts.number(run.speedup, "2") + "×", "green"),
        )
        rows.append(tag("tr", *cells, css="winner" if run.speedup == fastest else None))
    titles = (texts(f"drafters.compare.{name}") for name in ("who", "per_pass", "cost", "speedup"))
    head = tag("tr", *(tag("th", escape(title), scope="col") for title in titles))
    first = next(iter(shown.values()))
    same = all(run.identical for run in runs.values())
    prose.show(
        tag("table", head, *rows, css="contest"),
        paragraph(f"drafters.compare.{'identical' if same else 'different'}", "aside"),
        paragraph("drafters.compare.noise", "aside"),
        source_line(first),
        *map(prose.notice, cautions(first)),
    )


def source_line(shown: Shown) -> str:
    origin, prompt = shown.run.origin, shown.run.request.prompt
    quoted = current_texts()("run.quoted", text=prompt)
    return provenance_line(shown.source, origin, short_name(origin.target), quoted)


def show_published() -> None:
    texts = current_texts()
    titles = (texts(f"drafters.compare.{name}") for name in ("who", "per_pass", "speedup"))
    rows = [tag("tr", *(tag("th", escape(title), scope="col") for title in titles))]
    for name, (per_pass, speedup) in published.SPEC_BENCH.items():
        shown = texts(f"drafters.{name}.name") if name in ("model", "lookup") else name
        cells = (shown, texts.number(per_pass, "2"), texts.number(speedup, "2") + "×")
        rows.append(tag("tr", *(tag("td", escape(cell)) for cell in cells)))
    title = tag("h2", texts.html("drafters.published.title"), css="small")
    about = tag("div", title, paragraph("drafters.published.about"))
    prose.show(tag("section", about, tag("table", *rows), css="published"))


def show_one(shown: Contest) -> None:
    texts = current_texts()
    asked = url.one_of("drafter", DRAFTERS) or "eagle"
    drafter = next((name for name in shown if name == asked), next(iter(shown)))
    run = shown[drafter].run
    options: dict[str, str] = {name: texts(f"drafters.{name}.name") for name in shown}
    prose.show(prose.pills("drafter", options, drafter, texts("drafters.compare.who")))
    view(
        "draft-tree",
        texts=["drafters.tree", "drafters.diagram", "tokens", "player"],
        drafter=drafter,
        how=texts(f"drafters.{drafter}.how"),
        rounds=draft_trees.drawn_rounds(run, texts),
        opens_at=draft_trees.most_telling(run),
    )
    prose.show(paragraph(f"drafters.{drafter}.departs", "aside"), source_line(shown[drafter]))


def show_accuracy() -> None:
    texts = current_texts()
    cards = {name: read_card(heads_store.SHIPPED_HEADS / f"{name}.safetensors") for name in TRAINED}
    curves = [
        Curve(
            texts(f"drafters.{name}.name"),
            range(1, len(card.accuracy) + 1),
            card.accuracy,
            *_LOOKS[name],
        )
        for name, card in cards.items()
    ]
    values = {name: card.accuracy[-1] for name, card in cards.items()}
    summary = texts("drafters.fade.summary", **values)
    figures.line_chart(curves, [], along="position", description=summary)
    card, in_a_row = cards["eagle"], {name: c.accuracy_in_a_row[1] for name, c in cards.items()}
    method = {"tokens": card.recipe.validation_tokens, "target": short_name(card.target)}
    prose.show(
        paragraph("drafters.fade.summary", None, **values),
        paragraph("drafters.fade.method", "aside", **method, **in_a_row),
    )
