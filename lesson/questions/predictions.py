"""Predict where the speedup dies: the cases, and what to say to each guess.

No answer is written down here. `sim.theory` computes them all.
"""

import random
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache, partial

from lesson.charts import RATES, Chart, plotted
from lesson.questions.question import Option, Question
from lesson.texts import Phrase
from sim import theory
from sim.simulator import Setting

_CLOSE_POINTS = 5
CLOSE_SPEEDUP = 0.98  # neighbouring windows can be within 1 %, so windows are graded by speedup


@dataclass(frozen=True)
class BreakEven:
    """At which acceptance rate, in percent, does the gain end?"""

    window: int
    cost: float

    @cached_property
    def answer(self) -> float:
        return theory.acceptance_behind(theory.round_cost(self.window, self.cost), self.window)

    @property
    def setting(self) -> Setting:
        return Setting(self.answer, self.window, self.cost)

    @cached_property
    def question(self) -> Question:
        speedup = partial(theory.speedup, window=self.window, draft_cost=self.cost)
        kind, options = "costly" if self.cost else "free", {}
        values = asdict(self) | {"answer": self.answer, "worst": speedup(0)}
        values |= {"count": self.window, "drafting": self.window * self.cost}
        for percent, rate in enumerate(RATES):
            off = percent - round(self.answer * 100)
            right = abs(off) <= _CLOSE_POINTS
            verdict = "exact" if not off else "close" if right else "high" if off > 0 else "low"
            said = values | {
                "guess": rate,
                "speedup": speedup(rate),
                "longer": 1 / speedup(rate) - 1,
            }
            says = Phrase(f"predict.says.{kind}_{verdict}", said)
            label, setting = (
                Phrase("ask.percent", {"value": rate}),
                Setting(rate, self.window, self.cost),
            )
            options[str(percent)] = Option(label, right, says, (rate, speedup(rate)), setting)
        answer = Phrase("chart.dies_at", {"rate": self.answer}), (self.answer, 1)
        chart = Chart("acceptance", [plotted(Phrase("chart.speedup"), RATES, speedup)], answer)
        return Question(f"predict.{kind}", "predict.guess_rate", options, values, "90", chart)


@dataclass(frozen=True)
class BestWindow:
    acceptance: float
    cost: float

    @property
    def answer(self) -> int:
        return theory.best_window(self.acceptance, self.cost)

    @property
    def setting(self) -> Setting:
        return Setting(self.acceptance, self.answer, self.cost)

    @cached_property
    def question(self) -> Question:
        speedup = partial(theory.speedup, self.acceptance, draft_cost=self.cost)
        best, options = speedup(self.answer), {}
        values = asdict(self) | {"answer": self.answer, "best": best}
        for window in theory.WINDOWS:
            off, reached = window - self.answer, speedup(window)
            right = reached >= CLOSE_SPEEDUP * best
            verdict = "exact" if not off else "close" if right else "long" if off > 0 else "short"
            said = values | {"guess": window, "speedup": reached}
            says = Phrase(f"predict.says.window_{verdict}", said)
            setting = Setting(self.acceptance, window, self.cost)
            options[str(window)] = Option(str(window), right, says, (window, reached), setting)
        answer = Phrase("chart.best_window", {"window": self.answer}), (self.answer, best)
        chart = Chart("window", [plotted(Phrase("chart.speedup"), theory.WINDOWS, speedup)], answer)
        return Question("predict.window", "predict.guess_window", options, values, "1", chart)


@dataclass(frozen=True)
class Candidate:
    acceptance: float
    cost: float

    def speedup(self, window: int) -> float:
        return theory.speedup(self.acceptance, window, self.cost)


@dataclass(frozen=True)
class Duel:
    """Which of two drafters is faster? The more accurate one is also the costlier."""

    window: int
    candidates: tuple[Candidate, Candidate]

    @property
    def answer(self) -> int:
        return max((0, 1), key=lambda index: self.candidates[index].speedup(self.window))

    @property
    def setting(self) -> Setting:
        winner = self.candidates[self.answer]
        return Setting(winner.acceptance, self.window, winner.cost)

    @property
    def names(self) -> list[Phrase]:
        best = max(each.acceptance for each in self.candidates)
        kinds = ("accurate" if each.acceptance == best else "cheap" for each in self.candidates)
        return [Phrase(f"predict.duel.name.{kind}") for kind in kinds]

    @cached_property
    def question(self) -> Question:
        winner, loser = self.candidates[self.answer], self.candidates[1 - self.answer]
        reason = "accurate" if winner.acceptance > loser.acceptance else "cheap"
        best, other = winner.speedup(self.window), loser.speedup(self.window)
        won, lost = self.names[self.answer], self.names[1 - self.answer]
        values = {"winner": won, "loser": lost, "window": self.window, "best": best, "other": other}
        options = {}
        for index, (name, each) in enumerate(zip(self.names, self.candidates, strict=True)):
            right = each is winner
            says = Phrase(f"predict.says.duel_{reason}_{'right' if right else 'wrong'}", values)
            setting = Setting(each.acceptance, self.window, each.cost)
            options[str(index)] = Option(name, right, says, setting=setting)
        return Question("predict.duel", "predict.duel.question", options, values)


Case = BreakEven | BestWindow | Duel

SEQUENCE: dict[str, Case] = {
    "duel": Duel(4, (Candidate(0.9, 0.4), Candidate(0.6, 0.05))),
    "costly": BreakEven(window=4, cost=0.3),
    "window": BestWindow(acceptance=0.8, cost=0.1),
    "free": BreakEven(window=4, cost=0.0),
}


@lru_cache(maxsize=64)
def generated_case(number: int) -> Case:
    """The same number always gives the same case, and never one whose answer is a toss-up."""
    dice = random.Random(number)

    def pick(low: int, high: int, step: int = 5) -> float:
        return dice.randrange(low, high + 1, step) / 100

    while True:
        if number % 3 == 1:
            return BreakEven(dice.randint(1, 8), pick(5, 60))
        if number % 3 == 2:
            case = BestWindow(pick(50, 90), pick(4, 30, 2))
            winning = sum(option.right for option in case.question.options.values())
            if case.answer < theory.WINDOWS[-1] and winning <= 4:
                return case
            continue
        pair = [Candidate(pick(75, 95), pick(15, 50)), Candidate(pick(40, 70), pick(2, 10, 2))]
        dice.shuffle(pair)
        duel = Duel(dice.randint(2, 6), (pair[0], pair[1]))
        slower, faster = sorted(candidate.speedup(duel.window) for candidate in pair)
        if faster > 1.1 * max(slower, 1):
            return duel
