"""Pasting or opening a server's log. The log goes to a route of its own, and only its sums stay."""

import asyncio
from dataclasses import dataclass
from html import escape

import streamlit as st
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from lesson.serving import log_verdict, server_log
from lesson.serving.log_summary import SUMMARY_FORMAT, Summary
from sim import limits
from sim.errors import DraftlabError
from sim.simulator import Setting
from ui.kit import prose
from ui.kit.language import current_texts
from ui.kit.prose import link, tag
from ui.kit.views import Action, view
from ui.screens.simulator import simulator_address

ROUTE = "lesson-log"
_REFUSALS = ("file_too_large", "log_compressed", "log_without_metrics", "log_not_sent")


@dataclass
class _Asked:
    summary: Summary | None = None
    window: str = ""
    cost: object = 0.1
    problem: DraftlabError | None = None


async def read_log(request: Request) -> Response:
    reader = server_log.LogReader()
    try:
        stated = request.headers.get("Content-Length", "")
        server_log.check_size(int(stated) if stated.isdecimal() else 0)
        async for piece in request.stream():
            reader.feed(piece)
            await asyncio.sleep(0)  # a long log must not keep a class's votes waiting
        return JSONResponse({"summary": SUMMARY_FORMAT.dumps(reader.finish())})
    except DraftlabError as error:
        return JSONResponse({"refused": error.code}, 413 if error.code == "file_too_large" else 200)
    except ClientDisconnect:
        return Response(status_code=400)


def show() -> None:
    texts = current_texts()
    asked: _Asked = st.session_state.setdefault("serving_log", _Asked())

    def received(action: Action) -> None:
        asked.window, asked.cost = str(action.get("window", "")).strip(), action.get("cost")
        asked.summary = asked.problem = None
        if (code := action.get("refused")) in _REFUSALS:
            asked.problem = DraftlabError(str(code), limit=server_log.MAX_BYTES // 1_000_000)
        elif action.get("summary"):
            try:
                asked.summary = SUMMARY_FORMAT.loads(
                    str(action["summary"]).encode(errors="replace")
                )
            except DraftlabError:
                asked.problem = DraftlabError("log_not_sent")

    view(
        "log-form",
        texts=["serving.log", "tokens"],
        on_action=received,
        route=ROUTE,
        max_bytes=server_log.MAX_BYTES,
        example=server_log.EXAMPLE,
        window=asked.summary and asked.summary.window,
    )
    try:
        if asked.problem:
            raise asked.problem
        prose.show(*(_explained(asked.summary, asked) if asked.summary else ()))
    except DraftlabError as error:
        prose.show(prose.notice(texts.error(error), problem=error.code != "log_needs_window"))


def _explained(summary: Summary, asked: _Asked) -> list[str]:
    texts = current_texts()
    window = asked.window and limits.LOGGED_WINDOW.read(texts("tokens.window"), asked.window)
    cost = limits.DRAFT_COST.read(texts("tokens.draft_cost"), asked.cost)
    verdict = log_verdict.explain(summary, int(window or 0), cost)
    figures = {
        "per_pass": texts.number(verdict.tokens_per_pass, "2"),
        "acceptance": texts.number(verdict.acceptance, "%"),
        "best_window": str(verdict.best_window) if verdict.best_speedup > 1 else "–",
    }
    findings = (
        tag(
            "div",
            tag("strong", value),
            texts.html(f"serving.log.{name}"),
            css="finding",
            data_testid=name,
        )
        for name, value in figures.items()
    )
    address = simulator_address(Setting(verdict.acceptance, verdict.window, cost))
    return [
        tag(
            "div", *findings, link(texts("predict.in_simulator"), address, "button"), css="findings"
        ),
        tag(
            "p",
            escape(" ".join(log_verdict.sentences(verdict, texts))),
            css="remark",
            role="status",
        ),
    ]
