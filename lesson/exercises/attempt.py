"""Running a learner's code. Only a browser's worker and the grader's child processes import this.

python -m lesson.exercises.attempt REQUEST RESULT reads and writes the JSON of `respond` as files.
"""

import io
import json
import sys
import traceback
import warnings
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import asdict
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
    """It has `step`, `code` by step, `seed`, and for the stage two lists of `words`."""
    asked, printed = json.loads(request), _Printed()
    step, run = STEPS[asked["step"]], None
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # 0 / 0 in a residual that is not used
        function = _defined(asked["step"], asked["code"])
        if isinstance(function, Report):
            report = function
        elif _borrows(function, asked["step"]):
            report = Report("borrowed")
        else:
            report = step.check(function, asked["seed"])
            if asked.get("words") and not report.error:
                with suppress(Exception, SystemExit):  # the report says what is wrong
                    run = _played(step.as_rule(function), Story(*asked["words"]))
    return json.dumps(
        {
            "mistake": report.mistake,
            "values": {"function": step.function, "returned": report.returned} | _where(report),
            "histogram": report.histogram and asdict(report.histogram),
            "call": report.call,
            "printed": printed.getvalue(),
            "run": run,
        }
    )


def _defined(step: str, code: Mapping[str, str]) -> Function | Report:
    # In a browser the package has no such name, and code from the notebook imports it.
    sys.modules.setdefault("draftlab", ModuleType("draftlab")).sim = sim  # type: ignore[attr-defined]
    sys.modules["draftlab.sim"] = sim
    module = sys.modules["submission"] = ModuleType("submission")
    names = vars(module)
    names |= {"np": np, "draw": sim.draw}
    for earlier in STEPS[step].builds_on:
        with suppress(Exception, SystemExit):  # this step may not need it
            exec(compile(code.get(earlier, ""), f"<{earlier}>", "exec", optimize=0), names)
    try:
        exec(compile(code[step], _FILE, "exec", optimize=0), names)
    except (Exception, SystemExit) as error:
        return Report("raised", error=error)
    function = names.get(STEPS[step].function)
    return function if callable(function) else Report("not_defined")


def _borrows(function: Function, step: str) -> bool:
    """Whether one call of it runs Draftlab's own answer."""
    ours, ran = (sim.rule.__file__, STEPS[step].function), []

    def watch(frame: FrameType, *_: object) -> None:
        ran.append((frame.f_code.co_filename, frame.f_code.co_name) == ours)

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


def _where(report: Report) -> dict[str, object]:
    if (error := report.error) is None:
        return {}
    lines = [
        n
        for frame, n in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == _FILE
    ]
    said = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError):
        lines, said = [error.lineno or 1], f"{type(error).__name__}: {error.msg}"
    return {"line": lines[-1] if lines else 1, "error": said[:300]}


if __name__ == "__main__":
    request_file, result_file = (Path(name).absolute() for name in sys.argv[1:])
    # Renamed once it is whole, since the grader ends this process as soon as it appears.
    answer = respond(request_file.read_text("utf-8"))
    request_file.write_text(answer, "utf-8")
    request_file.replace(result_file)
