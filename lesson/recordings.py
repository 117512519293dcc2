"""Real runs that ship with the lesson, so that every page works without a model."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from lesson import ASSETS
from sim.drafters.kinds import DRAFTERS
from sim.records.pass_times import PASS_TIMES_FORMAT, PassTimes
from sim.records.run import RUN_FORMAT, Request, Run

FOLDER = ASSETS / "runs"
TargetSize = Literal["default", "large"]

PROMPTS = {
    "explain": "Why is the sky blue?",
    "code": "Write a Python function that does a binary search.",
    "story": "Make up a bedtime story about a robot who keeps bees.",
    "spanish": "¿Qué es la fotosíntesis?",
}
_ANSWERED_WELL = "¿Qué es un diccionario? Responde en una frase."
_MONTHS = "¿Cuáles son los meses del año? Responde en una frase."
SWEEP_WINDOWS = (1, 2, 3, 4, 5, 7, 9, 12)


@dataclass(frozen=True)
class Recording:
    request: Request
    target: TargetSize = "default"


ON_SHOW = {
    **{name: Recording(Request(prompt, window=4)) for name, prompt in PROMPTS.items()},
    "long-window": Recording(Request(PROMPTS["story"], window=12)),
    "sampled": Recording(Request(PROMPTS["story"], window=3, temperature=0.8, seed=1)),
    # The showcases. Each must be a complete and true answer.
    "large": Recording(Request(f"{PROMPTS['explain']} Answer in one sentence.", window=4), "large"),
    "large-spanish": Recording(Request(_ANSWERED_WELL, window=4), "large"),
    # What /live opens on: whole answers that are short enough for a phone.
    "joke": Recording(Request("Tell me a joke.", window=4)),
    "greeting-spanish": Recording(
        Request("Traduce al español: Good morning, how are you?", window=4)
    ),
}
RECIPES = ON_SHOW | {
    # So long a window that the drafter is asked about almost every token.
    "easy-spanish": Recording(Request(_MONTHS, window=12), "large"),
    # For "be the drafter", whose texts must not have been seen on another screen.
    "guessing": Recording(Request("Why do people keep dogs?", window=12)),
    "guessing-spanish": Recording(
        Request("¿Por qué es importante dormir bien?", window=12), "large"
    ),
}
SWEEP = Recording(Request(PROMPTS["explain"]))
FIRST_COMPARED = "explain"  # every drafter is recorded on each of PROMPTS
PASS_TIMES_TARGET: TargetSize = "large"


@cache
def recorded_run(name: str) -> Run:
    return RUN_FORMAT.loads((FOLDER / f"{name}.json").read_bytes())


def sweep_name(window: int | None) -> str:
    return f"sweep-{window}"


def recorded_sweep() -> list[Run]:
    return [recorded_run(sweep_name(window)) for window in SWEEP_WINDOWS]


def drafter_name(prompt: str, drafter: str) -> str:
    return f"{drafter}-on-{prompt}"


def recorded_drafters(prompt: str) -> dict[str, Run]:
    return {drafter: recorded_run(drafter_name(prompt, drafter)) for drafter in DRAFTERS}


@cache
def recorded_pass_times() -> PassTimes:
    return PASS_TIMES_FORMAT.loads((FOLDER / "pass-times.json").read_bytes())
