"""Running a learner's code. Only a browser's worker and the grader's child processes import this.

python -m lesson.exercises.attempt REQUEST RESULT reads and writes the JSON of `respond` as files.
"""

import ast
import io
import json
import sys
import traceback
import warnings
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random
from types import FrameType, ModuleType
from typing import Any

import numpy as np

import sim
from lesson.exercises.steps import STEPS, Function
from lesson.runs import staging
from lesson.story import Story
from sim.checker.check import Report
from sim.rule import Rule
from sim.simulator import Setting

_MOST_PRINTED = 2000
_FILE = "<your code>"
_WINDOW, _STAGE_SEED = 3, 4
_TARGET = sim.Table([(0.8, 0.2), (0.6, 0.4), (0.25, 0.75)])
_DRAFTER = sim.Table([(0.6, 0.4), (0.85, 0.15), (0.6, 0.4)], _WINDOW)


class _Printed(io.StringIO):
    """A `print` in a rule runs thousands of times."""

    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED - self.tell()])
        return len(text)


def respond(request: str) -> str:
    """It has `step`, `code` by step, `seed`, and for the stage two lists of `words`.

    If it is `lenient`, an error outside the function does not count.
    """
    asked, printed = json.loads(request), _Printed()
    step, run = STEPS[asked["step"]], None
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # 0 / 0 in a residual that is not used
        function = _defined(asked["step"], asked["code"], asked.get("lenient", False))
        if isinstance(function, Report):
            report = function
        elif _borrows(function, asked["step"]):
            report = Report("borrowed")
        else:
            report = step.check(function, asked["seed"])
            if asked.get("words") and not report.error:
                with suppress(Exception, SystemExit):  # the report says what is wrong
                    run = _played(step.as_rule(function), Story(*asked["words"]))
    mistake, values = _explained(report, asked["step"])
    return json.dumps(
        {
            "mistake": mistake,
            "values": values,
            "histogram": report.histogram and asdict(report.histogram),
            "call": report.call,
            "printed": printed.getvalue(),
            "run": run,
        }
    )


def _defined(step: str, code: Mapping[str, str], lenient: bool) -> Function | Report:
    # In a browser the package has no such name, and code from the notebook imports it.
    sys.modules.setdefault("draftlab", ModuleType("draftlab")).sim = sim  # type: ignore[attr-defined]
    sys.modules["draftlab.sim"] = sim
    module = sys.modules["submission"] = ModuleType("submission")
    names = vars(module)
    names |= {"np": np, "draw": sim.draw}
    for earlier in STEPS[step].builds_on:
        if broken := _run(code.get(earlier, ""), f"<{earlier}>", names):
            names[STEPS[earlier].function] = partial(_throw, broken)  # this step may not call it
    error = _run(code[step], _FILE, names)
    function = names.get(STEPS[step].function)
    if error and not (lenient and callable(function)):
        return Report("raised", error=error)
    return function if callable(function) else Report("not_defined")


def _run(source: str, file: str, names: dict[str, Any]) -> BaseException | None:
    """Statement by statement, so that one that fails stops no other. Returns the first error."""
    first = None
    try:
        body = ast.parse(source, file).body
    except (SyntaxError, ValueError, RecursionError) as error:
        return error
    future = [each for each in body if getattr(each, "module", None) == "__future__"]
    for statement in body:
        try:
            exec(compile(ast.Module([*future, statement], []), file, "exec", optimize=0), names)
        except (Exception, SystemExit) as error:
            first = first or error
    return first


def _throw(error: BaseException, *_: object) -> None:
    raise error


def _borrows(function: Function, step: str) -> bool:
    """Whether one call of it runs Draftlab's own answer."""
    ours, ran = [(sim.rule.__file__, name) for name in ("verify", STEPS[step].function)], []

    def watch(frame: FrameType, *_: object) -> None:
        ran.append((frame.f_code.co_filename, frame.f_code.co_name) in ours)

    def once(*arguments: object) -> None:
        sys.setprofile(watch)
        try:
            function(*arguments)
        finally:
            sys.setprofile(None)

    STEPS[step].check(once, "")  # it returns nothing, so the check stops there
    return any(ran)


def _played(rule: Rule, story: Story) -> dict[str, Any]:
    def lane(drafter: sim.Table | None) -> list[staging.StagedRound]:
        coin, length = Random(_STAGE_SEED).random, len(story.words)
        trace = sim.decode(
            _TARGET, drafter, [0], max_new_tokens=length, coin=coin, rule=rule if drafter else None
        )
        return staging.simulated(trace, story, Setting(window=_WINDOW))

    return {"plain": lane(None), "rounds": lane(_DRAFTER)}


def _explained(report: Report, step: str) -> tuple[str | None, dict[str, object]]:
    """The mistake, and the values for its words. An error may lie in an earlier step's code."""
    values: dict[str, object] = {"function": STEPS[step].function, "returned": report.returned}
    if (error := report.error) is None:
        return report.mistake, values
    places = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    said = str(error)
    if isinstance(error, SyntaxError):
        places, said = [*places, (error.filename or _FILE, error.lineno or 1)], error.msg
    earlier = {f"<{name}>": STEPS[name].function for name in STEPS[step].builds_on}
    file, line = [(_FILE, 1), *(each for each in places if each[0] in (_FILE, *earlier))][-1]
    values |= {"line": line, "error": f"{type(error).__name__}: {said}"[:300]}
    if isinstance(error, NameError) and error.name in earlier.values():
        return "earlier_missing", values | {"function": error.name}
    if file in earlier:
        return "earlier_raised", values | {"function": earlier[file]}
    return report.mistake, values


if __name__ == "__main__":
    request_file, result_file = (Path(name).absolute() for name in sys.argv[1:])
    # Renamed once it is whole, since the grader ends this process as soon as it appears.
    answer = respond(request_file.read_text("utf-8"))
    request_file.write_text(answer, "utf-8")
    request_file.replace(result_file)
