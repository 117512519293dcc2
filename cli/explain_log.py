"""`draftlab explain-log`: what an engine's speculation metrics mean."""

import os
import sys
from argparse import Namespace
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

from cli.terminal import explained, say, say_json
from lesson.serving import log_verdict, server_log
from lesson.serving.log_summary import Summary
from lesson.texts import Texts
from sim import limits
from sim.errors import DraftlabError

_PIECE_BYTES = 1 << 20


def main(options: Namespace, texts: Texts) -> int:
    summary = _read(options.file)
    try:
        verdict = log_verdict.explain(summary, options.window, options.draft_cost)
    except DraftlabError as error:
        if error.code.startswith("log_needs_"):
            raise DraftlabError(f"{error.code}_flag", **error.values) from error
        raise
    if options.json:
        say_json(asdict(verdict))
        return 0
    say(texts("cli.log_figures", **asdict(verdict)))
    for sentence in log_verdict.sentences(verdict, texts):
        say(sentence)
    if verdict.fits_the_simulator:
        say(texts("cli.log_simulator", **asdict(verdict), query=_simulator_query(verdict)))
    return 0


def _read(name: str) -> Summary:
    reader = server_log.LogReader()
    with (
        explained("cannot_read", name),
        nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as stream,
    ):
        if name != "-":
            server_log.check_size(os.fstat(stream.fileno()).st_size)
        while piece := stream.read(_PIECE_BYTES):
            reader.feed(piece)
    return reader.finish()


def _simulator_query(verdict: log_verdict.Verdict) -> str:
    window, cost = limits.WINDOW.clamp(verdict.window), verdict.draft_cost
    return f"acceptance={verdict.acceptance:.2f}&window={window}&cost={cost:.2f}"
