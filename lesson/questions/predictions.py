"""Predict where the speedup dies: the cases, and what to say to each guess.

No answer is written down here. `sim.theory` computes them all.
"""

import random
from dataclasses import dataclass

from sim import theory

_CLOSE_ACCEPTANCE = 0.05
_CLOSE_SPEEDUP = 0.98  # neighbouring windows can be within 1 %, so windows are graded by speedup


@dataclass(frozen=True)
class Outcome:
    right: bool
    sentence: str  # a key under predict.says
    values: dict[str, float | str]


@dataclass(frozen=True)
class BreakEven:
    """At which acceptance rate, in percent, does the gain end?"""

    window: int
    cost: float
    guesses = range(101)

    @property
    def answer(self) -> float:
        rate = theory.break_even_acceptance(self.window, self.cost)
        if rate is None:
            raise ValueError("this drafter never breaks even")
        return rate

    def speedup(self, acceptance: float) -> float:
        return theory.speedup(acceptance, self.window, self.cost)

    def grade(self, guess: int) -> Outcome:
        rate, shown = guess / 100, round(self.answer * 100)
        right = abs(guess - shown) <= round(_CLOSE_ACCEPTANCE * 100)
        if guess == shown:
            verdict = "exact"
        else:
            verdict = "close" if right else "high" if guess > shown else "low"
        values: dict[str, float | str] = {
            "guess": rate,
            "answer": self.answer,
            "speedup": self.speedup(rate),
            "worst": self.speedup(0),
        }
        return Outcome(right, f"{'costly' if self.cost else 'free'}_{verdict}", values)


@dataclass(frozen=True)
class BestWindow:
    acceptance: float
    cost: float
    guesses = theory.WINDOWS

    @property
    def answer(self) -> int:
        return theory.best_window(self.acceptance, self.cost)

    def speedup(self, window: float) -> float:
        return theory.speedup(self.acceptance, window, self.cost)

    def grade(self, guess: int) -> Outcome:
        reached, best = self.speedup(guess), self.speedup(self.answer)
        right = reached >= _CLOSE_SPEEDUP * best
        if guess == self.answer:
            verdict = "exact"
        else:
            verdict = "close" if right else "long" if guess > self.answer else "short"
        values: dict[str, float | str] = {
            "guess": guess,
            "answer": self.answer,
            "speedup": reached,
            "best": best,
        }
        return Outcome(right, f"window_{verdict}", values)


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
    guesses = range(2)
    names = ("A", "B")

    @property
    def answer(self) -> int:
        return max(self.guesses, key=lambda index: self.candidates[index].speedup(self.window))

    def grade(self, guess: int) -> Outcome:
        winner, loser = self.candidates[self.answer], self.candidates[1 - self.answer]
        right = guess == self.answer
        reason = "accurate" if winner.acceptance > loser.acceptance else "cheap"
        values: dict[str, float | str] = {
            "winner": self.names[self.answer],
            "loser": self.names[1 - self.answer],
            "best": winner.speedup(self.window),
            "other": loser.speedup(self.window),
        }
        return Outcome(right, f"duel_{reason}_{'right' if right else 'wrong'}", values)


Case = BreakEven | BestWindow | Duel

SEQUENCE: dict[str, Case] = {
    "free": BreakEven(window=4, cost=0.0),
    "costly": BreakEven(window=4, cost=0.3),
    "window": BestWindow(acceptance=0.8, cost=0.1),
    "duel": Duel(4, (Candidate(0.9, 0.4), Candidate(0.6, 0.05))),
}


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
            winning = sum(case.grade(window).right for window in case.guesses)
            if case.answer < theory.WINDOWS[-1] and winning <= 4:
                return case
            continue
        pair = [Candidate(pick(75, 95), pick(15, 50)), Candidate(pick(40, 70), pick(2, 10, 2))]
        dice.shuffle(pair)
        duel = Duel(dice.randint(2, 6), (pair[0], pair[1]))
        slower, faster = sorted(candidate.speedup(duel.window) for candidate in pair)
        if faster > 1.1 * max(slower, 1):
            return duel
