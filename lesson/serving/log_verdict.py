"""What a log's metrics mean in the lesson's terms, for the page and the command alike."""

from dataclasses import asdict, dataclass

from lesson.serving.log_summary import EngineName, Summary
from lesson.texts import Texts
from sim import theory
from sim.errors import DraftlabError

ENGINE_NAMES = {"vllm": "vLLM", "sglang": "SGLang", "llama.cpp": "llama.cpp"}


@dataclass(frozen=True)
class Verdict:
    engine: EngineName
    lines: int
    other_lines: int
    window: int
    fixed_window: bool  # whether the log bears out chains of that length
    tokens_per_pass: float
    logged_rate: float | None
    acceptance: float
    draft_cost: float
    speedup: float
    best_window: int
    best_speedup: float


def explain(summary: Summary, window: int | None, draft_cost: float) -> Verdict:
    """A `window` that is given overrides the log's."""
    window = window or summary.window
    if window is None:
        raise DraftlabError("log_needs_window", engine=ENGINE_NAMES[summary.engine])
    per_pass = summary.tokens_per_pass(window)
    if per_pass > window + 1.01:
        raise DraftlabError("log_window_too_short", window=window, per_pass=per_pass)
    acceptance = theory.acceptance_behind(per_pass, window)
    best = theory.best_window(acceptance, draft_cost)
    return Verdict(
        summary.engine,
        summary.lines,
        summary.other_lines,
        window,
        summary.fits(window),
        per_pass,
        summary.logged_rate,
        acceptance,
        draft_cost,
        theory.speedup(acceptance, window, draft_cost),
        best,
        theory.speedup(acceptance, best, draft_cost),
    )


def sentences(verdict: Verdict, texts: Texts) -> list[str]:
    said = ["read"]
    if verdict.logged_rate is not None:
        said.append("rate")
    said.append("best" if verdict.best_speedup > 1 else "off")
    if not verdict.fixed_window:
        said.append("uneven")
    if verdict.other_lines:
        said.append("others")
    values = asdict(verdict) | {"engine": ENGINE_NAMES[verdict.engine], "count": verdict.lines}
    return [texts(f"serving.log.says.{name}", **values) for name in said]
