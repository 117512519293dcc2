"""Grading where a sandbox cannot be waited for, as in a browser.

A part is marked again and again from its start, each time with more of the sandbox's answers.
"""

from collections.abc import Callable, Sequence
from typing import Any

from lesson.grading.scoring import Part, Sandbox, StoppedError


class Unanswered(BaseException):
    """Not an `Exception`, which the checks would take for one of the student's."""


class Replay:
    """A `Sandbox` made of the answers so far."""

    def __init__(self) -> None:
        self.answers: list[list[Any]] = [[]]  # for each time that the real one was started
        self.rewind()

    def rewind(self) -> None:
        self.life, self._asked = 0, 0
        self.wanted: list[str] = []

    def allow(self, seconds: float) -> None:
        """Whoever runs the real one keeps the time."""

    def foresee(self, request: str) -> None:
        self.wanted.append(request)

    def ask(self, request: str) -> str:
        if request not in self.wanted[:1]:
            self.wanted.insert(0, request)
        if self._asked == len(self.answers[self.life]):
            raise Unanswered
        self.wanted.pop(0)
        answer = self.answers[self.life][self._asked]
        self._asked += 1
        if not isinstance(answer, str):
            raise StoppedError(answer["stopped"])
        return answer

    def close(self) -> None:
        self.life, self._asked, self.wanted = self.life + 1, 0, []
        if self.life == len(self.answers):
            self.answers.append([])


class Marking:
    """One student's parts."""

    def __init__(self, steps: Sequence[Callable[[Sandbox], Part]]) -> None:
        self._steps, self._replay = steps, Replay()
        self.parts: list[Part] = []

    def start_again(self) -> None:
        """From the part that was under way, whose sandbox has gone."""
        self._replay = Replay()

    def go_on(self, answers: list[Any]) -> dict[str, object] | None:
        """What to ask next, or None at the end. An answer is a line, or {"stopped": why}.

        The time limit starts afresh with each `turn`, and the sandbox whenever it says `restart`.
        """
        self._replay.answers[-1] += answers
        while len(self.parts) < len(self._steps):
            replay = self._replay
            replay.rewind()
            try:
                self.parts.append(self._steps[len(self.parts)](replay))
            except Unanswered:
                restart = replay.life > 0 and not replay.answers[replay.life]
                turn = f"{len(self.parts)} {replay.life}"
                return {"requests": replay.wanted, "turn": turn, "restart": restart}
            self._replay = Replay()
        return None
