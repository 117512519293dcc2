"""What one learner has done. The browser keeps it; the server only works on a copy."""

from dataclasses import dataclass, field, replace
from typing import Self

from sim.documents import Format


@dataclass(frozen=True)
class Answer:
    given: str
    right: bool
    right_first_time: bool
    # A question can be asked again. Its answer shows only on the occasion it was given on.
    occasion: str | None


@dataclass(frozen=True)
class Progress:
    answers: dict[str, Answer] = field(default_factory=dict)  # by question

    def answer_to(self, question: str, occasion: str = "") -> Answer | None:
        answer = self.answers.get(question)
        return answer if answer and answer.occasion == occasion else None

    def answered(self, question: str, given: str, right: bool, occasion: str = "") -> Self:
        if self.answer_to(question, occasion):  # locked: a second tap changes nothing
            return self
        earlier = self.answers.get(question)
        answer = Answer(given, right, earlier.right_first_time if earlier else right, occasion)
        return replace(self, answers=self.answers | {question: answer})

    def reopened(self, question: str) -> Self:
        """Hide the answer so that the question can be asked again. The record of it stays."""
        if question not in self.answers:
            return self
        hidden = replace(self.answers[question], occasion=None)
        return replace(self, answers=self.answers | {question: hidden})


PROGRESS_FORMAT = Format("draftlab-progress", 1, Progress, 1_000_000, lambda _: None)
