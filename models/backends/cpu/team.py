"""Threads that share out a list of tasks, in stages, without returning to Python in between.

A stage is over when its tasks are, whoever did them. So a slow core does less, and a thread that
the system has set aside holds up the others only if it is in the middle of a task.
"""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from models.backends.cpu.compiler import Integers, compiled, intrinsic

# Places on the board that the threads share, each in a cache line of its own.
_CLAIMED, _DONE, _YIELD = 0, 16, 32
_SPINS = 20_000  # before a waiting thread offers its core to another
if sys.platform == "win32":
    _yield = ctypes.windll.kernel32.SwitchToThread
else:
    _yield = ctypes.CDLL(None).sched_yield
_YIELD_ADDRESS = ctypes.cast(_yield, ctypes.c_void_p).value or 0
_I64 = ir.IntType(64)


def in_stages(stages: Iterable[Sequence[tuple[int, ...]]]) -> Integers:
    """A row for each task: how many must be done before it, and then its own numbers."""
    tasks: list[tuple[int, ...]] = []
    for stage in stages:
        before = len(tasks)
        tasks += [(before, *task) for task in stage]
    return np.array(tasks, np.int64)


def split(count: int, parts: int) -> list[tuple[int, int]]:
    """Ranges of like size that cover `range(count)`."""
    parts = min(parts, count)
    return [(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


class Team:
    def __init__(self, size: int) -> None:
        self.size = size
        self._calls: SimpleQueue[tuple[Callable[..., None], tuple[object, ...]]] = SimpleQueue()
        for _ in range(size - 1):
            threading.Thread(target=self._help, name="kernels", daemon=True).start()

    def run(self, work: Callable[..., None], tasks: Integers, *arguments: object) -> None:
        """Each thread calls `work(board, tasks, leads, …)`, a loop on `claim` and `finish`."""
        board = np.zeros(_YIELD + 1, np.int64)
        board[_YIELD] = _YIELD_ADDRESS
        for _ in range(min(self.size, len(tasks)) - 1):
            self._calls.put((work, (board, tasks, False, *arguments)))
        work(board, tasks, True, *arguments)

    def _help(self) -> None:
        while True:
            work, arguments = self._calls.get()
            with suppress(Exception):  # the leading thread meets it too, or does the work alone
                work(*arguments)
            del arguments  # which would keep the weights alive


team_of = cache(Team)


@compiled
def claim(board: Integers, tasks: Integers, leads: bool) -> int:
    """The next task, once it can start, or -1. The thread that `leads` waits for the end."""
    at, spins = np.int64(board.ctypes.data), 0
    while True:
        task, done = _load(at + 8 * _CLAIMED), _load(at + 8 * _DONE)
        if task == len(tasks):
            if done == task or not leads:
                return -1
        elif done >= tasks[task, 0] and _step_on_from(at + 8 * _CLAIMED, task):
            return int(task)
        spins += 1
        if spins > _SPINS:
            _call(board[_YIELD])


@compiled
def finish(board: Integers) -> None:
    _step_on(np.int64(board.ctypes.data) + 8 * _DONE)


def _instruction(signature: Any, emit: Callable[..., Any]) -> Any:
    """`emit` gets LLVM's builder, the first argument as an address, and any other."""

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return emit(builder, builder.inttoptr(arguments[0], _I64.as_pointer()), *arguments[1:])

    return signature, build


@intrinsic
def _load(_: Any, address: Any) -> Any:
    return _instruction(types.int64(types.int64), lambda b, at: b.load_atomic(at, "acquire", 8))


@intrinsic
def _step_on(_: Any, address: Any) -> Any:
    return _instruction(
        types.int64(types.int64), lambda b, at: b.atomic_rmw("add", at, _I64(1), "acq_rel")
    )


@intrinsic
def _step_on_from(_: Any, address: Any, expected: Any) -> Any:
    def emit(builder: Any, at: Any, old: Any) -> Any:
        result = builder.cmpxchg(at, old, builder.add(old, _I64(1)), "acq_rel", "acquire")
        return builder.extract_value(result, 1)

    return _instruction(types.boolean(types.int64, types.int64), emit)


@intrinsic
def _call(_: Any, address: Any) -> Any:
    kind = ir.FunctionType(ir.IntType(32), []).as_pointer()
    return _instruction(types.int32(types.int64), lambda b, at: b.call(b.bitcast(at, kind), []))
