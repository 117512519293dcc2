"""The final lab: choose a drafter and a window for a workload, or leave speculation off."""

import math
import random
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from lesson.charts import Chart, Curve
from lesson.questions.predictions import Candidate
from lesson.questions.question import Option, Question
from lesson.texts import Phrase
from sim import theory
from sim.simulator import Setting

OFF = "off"
NAMES = ("A", "B", "C")
_RANKS = ("quickest", "middling", "slowest")
_MOST_WINNERS = 10  # of the 37 choices, so that luck alone seldom wins
# Per workload, what each guess adds to the verify pass, in percent of a plain pass.
_WORKLOADS = {"quiet": (1, 2), "laptop": (5, 10, 15), "busy": (40, 50, 60, 70, 80)}


@dataclass(frozen=True)
class Scenario:
    workload: str
    check_cost: float
    drafters: tuple[Candidate, ...]
    goal: float

    @property
    def choices(self) -> list[str]:
        """Such as B4, for drafter B at window 4."""
        return [OFF, *(f"{name}{window}" for name in NAMES for window in theory.WINDOWS)]

    @cached_property
    def best(self) -> str:
        return max(self.choices, key=self.speedup)

    @property
    def labels(self) -> dict[str, Phrase]:
        """Each drafter's accuracy, and its rank in speed. The screen draws the speed itself."""
        ranks = dict(zip(sorted(each.cost for each in self.drafters), _RANKS, strict=True))
        return {
            name: Phrase(f"quiz.lab.{ranks[each.cost]}", {"name": name, "rate": each.acceptance})
            for name, each in zip(NAMES, self.drafters, strict=True)
        }

    def setting(self, choice: str) -> Setting:
        drafter, window = self.drafters[NAMES.index(choice[0])], int(choice[1:])
        return Setting(drafter.acceptance, window, drafter.cost, 1 + window * self.check_cost)

    def speedup(self, choice: str) -> float:
        return 1.0 if choice == OFF else self.setting(choice).expected_speedup

    @cached_property
    def question(self) -> Question:
        best = max(self.choices[1:], key=self.speedup)  # the best with speculation on
        values = {"name": best[0], "window": int(best[1:]), "best": self.speedup(best)}
        values |= {"workload": Phrase(f"quiz.lab.workload.{self.workload}")}
        values["goal"] = self.goal
        options = {}
        for choice in self.choices:
            speedup = self.speedup(choice)
            if self.best == OFF:
                right = choice == OFF
                verdict = "off_right" if right else "off_wrong"
            else:
                right = round(speedup, 2) >= self.goal  # as the learner will read it
                verdict = "reached" if right else "gave_up" if choice == OFF else "missed"
            says = Phrase(f"quiz.lab.says.{verdict}", values | {"speedup": speedup})
            setting = None if choice == OFF else self.setting(choice)
            point = (setting.window, speedup) if setting else None
            options[choice] = Option(choice, right, says, point, setting)
        curves = [
            Curve(name, theory.WINDOWS, [self.speedup(f"{name}{w}") for w in theory.WINDOWS])
            for name in NAMES
        ]
        chart = Chart("window", curves, goal=self.goal)
        return Question("quiz.lab", "quiz.lab.question", options, values, chart=chart)


@lru_cache(maxsize=64)
def generated_scenario(number: int) -> Scenario:
    """One in every three is won by leaving speculation off, and never the first."""
    hopeless = (number - 1) % 3 == random.Random(f"lab {(number - 1) // 3}").choice((1, 2))
    dice = random.Random(f"lab scenario {number}")
    while True:
        workload = dice.choice(list(_WORKLOADS))
        # The more accurate a drafter, the costlier, so that none is the obvious choice.
        rates = sorted(dice.sample(range(30, 95, 5), 3))
        costs = sorted(dice.sample((2, 5, 10, 15, 20, 30, 40, 50, 60), 3))
        drafters = [Candidate(r / 100, c / 100) for r, c in zip(rates, costs, strict=True)]
        dice.shuffle(drafters)
        check_cost = dice.choice(_WORKLOADS[workload]) / 100
        scenario = Scenario(workload, check_cost, tuple(drafters), dice.randint(12, 15) / 10)
        best = max(map(scenario.speedup, scenario.choices[1:]))
        if hopeless and best < 0.95:
            return scenario
        scenario = replace(scenario, goal=math.floor(best * 9.3) / 10)
        winners = sum(round(scenario.speedup(c), 2) >= scenario.goal for c in scenario.choices)
        if not hopeless and best > 1.35 and winners <= _MOST_WINNERS:
            return scenario
