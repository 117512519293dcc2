"""Defines a learner's function and calls it, in a browser's worker or in the grader's sandbox.

That code can change anything here, so nothing is judged here. marking.py asks, and judges.
"""

import io
import json
import operator
import reprlib
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from itertools import count, islice
from types import ModuleType
from typing import Any

import numpy as np

import sim
from lesson.exercises.needed import names_in, needed
from lesson.exercises.statements import MAY_PRINT, Statement, file_of, statements
from sim.checker.check import calls_of

Message = dict[str, Any]
_MOST_PRINTED, _MOST_PRINTS, _MOST_RETURNED = 2000, 500, 16


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED - self.tell()])
        return len(text)


class Program:
    function: Callable[..., Any]

    def __init__(self) -> None:
        self.printed = _Printed()

    def answer(self, request: str) -> str:
        asked = json.loads(request)
        with self.captured():
            return json.dumps(self._call(**asked) if "order" in asked else self._define(**asked))

    @contextmanager
    def captured(self) -> Iterator[None]:
        with (
            redirect_stdout(self.printed),
            redirect_stderr(self.printed),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore", RuntimeWarning)  # 0 / 0 in a residual that is not used
            yield

    def _define(
        self, function: str, sources: list[str], starters: list[str], everything: bool
    ) -> Message:
        """An error counts only where it leaves the function without something that it uses."""
        self._name, self._files = function, [file_of(n) for n in range(len(sources))]
        self._failed: dict[Statement, BaseException] = {}
        every = [each for n, text in enumerate(sources) for each in statements(text, n)]
        chosen, names, left_out = needed(every, function, starters), _fresh_globals(), []
        for each in every:
            if each.error:
                self._failed[each] = each.error
            elif each.code and (each in chosen or (everything and not each.is_guarded)):
                self._run(each, names)
            else:
                left_out.append(each.text)
        answer = {"left_out": left_out, "failed": [*map(self._described, self._failed.values())]}
        if callable(found := names.get(function)):
            self.function = found
            return answer
        cause = self._cause(NameError(name=function)) or next(iter(self._failed.values()), None)
        return answer | {"undefined": True, "problem": cause and self._described(cause)}

    def _run(self, statement: Statement, names: dict[str, Any]) -> None:
        functions = {name: value for name, value in names.items() if callable(value)}
        try:
            exec(statement.code or "", names)
        except BaseException as error:
            self._failed[statement] = error
        # An experiment may reuse a function's name for a result, or import ours to compare with.
        for name, function in functions.items():
            if not callable(now := names.get(name)) or now is getattr(sim.rule, name, None):
                names[name] = function

    def _call(self, arguments: list[list[Any]], order: list[int], seed: int | None) -> Message:
        given = [[_unpacked(each) for each in one_call] for one_call in arguments]
        returned = []
        try:
            with _without_our_own("verify", self._name):
                for each in calls_of(self.function, given, order, seed):
                    returned.append(_plain(each))
        except BaseException as error:
            return {"returned": returned, "problem": self._described(self._cause(error) or error)}
        return {"returned": returned}

    def _cause(self, error: BaseException) -> BaseException | None:
        """For a missing name, the error of the statement that was to define it."""
        for statement, cause in reversed(self._failed.items()):
            if isinstance(error, NameError) and error.name in names_in(statement).binds:
                return cause
        return None

    def _described(self, error: BaseException) -> Message:
        places = [(at.f_code.co_filename, n) for at, n in traceback.walk_tb(error.__traceback__)]
        said = str(error)
        if isinstance(error, SyntaxError):
            places, said = [*places, (error.filename or "", error.lineno or 1)], error.msg
        file, line = [(self._files[-1], 1), *(at for at in places if at[0] in self._files)][-1]
        return {
            "kind": type(error).__name__,
            "said": said[:300],
            "source": self._files.index(file),
            "line": line,
            "missing": error.name if isinstance(error, NameError) else None,
        }


def _fresh_globals() -> dict[str, Any]:
    # In a browser the package has no such name, and code from the notebook imports it.
    sys.modules.setdefault("draftlab", ModuleType("draftlab")).sim = sim  # type: ignore[attr-defined]
    ours = {name: each for name, each in sys.modules.items() if name.partition(".")[0] == "sim"}
    sys.modules |= {f"draftlab.{name}": each for name, each in ours.items()}
    if sys.platform == "emscripten":  # Pyodide spins while it waits, which would count as work
        time.sleep = lambda _: None
    module = sys.modules["submission"] = ModuleType("submission")
    prints = count()
    vars(module).update(
        {"np": np, "draw": sim.draw, MAY_PRINT: lambda: next(prints) < _MOST_PRINTS}
    )
    return vars(module)


@contextmanager
def _without_our_own(*names: str) -> Iterator[None]:
    """These functions of sim/rule.py raise `Borrowed`, under whatever name they were imported."""

    def refuse(*_: object, **__: object) -> None:
        raise type("Borrowed", (BaseException,), {})

    ours = {each: each.__code__ for name in names if (each := getattr(sim.rule, name, None))}
    try:
        for each in ours:
            each.__code__ = refuse.__code__
        yield
    finally:
        for each, code in ours.items():
            each.__code__ = code


def _unpacked(argument: Any) -> Any:
    if isinstance(argument, list):
        return argument
    return np.array(argument["values"], float).reshape(argument["shape"])


def _plain(returned: object) -> list[float] | str:
    """A list of numbers, or else how it prints."""
    if isinstance(returned, tuple | list | np.ndarray | Iterator):
        with suppress(TypeError, ValueError):
            return [_number(each) for each in islice(returned, _MOST_RETURNED)]
    return reprlib.repr(returned)


def _number(value: Any) -> float:
    try:
        return operator.index(value)
    except TypeError:
        return float(value)


respond = Program().answer  # for the grader's sandbox, which serves one student
