"""What a log's metrics mean in the lesson's terms, for the page and the command alike."""

from dataclasses import asdict, dataclass
from typing import Literal

from lesson.serving import engines
from lesson.serving.log_summary import EngineName, Summary
from lesson.texts import Texts
from sim import theory
from sim.errors import DraftlabError

# Tokens per pass that is this near those per round differs only by first tokens and rounding.
_SAME_BY_COUNT, _SAME_BY_THROUGHPUT = 0.99, 0.95
_SURELY_A_CHAIN, _SURELY_A_TREE = 5, 9  # of SGLang's tokens per round, in its usual settings
_WORTH_A_CHANGE = 1.002
_CROWD = 8  # users; by then the published test had lost much of its gain
Unsettled = Literal["empty_passes", "tree_or_chain"]


@dataclass(frozen=True)
class Verdict:
    engine: EngineName
    lines: int
    other_lines: int
    window: int
    fixed_window: bool  # whether the log bears out that every draft was a chain of that length
    tree: bool
    block: bool  # one pass drafts the whole window
    tokens_per_pass: float
    drafting_share: float | None  # of the passes; None if the log does not count the others
    users: float | None
    logged_rate: float | None
    acceptance: float
    draft_cost: float
    unsettled: Unsettled | None  # why there is no speedup
    speedup: float | None
    best_window: int | None
    best_speedup: float | None

    @property
    def fits_the_simulator(self) -> bool:
        """Which drafts a full chain in every round."""
        return (
            self.fixed_window
            and not (self.unsettled or self.block)
            and self.drafting_share in (None, 1)
        )


def explain(summary: Summary, window: int | None, draft_cost: float) -> Verdict:
    """A `window` that is given overrides the log's."""
    # SGLang's rate tells only how many guesses a round has, and a tree has more than its depth.
    inferred = summary.engine == "sglang" and not summary.positions
    guesses = min(summary.windows or [0]) if inferred else 0
    unsure = not window and guesses > _SURELY_A_CHAIN
    if not (window := window or summary.window) or (unsure and guesses >= _SURELY_A_TREE):
        code = "log_needs_depth" if summary.engine == "sglang" else "log_needs_window"
        raise DraftlabError(code, engine=engines.NAMES[summary.engine])
    per_round, tree = summary.tokens_per_round(window), summary.tree or window < guesses
    if per_round > window + 1.01:
        raise DraftlabError("log_window_too_short", window=window, per_pass=per_round)
    per_pass, counted = per_round, summary.counted_per_pass
    # The pass that reads a prompt writes a token too, and never has a draft.
    rounds, first_tokens = summary.rounds_at(window), summary.lines * bool(summary.tokens)
    same = _SAME_BY_COUNT if summary.tokens else _SAME_BY_THROUGHPUT
    lowest = same * (1 + summary.accepted / (rounds + first_tokens)) if rounds else 0
    if counted and counted < lowest and summary.sparse is not False:
        per_pass = counted
    elif summary.tokens and counted and counted > 1.05 * per_round and not summary.rounds:
        raise DraftlabError("log_window_too_short", window=window, per_pass=counted)
    share = (per_pass - 1) / (per_round - 1) if per_round > 1 else 1.0
    if counted and summary.tokens and abs(counted / per_pass - 1) < 1 - _SAME_BY_COUNT:
        per_pass = counted  # which is not rounded
    # Without a count of rounds, fewer guesses may be empty passes or short drafts.
    fixed = (
        summary.fits(window) and not tree and (share == 1 or not summary.drafted_in_unknown_rounds)
    )
    mean_draft = (
        window
        if fixed or not summary.drafted
        else min(summary.drafted / summary.rounds_at(window), window)
    )
    acceptance = theory.acceptance_behind(per_round, mean_draft)

    unsettled: Unsettled | None = "tree_or_chain" if unsure else None
    if summary.drafted and not counted and (summary.sparse or mean_draft < 0.9 * window):
        unsettled = "empty_passes"
    steps = 1 if summary.block else mean_draft
    speedups = {window: per_pass / (1 + share * steps * draft_cost)}
    if (
        fixed and not summary.block
    ):  # otherwise the log does not say what another window would draft
        for other in range(1, max(theory.WINDOWS[-1], window) + 1):
            gain = 1 + share * (theory.tokens_per_pass(acceptance, other) - 1)
            speedups.setdefault(other, gain / (1 + share * other * draft_cost))
    best = max(speedups, key=speedups.__getitem__)
    if speedups[best] < _WORTH_A_CHANGE * speedups[window]:
        best = window
    return Verdict(
        summary.engine,
        summary.lines,
        summary.other_lines,
        window,
        fixed,
        tree,
        summary.block,
        per_pass,
        share if counted or not summary.drafted or summary.sparse is False else None,
        summary.users,
        summary.logged_rate,
        acceptance,
        draft_cost,
        unsettled,
        None if unsettled else speedups[window],
        None if unsettled else best,
        None if unsettled else speedups[best],
    )


def sentences(verdict: Verdict, texts: Texts) -> list[str]:
    share, gains = verdict.drafting_share, (verdict.best_speedup or 0) > 1
    crowded = gains and (verdict.users or 0) >= _CROWD
    if verdict.unsettled:
        outcome: str = verdict.unsettled
    elif verdict.block or not verdict.fixed_window:
        outcome = "only_now"
    else:
        outcome = (
            "off" if not gains else "stay" if verdict.best_window == verdict.window else "best"
        )
    said = {
        "read": True,
        "rate": verdict.logged_rate is not None,
        "share": share is not None and share < 1,
        outcome: True,
        "crowded": crowded,
        "assumed": share is None and gains,
        "tree": verdict.tree,
        "uneven": not (verdict.fixed_window or verdict.tree),
        "others": bool(verdict.other_lines),
    }
    values = asdict(verdict) | {"engine": engines.NAMES[verdict.engine], "count": verdict.lines}
    values["percent"] = 100 * (share or 0)
    return [
        texts(f"serving.log.says.{name}", **values) for name, applies in said.items() if applies
    ]
