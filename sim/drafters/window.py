"""How far ahead to draft."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol

from .. import theory

# What the auto window assumes of a token that has not been drafted yet.
_USUAL_ACCEPTANCE = 0.85
# A drafter is accepted somewhat more often than its own confidence says.
_CONFIDENCE_EXPONENT = 0.75


class Window(Protocol):
    def wants_more(self, confidences: Sequence[float]) -> bool:
        """Whether to draft on, given the drafter's top probability at each token so far."""

    def worth_verifying(self, chances: Sequence[float]) -> int:
        """How many finished guesses to verify, given their chances of being kept, best first."""


@dataclass(frozen=True)
class FixedWindow:
    size: int

    def wants_more(self, confidences: Sequence[float]) -> bool:
        return len(confidences) < self.size

    def worth_verifying(self, chances: Sequence[float]) -> int:
        return min(self.size, len(chances))


class AutoWindow:
    """Drafts while the tokens likely to be gained are worth the time they take."""

    def __init__(self, draft_cost: float, pass_cost: Callable[[int], float]) -> None:
        """`pass_cost(n)` is a target pass over n tokens. Costs are in plain target steps."""
        self._round_costs = [
            theory.round_cost(size, draft_cost, pass_cost(size + 1))
            for size in (0, *theory.WINDOWS)
        ]
        # Time spent on this round is time not spent on the next, at the best steady rate.
        self._tokens_per_cost = max(
            theory.tokens_per_pass(_USUAL_ACCEPTANCE, size) / cost
            for size, cost in enumerate(self._round_costs)
        )

    def wants_more(self, confidences: Sequence[float]) -> bool:
        if not confidences:
            return True  # always try one, or a slow drafter would leave nothing to look at
        survival = math.prod(confidences) ** _CONFIDENCE_EXPONENT
        spent, *longer = self._round_costs[len(confidences) :]
        gain = 0.0
        # Pass times rise in steps, so one more token may not pay where three more would.
        for cost in longer:
            survival *= _USUAL_ACCEPTANCE
            gain += survival
            if gain > self._tokens_per_cost * (cost - spent):
                return True
        return False

    def worth_verifying(self, chances: Sequence[float]) -> int:
        gains = accumulate(chances, initial=1.0)
        speeds = [gain / cost for gain, cost in zip(gains, self._round_costs, strict=False)]
        return speeds.index(max(speeds))
