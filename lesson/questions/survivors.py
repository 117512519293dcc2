"""Tap the tokens that survive: one round of the story, judged by the real loop."""

import random
from dataclasses import dataclass
from itertools import product

from sim.simulator import RIGHT, WRONG, play
from sim.trace import Round


@dataclass(frozen=True)
class Survivors:
    guessed: tuple[int, ...]

    @property
    def round(self) -> Round:
        return play((*self.guessed, RIGHT), len(self.guessed)).rounds[0]

    @property
    def answers(self) -> list[str]:
        """Every possible answer: one digit per draft token, 1 where it is said to survive."""
        return ["".join(taps) for taps in product("01", repeat=len(self.guessed))]

    @property
    def answer(self) -> str:
        fates = self.round.fates()[: len(self.guessed)]
        return "".join("1" if fate == "accepted" else "0" for _, fate, _ in fates)

    def diagnose(self, given: str) -> str:
        """Which sentence under ask.survivors answers this guess."""
        if given == self.answer:
            return "right"
        accepted = self.round.accepted
        if given[accepted : accepted + 1] == "1":
            return "kept_miss"
        return "kept_later" if "1" in given[accepted:] else "dropped_match"


FIRST_SURVIVORS = Survivors((RIGHT, RIGHT, WRONG, RIGHT, RIGHT))
# Three rounds at window 4: a miss in the middle, a full window, and a miss at once.
GUIDED_WINDOW = 4
GUIDED_GUESSES = (RIGHT, RIGHT, WRONG, *[RIGHT] * 5, *[WRONG] * 4, RIGHT)
GUIDED_ROUNDS = 3


def generated_survivors(seed: str) -> Survivors:
    """Always with a match after the first miss, since that is the trap."""
    dice = random.Random(seed)
    after_miss = [RIGHT, *(dice.choice((RIGHT, WRONG)) for _ in range(dice.randint(0, 2)))]
    dice.shuffle(after_miss)
    return Survivors((*[RIGHT] * (4 - len(after_miss)), WRONG, *after_miss))
