"""Tap the tokens that survive: one round of the story, judged by the real loop."""

import random
from dataclasses import dataclass
from itertools import product

from lesson.questions.question import Option, Question
from lesson.texts import Phrase
from sim.simulator import RIGHT, WRONG, play
from sim.trace import Round


@dataclass(frozen=True)
class Survivors:
    guessed: tuple[int, ...]

    @property
    def round(self) -> Round:
        return play((*self.guessed, RIGHT), len(self.guessed)).rounds[0]

    @property
    def question(self) -> Question:
        """An answer has one digit per draft token, 1 where it is said to survive."""
        kept, options = self.round.accepted, {}
        for given in map("".join, product("01", repeat=len(self.guessed))):
            if "1" in given[kept:]:
                verdict = "kept_miss" if given[kept] == "1" else "kept_later"
            else:
                verdict = "dropped_match" if "0" in given[:kept] else "right"
            options[given] = Option(given, verdict == "right", Phrase(f"ask.survivors.{verdict}"))
        return Question("simulator.guess", "questions.survivors", options)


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
