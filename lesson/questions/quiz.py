"""The quiz's questions. Their words are in questions.toml, and their numbers come from `sim`."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from lesson.questions.survivors import Survivors
from sim import theory
from sim.simulator import RIGHT, WRONG

Skill = Literal["mechanism", "exactness", "speed", "practice"]
SKILLS: tuple[Skill, ...] = ("mechanism", "exactness", "speed", "practice")
RIGHT_OPTION = "right"
SURVIVORS = "survivors"  # the one question that is tapped rather than chosen
_CHOICES_PER_ROUND = 4


@dataclass(frozen=True)
class Place:
    """A screen of the lesson, with the settings that make a point."""

    page: str
    query: Mapping[str, object]


def _at(page: str, **query: object) -> Place:
    return Place(page, query)


@dataclass(frozen=True)
class Question:
    skill: Skill
    wrong: Mapping[str, Place]  # each wrong option, and where it is refuted
    values: Mapping[str, float] = field(default_factory=dict)
    on_main_path: bool = True
    edition: int = 1  # later editions join the end of the rounds, which saved progress refers to

    def options(self, seed: str) -> list[str]:
        options = [RIGHT_OPTION, *self.wrong]
        random.Random(seed).shuffle(options)
        return options


def _second_edition(
    skill: Skill, wrong: Mapping[str, Place], values: Mapping[str, float] | None = None
) -> Question:
    return Question(skill, wrong, values or {}, on_main_path=False, edition=2)


_ROUNDS, _MASK, _TIME = _at("simulator", step="round"), _at("why", step="mask"), _at("why")
_ALL_WRONG = _at("simulator", acceptance=0, window=4, cost=0.3)
_IDENTICAL = _at("live", recording="story")
_DUEL, _COSTS = _at("predict", step="duel"), _at("explainer", section="costs")
_AT_80 = _at("simulator", acceptance=0.8, window=4)
_LONG = _at("simulator", acceptance=0.8, window=12, cost=0.1)
_BUSY = _at("serving", step="roofline", users=512)
_CLOCK, _BY_PROMPT = _at("live", step="clock", recording="explain"), _at("live", step="bet")
_TREE, _FADE = _at("drafters", step="tree"), _at("drafters", step="fade")
_LOG = _at("serving", step="log")
_CROWDED = _at("serving", step="roofline", users=384, window=8, adaptive=1)
_LONG_TEXTS = _at("serving", step="roofline", users=48, context=8192)
_ONE_LATE_MATCH = (RIGHT, RIGHT, WRONG, RIGHT)

QUESTIONS = {
    "how": Question("mechanism", {"skips": _ROUNDS, "precision": _IDENTICAL, "caches": _CLOCK}),
    "check": Question("mechanism", {"generates": _MASK, "trusts": _at("why", step="easy")}),
    "cheap": Question("mechanism", {"arithmetic": _TIME, "part": _TIME}),
    "later": Question(
        "mechanism",
        {"matches": _at("simulator", step="guess"), "none": _ROUNDS},
        {
            "kept": Survivors(_ONE_LATE_MATCH).round.accepted,
            "matches": _ONE_LATE_MATCH.count(RIGHT),
        },
    ),
    "lost": Question("mechanism", {"nothing": _ALL_WRONG, "again": _ALL_WRONG}),
    "turns": Question("mechanism", {"together": _CLOCK, "after": _ROUNDS}),
    "share": Question(
        "mechanism", {"distribution": _at("sampling"), "weights": _IDENTICAL}, on_main_path=False
    ),
    "quality": Question("exactness", {"drops": _ALL_WRONG, "style": _IDENTICAL}),
    "lossless": Question(
        "exactness",
        {"words": _at("live", recording="sampled"), "blend": _at("sampling", step="many")},
        on_main_path=False,
    ),
    "residual": Question(
        "exactness",
        {
            "target": _at("sampling", step="many", rule="from_target"),
            "drafter": _at("sampling", step="draw"),
        },
        on_main_path=False,
    ),
    "mismatch": Question(
        "exactness",
        {"bug": _at("explainer", section="exact"), "leak": _ALL_WRONG},
        on_main_path=False,
    ),
    "kept": Question(
        "speed",
        {"rate": _AT_80, "whole": _AT_80},
        {"rate": 0.8, "window": 4, "kept": theory.kept_share(0.8, 4), "whole": 0.8**4},
    ),
    "work": Question(
        "speed",
        {"hard": _COSTS, "same": _COSTS},
        {"rate": 0.8, "window": 5, "hard": 1 - 0.8, "factor": theory.operations_factor(0.8, 5)},
        on_main_path=False,
    ),
    "longer": Question(
        "speed",
        {"rises": _LONG, "stays": _LONG},
        {
            "rate": 0.8,
            "cost": 0.1,
            "short": 6,
            "long": 12,
            "before": theory.speedup(0.8, 6, 0.1),
            "after": theory.speedup(0.8, 12, 0.1),
        },
    ),
    "accurate": Question("speed", {"always": _DUEL, "never": _AT_80}),
    "worst": Question(
        "speed",
        {"plain": _ALL_WRONG, "stuck": _ALL_WRONG},
        {"window": 4, "cost": 0.3, "speedup": theory.speedup(0, 4, 0.3)},
    ),
    "transfer": Question("practice", {"order": _MASK, "skips": _ROUNDS}),
    "rate": Question("practice", {"fixed": _BY_PROMPT, "hardware": _BY_PROMPT}),
    "first": Question("practice", {"sooner": _CLOCK, "instant": _CLOCK}),
    "busy": Question("practice", {"same": _BUSY, "more": _BUSY}, on_main_path=False),
    "cheaper": Question("practice", {"always": _COSTS, "never": _COSTS}, on_main_path=False),
    "tree": _second_edition("mechanism", {"each": _TREE, "all": _TREE}),
    "fade": _second_edition("speed", {"smaller": _FADE, "rarer": _FADE}),
    "heads": _second_edition(
        "practice", {"tokenizer": _TREE, "worse": _at("drafters", step="compare")}
    ),
    "logged": _second_edition(
        "practice",
        {"same": _LOG, "lower": _LOG},
        {"window": 5, "logged": theory.kept_share(0.8, 5), "rate": 0.8, "lower": 0.8**5},
    ),
    "load": _second_edition("speed", {"longer": _CROWDED, "fixed": _CROWDED}),
    "context": _second_edition("practice", {"short": _LONG_TEXTS, "never": _LONG_TEXTS}),
}
SKILL_OF: dict[str, Skill] = {name: q.skill for name, q in QUESTIONS.items()}
SKILL_OF[SURVIVORS] = "mechanism"
# The pages ask these too, so the first rounds do not.
ASKED_ON_PAGES = {
    "simulator.prove": "lost",
    "why.prove": "check",
    "sampling.guess": "lossless",
    "sampling.prove": "residual",
    "drafters.prove": "tree",
    "serving.prove": "load",
}


def quiz_round(number: int) -> list[str]:
    """Four questions, one of each skill while they last, and a round of tokens to tap.

    Successive rounds go through every question before any returns, the main path's first.
    """
    editions = sorted({question.edition for question in QUESTIONS.values()})
    order = [name for edition in editions for name in _in_order(edition)]
    start = (number - 1) * _CHOICES_PER_ROUND
    drawn = [order[(start + offset) % len(order)] for offset in range(_CHOICES_PER_ROUND)]
    drawn.insert(2, SURVIVORS)
    return drawn


def _in_order(edition: int) -> list[str]:
    names = [name for name, question in QUESTIONS.items() if question.edition == edition]
    random.Random(0).shuffle(names)
    names.sort(key=lambda name: (not QUESTIONS[name].on_main_path, name in ASKED_ON_PAGES.values()))

    def turn(index: int) -> tuple[bool, int]:
        question = QUESTIONS[names[index]]
        before = sum(QUESTIONS[name].skill == question.skill for name in names[:index])
        return not question.on_main_path, before

    return [names[index] for index in sorted(range(len(names)), key=turn)]
