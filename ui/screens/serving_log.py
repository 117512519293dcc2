"""Pasting or opening a server's log. The log goes to a route of its own, and only its sums stay."""

from dataclasses import dataclass
from html import escape

from lesson.serving import engines, log_verdict, server_log
from lesson.serving.decision import MOST_USERS
from lesson.serving.log_summary import SUMMARY_FORMAT, Summary
from sim import limits
from sim.errors import DraftlabError
from sim.simulator import Setting
from ui.drawing import Action, current_texts, here
from ui.kit import prose
from ui.kit.prose import tag
from ui.kit.views import view
from ui.screens.simulator import simulator_link

ROUTE = "lesson-log"
_MOSTLY_EMPTY = 0.5  # a drafter that has a draft in fewer of the passes is taken for lookup
_REFUSALS = ("file_too_large", "log_compressed", "log_without_metrics", "log_not_sent")


@dataclass
class _Asked:
    summary: Summary | None = None
    window: str = ""
    cost: object = 0.1
    problem: DraftlabError | None = None


def show() -> None:
    texts = current_texts()
    asked: _Asked = here().host.state.setdefault("serving_log", _Asked())

    def received(action: Action) -> None:
        asked.window, asked.cost = str(action.get("window", "")).strip(), action.get("cost")
        asked.summary = asked.problem = None
        if (code := action.get("refused")) in _REFUSALS:
            asked.problem = DraftlabError(str(code), limit=server_log.MAX_BYTES // 1_000_000)
        elif action.get("summary"):
            asked.summary = SUMMARY_FORMAT.loads(str(action["summary"]))

    view(
        "log-form",
        texts=["serving.log", "tokens"],
        on_action=received,
        route=ROUTE,
        max_bytes=server_log.MAX_BYTES,
        example=server_log.EXAMPLE,
        known=asked.summary is not None,
        window=asked.summary and asked.summary.window,
    )
    try:
        if asked.problem:
            raise asked.problem
        prose.show(*(_explained(asked.summary, asked) if asked.summary else ()))
    except DraftlabError as error:
        prose.show(
            prose.notice(texts.error(error), problem=not error.code.startswith("log_needs_"))
        )


def _explained(summary: Summary, asked: _Asked) -> list[str]:
    texts = current_texts()
    window = asked.window and limits.LOGGED_WINDOW.read(texts("tokens.window"), asked.window)
    cost = limits.DRAFT_COST.read(texts("tokens.draft_cost"), asked.cost)
    verdict = log_verdict.explain(summary, int(window or 0), cost)
    figures = {
        "per_pass": "≤ " * (verdict.unsettled == "empty_passes")
        + texts.number(verdict.tokens_per_pass, "2"),
        "acceptance": texts.number(verdict.acceptance, "%"),
        "best_window": str(verdict.best_window)
        if verdict.fixed_window and not verdict.block and (verdict.best_speedup or 0) > 1
        else "–",
    }
    findings = (
        prose.finding(value, f"serving.log.{name}", data_testid=name)
        for name, value in figures.items()
    )
    onward = simulator_link(Setting(verdict.acceptance, verdict.window, cost), "button")
    said = escape(" ".join(log_verdict.sentences(verdict, texts)))
    return [
        tag("div", *findings, onward * verdict.fits_the_simulator, css="findings"),
        tag("p", said, css="remark", role="status"),
        ""
        if verdict.unsettled or verdict.block
        else tag("p", _to_the_verdict(verdict), css="actions"),
    ]


def _to_the_verdict(verdict: log_verdict.Verdict) -> str:
    share = verdict.drafting_share or 1
    by_lookup = share < _MOSTLY_EMPTY
    href = prose.address(
        "serving",
        step="flags",
        engine=verdict.engine if verdict.engine in engines.VERSIONS else None,
        drafter="lookup" if by_lookup else "model" if verdict.engine == "llama.cpp" else None,
        acceptance=round(verdict.acceptance, 3),
        window=verdict.window,
        cost=None if by_lookup else verdict.draft_cost,
        share=round(share, 4) if share < 1 else None,
        users=verdict.users and min(max(round(verdict.users), 1), MOST_USERS),
        uneven=None if verdict.fixed_window else 1,
    )
    return prose.link(current_texts()("serving.log.to_verdict"), href, "button primary")
