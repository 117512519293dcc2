"""Beside a prediction: what one round writes and what it costs, for the guess being made."""

from collections.abc import Sequence
from typing import TypedDict

from sim import theory
from sim.simulator import Setting
from ui.kit.ask import Slot
from ui.kit.views import view


class LedgerRound(TypedDict):
    window: int
    tokens: float
    draft_cost: float
    verify_cost: float
    cost: float


class LedgerView(TypedDict):
    rounds: dict[str, LedgerRound]  # by option
    shown: list[str]  # a single one follows the guess as it is dragged
    titles: list[str]  # of rivals
    longest: float  # of the costs, which share one scale
    goal: float | None  # a speedup to reach


def show_ledger(
    slot: Slot, shown: Sequence[str], titles: Sequence[str] = (), *, goal: float | None = None
) -> None:
    options = slot.question.options
    rounds = {key: _round(each.setting) for key, each in options.items() if each.setting}
    longest = max(each["cost"] for each in rounds.values())
    data = LedgerView(
        rounds=rounds,
        shown=list(shown),
        titles=list(titles),
        longest=longest,
        goal=goal,
    )
    view("course/ledger", key=f"ledger/{slot.name}", texts=["predict.ledger", "stage"], **data)


def _round(setting: Setting) -> LedgerRound:
    rate, window = setting.acceptance, setting.window
    return LedgerRound(
        window=window,
        tokens=theory.tokens_per_pass(rate, window),
        draft_cost=setting.draft_cost,
        verify_cost=setting.verify_cost,
        cost=theory.round_cost(window, setting.draft_cost, setting.verify_cost),
    )
