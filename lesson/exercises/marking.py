"""Judges a learner's function by what it returns. The page and the grader both mark this way.

The function is with calling.py, which for the grader is in another process, and is not trusted.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from lesson.exercises.steps import STEPS
from sim.checker.check import Report


@dataclass(frozen=True)
class Code:
    step: str
    sources: Sequence[str]  # in the order in which they run
    earlier: Sequence[str] = ()  # the functions of the steps that the first sources are for
    are_cells: bool = False

    @staticmethod
    def of_step(step: str, by_step: Mapping[str, str]) -> "Code":
        builds_on = STEPS[step].builds_on
        sources = [by_step.get(name, "") for name in (*builds_on, step)]
        return Code(step, sources, [STEPS[name].function for name in builds_on])


@dataclass(frozen=True)
class Mark:
    report: Report
    mistake: str | None  # its name under [mistake] in code.toml
    values: dict[str, object]  # for those words
    left_out: list[str] = field(default_factory=list)  # the first line of each statement
    failed: list["Mark"] = field(default_factory=list)  # statements that the verdict is not about


class _RaisedError(Exception):
    """Its argument is calling.py's description of the learner's error."""


class _Shown(str):
    """What was returned in place of numbers."""

    __repr__ = str.__str__


def mark(
    code: Code,
    seed: str,
    ask: Callable[[str], str],
    *,
    starters: Sequence[str] = (),
    everything: bool = False,
    foresee: Callable[[str], None] = lambda _: None,
) -> Mark:
    """Unless `everything` is to run, only what the function needs does.

    `foresee` hears of each request as soon as it is known, which may be long before it is asked.
    """
    step = STEPS[code.step]
    request = {"function": step.function, "sources": code.sources, "starters": starters}
    defined = json.loads(ask(json.dumps(request | {"everything": everything})))
    if problem := defined.get("problem"):
        report = Report("raised", error=_RaisedError(problem))
    elif defined.get("undefined"):
        report = Report("not_defined")
    else:
        report = step.check(partial(_calls, ask, foresee), seed)
    if isinstance(report.error, _RaisedError):
        problem = report.error.args[0]
        found = replace(_of_problem(problem, code), report=report)
    elif report.error:  # `ask` failed
        raise report.error
    else:
        values: dict[str, object] = {"function": step.function, "returned": report.returned}
        found = Mark(report, report.mistake, values)
    return replace(
        found,
        left_out=[_text(each, 50) for each in defined["left_out"]],
        failed=[_of_problem(each, code) for each in defined["failed"] if each != problem],
    )


def _calls(
    ask: Callable[[str], str],
    foresee: Callable[[str], None],
    arguments: Sequence[Sequence[Any]],
    order: Sequence[int],
    seed: int | None,
) -> Iterator[object]:
    request = json.dumps({"arguments": arguments, "order": order, "seed": seed}, default=_packed)
    foresee(request)
    return _returned(ask, request)


def _returned(ask: Callable[[str], str], request: str) -> Iterator[object]:
    answer = json.loads(ask(request))
    for each in answer["returned"]:
        yield tuple(each) if isinstance(each, list) else _Shown(_text(each, 100))
    raise _RaisedError(answer["problem"])


def _packed(array: Any) -> dict[str, object]:
    return {"shape": np.shape(array), "values": np.ravel(array).tolist()}


def _of_problem(problem: Mapping[str, Any], code: Code) -> Mark:
    source, mistake, function = int(problem["source"]), "raised", STEPS[code.step].function
    if problem["kind"] == "Borrowed":
        mistake = "borrowed"
    elif code.are_cells:
        mistake = "raised_in_cell"
    elif problem["missing"] in code.earlier:
        mistake, function = "earlier_missing", problem["missing"]
    elif source < len(code.earlier):
        mistake, function = "earlier_raised", code.earlier[source]
    error = _text(f"{problem['kind']}: {problem['said']}".removesuffix(": "), 300)
    values = {"function": function, "line": int(problem["line"]), "cell": source + 1}
    return Mark(Report(mistake), mistake, values | {"error": error})


def _text(value: object, longest: int) -> str:
    """One line that is safe to print and to store."""
    text = str(value)
    shown = "".join(each if each.isprintable() else " " for each in text[:longest])
    return f"{shown}…" if len(text) > longest else shown
