"""The prompt and its settings, for the server's models or else for the learner's own."""

from html import escape
from typing import TYPE_CHECKING

from lesson import recordings
from lesson.runs import findings
from models import best_setup, catalog
from sim import limits
from sim.drafters.kinds import DRAFTERS, TRAINED
from ui.drawing import Action, current_texts, here
from ui.host import Models
from ui.kit import prose
from ui.kit.prose import tag
from ui.kit.run_views import Shown
from ui.kit.views import view
from ui.live import own_model
from ui.live.session import LiveSession, offered_pairs
from ui.live.work import request_of

if TYPE_CHECKING:
    from models.pair import Pair

_INSTALL_POLL_SECONDS = 3
_OWN_PROMPTS = ("question", "recipe", "count", "code", "invent")
_FASTEST = "auto"  # in place of a drafter's name


def show_form(session: LiveSession, shown: Shown | None, *, brief: bool = False) -> None:
    """If `brief`, it has no settings."""
    host = here().host
    obstacle = host.models.obstacle() if host.models else None
    if host.models and not obstacle:
        return _for_the_server(host.models, session, shown, brief)
    if obstacle and obstacle.passing:
        here().expire_in(_INSTALL_POLL_SECONDS)
    if host.own_model:
        _for_the_browser(session, brief)
    elif not obstacle:
        prose.say("live.presenter_only", "notice")
    if obstacle and not brief:
        prose.say(f"install.{obstacle.code}", "notice", **obstacle.values)


def _for_the_browser(session: LiveSession, brief: bool) -> None:
    view(
        "live/live-form",
        key="own-form",
        texts=own_model.TEXTS,
        on_action=session.action(lambda action: session.show_own(own_model.finished_run(action))),
        prompts=_inviting_prompts(),
        pairs=None,
        drafters=[(name, _option(name)) for name in own_model.DRAFTERS],
        longest_prompt=limits.PROMPT_CHARACTERS,
        brief=brief,
    )


def _inviting_prompts() -> list[dict[str, str]]:
    texts = current_texts()
    return [
        {part: texts(f"live.inviting.{name}.{part}") for part in ("label", "text")}
        for name in _OWN_PROMPTS
    ]


def _for_the_server(models: Models, session: LiveSession, shown: Shown | None, brief: bool) -> None:
    texts, pairs = current_texts(), offered_pairs()
    sizes = [models.download_bytes(pair) for pair in pairs]

    def run(action: Action) -> None:
        offered = limits.Limit(0, len(pairs) - 1, whole=True)
        index = int(offered.read("pair", action.get("pair")))
        fastest = action.get("drafter") == _FASTEST
        session.race(pairs[index], request_of(action), sizes[index] or 0, fastest=fastest)

    view(
        "live/live-form",
        texts=["live.form", "tokens"],
        on_action=session.action(run),
        brief=brief,
        prompts=_inviting_prompts()
        if brief
        else [
            {"label": texts(f"live.prompt.{name}"), "text": prompt}
            for name, prompt in recordings.PROMPTS.items()
        ],
        pairs=[
            {"label": findings.short_name(pair.target), "download": size}
            for pair, size in zip(pairs, sizes, strict=True)
        ],
        drafters=[(_FASTEST, texts("live.form.fastest")), *((n, _option(n)) for n in DRAFTERS)],
        best_here=None if brief else _best_here(pairs),
        longest_prompt=limits.PROMPT_CHARACTERS,
        suggested=shown.run.request.prompt if shown and "recording" in here().host.query else None,
        running=session.job is not None,
    )
    if (loaded := models.pair) and shown and not (session.job or brief):
        _explain_setup(loaded, shown)


def _explain_setup(pair: "Pair", shown: Shown) -> None:
    texts = current_texts()
    for each in pair.fallbacks:
        prose.show(prose.notice(texts(f"live.fallback.{each.to}", why=texts.error(each.why))))
    if pair.gains:
        prose.show(tag("p", escape(findings.chosen_device(pair.gains, texts)), css="aside"))
    drafter = shown.run.request.drafter
    ran_here = shown.source == "live" and shown.run.origin.target == pair.origin.target
    if ran_here and pair.setups and pair.setups[0].drafter == drafter:
        prose.say(
            f"live.fastest.{'heads' if drafter in TRAINED else drafter}",
            "aside",
            name=texts(f"drafters.{drafter}.name"),
        )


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
