"""The live page: a bet, then the prompt form, the race, the recordings and saved runs."""

from html import escape
from typing import TYPE_CHECKING

from lesson import recordings
from lesson.questions import bets
from lesson.runs import findings
from models import best_setup, catalog
from sim import limits
from sim.drafters.kinds import DRAFTERS, TRAINED
from sim.errors import DraftlabError
from sim.records.run import RUN_FORMAT, Request
from ui.drawing import Action, current_texts, group, here
from ui.kit import files, prose
from ui.kit.ask import Slot
from ui.kit.prose import address, link, paragraph, tag
from ui.kit.run_views import Shown, provenance_line, show_race, show_rows
from ui.kit.steps import Step
from ui.kit.views import view
from ui.live.session import LiveSession, live_session, offered_pairs

if TYPE_CHECKING:
    from models.pair import Pair

_INSTALL_POLL_SECONDS = 3
_FASTEST = "auto"  # in place of a drafter's name


def bet(step: Step) -> None:
    step.introduce()
    texts, rates = current_texts(), bets.acceptance_by_prompt()
    if given := Slot("live.bet", bets.easiest_prompt()).ask():
        rows = [(texts(f"live.prompt.{n}"), r, texts.number(r, "%")) for n, r in rates.items()]
        origin = recordings.recorded_run(given).origin
        source = provenance_line("recorded", origin, findings.models(origin, texts))
        prose.show(prose.bars(rows, "green wide"), source)
        step.show_next_button()


def race(step: Step) -> None:
    step.introduce()
    session = live_session()
    shown = session.shown_run()
    with group("shown-run"):
        if session.job:
            session.show_status()
        else:
            show_race(shown, autoplay=shown.source == "recorded", savable=True)
    if here().is_figure:
        return
    show_form(session, shown)
    if session.job:
        return
    session.show_status()
    show_recordings(session, shown)
    step.show_next_button()
    is_tree = any(round_.parents for round_ in shown.run.speculative.rounds)
    lede = paragraph("live.rows.tree" if is_tree else "live.rows.lede")
    prose.show(tag("h2", current_texts().html("live.rows.title")), lede)
    show_rows(shown.run)
    files.file_buttons(
        "live.files", RUN_FORMAT, None, lambda run: session.show_own(Shown(run, "file"))
    )


def show_form(session: LiveSession, shown: Shown) -> None:
    if not (models := here().host.models):
        return prose.say("live.presenter_only", "notice")
    if obstacle := models.obstacle():
        if obstacle.passing:
            here().expire_in(_INSTALL_POLL_SECONDS)
        return prose.say(f"install.{obstacle.code}", "notice", **obstacle.values)
    texts, pairs = current_texts(), offered_pairs()
    sizes = [models.download_bytes(pair) for pair in pairs]

    def run(action: Action) -> None:
        offered = limits.Limit(0, len(pairs) - 1, whole=True)
        index = int(offered.read("pair", action.get("pair")))
        fastest = action.get("drafter") == _FASTEST
        session.race(pairs[index], _request(action), sizes[index] or 0, fastest=fastest)

    view(
        "live/live-form",
        texts=["live.form", "tokens"],
        on_action=session.action(run),
        prompts=[
            {"label": texts(f"live.prompt.{name}"), "text": prompt}
            for name, prompt in recordings.PROMPTS.items()
        ],
        pairs=[
            {"label": findings.short_name(pair.target), "download": size}
            for pair, size in zip(pairs, sizes, strict=True)
        ],
        drafters=[(_FASTEST, texts("live.form.fastest")), *((n, _option(n)) for n in DRAFTERS)],
        best_here=_best_here(pairs),
        longest_prompt=limits.PROMPT_CHARACTERS,
        suggested=shown.run.request.prompt if "recording" in here().host.query else None,
        running=session.job is not None,
    )
    if (loaded := models.pair) and not session.job:
        _explain_setup(loaded, shown)


def _explain_setup(pair: "Pair", shown: Shown) -> None:
    texts = current_texts()
    for each in pair.fallbacks:
        prose.show(prose.notice(texts(f"live.fallback.{each.to}", why=texts.error(each.why))))
    if pair.gains:
        prose.show(tag("p", escape(findings.chosen_device(pair.gains, texts)), css="aside"))
    drafter = shown.run.request.drafter
    if shown.source == "live" and pair.setups and pair.setups[0].drafter == drafter:
        prose.say(
            f"live.fastest.{'heads' if drafter in TRAINED else drafter}",
            "aside",
            name=texts(f"drafters.{drafter}.name"),
        )


def show_recordings(session: LiveSession, shown: Shown) -> None:
    texts = current_texts()
    links = (
        link(
            texts(f"live.prompt.{name}"),
            f"?recording={name}",
            "pill",
            data_keep="top",
            aria_current="true" if shown.run is recordings.recorded_run(name) else None,
        )
        for name in recordings.ON_SHOW
    )
    title = tag("span", escape(texts("live.recordings")))
    own = ""
    if session.own_run and shown is not session.own_run:
        own = link(texts("live.own_run"), address("live"), "pill")
    prose.show(tag("div", title, *links, own, css="pills"))
    if shown.run is recordings.recorded_run("spanish"):
        prose.show(prose.footnote("live.poor_spanish"))


def _option(drafter: str) -> str:
    texts, longer = current_texts(), f"drafters.{drafter}.option"
    return texts(longer if longer in texts.entries else f"drafters.{drafter}.name")


def _best_here(pairs: list[catalog.PairChoice]) -> dict[str, object] | None:
    best = best_setup.remembered().best
    models = [pair.names for pair in pairs]
    if not best or best.choice.names not in models:
        return None
    if pairs[0].device != "auto" and best.choice.device != pairs[0].device:
        return None
    index = models.index(best.choice.names)
    return {"pair": index, "drafter": best.drafter, "speedup": best.speedup}


def _request(action: Action) -> Request:
    def number(name: str, limit: limits.Limit) -> float:
        return limit.read(name, action.get(name))

    prompt = str(action.get("prompt", ""))
    # The browser sends a huge paste cut short, with its true length.
    if isinstance(count := action.get("characters"), int) and count > limits.PROMPT_CHARACTERS:
        raise DraftlabError("prompt_characters", count=count, limit=limits.PROMPT_CHARACTERS)
    drafter = next((name for name in DRAFTERS if name == action.get("drafter")), "model")
    return Request(
        prompt,
        None if action.get("auto") else int(number("window", limits.WINDOW)),
        int(number("length", limits.NEW_TOKENS)),
        number("temperature", limits.TEMPERATURE),
        drafter=drafter,
    )
