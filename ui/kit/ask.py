"""Questions. The answer is not sent to the browser until the learner has committed to a guess."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from lesson.progress import review
from lesson.progress.record import Progress
from ui.kit import figures, memory, prose
from ui.kit.language import current_texts
from ui.kit.prose import tag
from ui.kit.views import Action, view


@dataclass(frozen=True)
class Slot:
    """Where in the learner's progress an answer goes."""

    name: str
    occasion: str = ""
    card: str | None = None  # the quiz question that it also counts for, in the review schedule
    final: bool = False  # no "guess again"

    def committed(self, allowed: Collection[str]) -> str | None:
        answer = memory.progress().answer_to(self.name, self.occasion)
        return answer.given if answer and answer.given in allowed else None

    def view(
        self, name: str, allowed: Collection[str], is_right: Callable[[str], bool], **data: object
    ) -> str | None:
        """Draw a view that sends a guess, or asks to take it back. Returns the locked guess."""

        def record(action: Action) -> None:
            guess = str(action.get("given"))
            if action.get("again") and not self.final:
                memory.update(lambda progress: progress.reopened(self.name))
            elif guess in allowed:
                memory.update(
                    lambda progress: self._answered(progress, guess, is_right(guess), allowed)
                )

        given = self.committed(allowed)
        view(
            name,
            key=f"{self.name}/{self.occasion}",
            texts=["ask", "tokens"],
            on_action=record,
            given=given,
            final=self.final,
            **data,
        )
        return given

    def _answered(
        self, progress: Progress, guess: str, right: bool, allowed: Collection[str]
    ) -> Progress:
        earlier = progress.answer_to(self.name, self.occasion)
        if earlier and earlier.given in allowed:
            return progress
        # "Guess again" follows a look at the answer, so it says nothing about memory.
        second_try = not self.final and self.name in progress.answers
        # An imported answer that fits no option must not block the question for good.
        progress = progress.reopened(self.name).answered(self.name, guess, right, self.occasion)
        if self.card is None or second_try:
            return progress
        return review.reviewed(progress, self.card, right, int(time.time()))


def choose(
    slot: Slot, prompt: str, options: Mapping[str, str], right: str, *, reveal: bool = True
) -> str | None:
    """One tap commits. With `reveal` off it is a bet, which a later screen settles."""
    shown = right if reveal and slot.committed(options) else None
    data = {"prompt": prompt, "options": list(options.items()), "right": shown}
    return slot.view("choice", options, right.__eq__, **data)


def drag(
    slot: Slot, prompt: str, labels: Mapping[int, str], start: int, is_right: Callable[[int], bool]
) -> int | None:
    """Drag over consecutive whole numbers, each shown as its label, and lock one."""
    given = slot.view(
        "guess",
        [str(value) for value in labels],
        lambda guess: is_right(int(guess)),
        label=prompt,
        low=min(labels),
        labels=list(labels.values()),
        start=start,
        preload=figures.chart_script(),
    )
    return None if given is None else int(given)


def tell(right: bool, key: str, /, extras: Sequence[str] = (), **values: object) -> None:
    texts = current_texts()
    word = tag("strong", escape(texts("ask.right" if right else "ask.wrong")))
    parts = " ".join([word, texts.html(key, **values), *extras])
    prose.show(tag("p", parts, css=f"verdict {'good' if right else 'bad'}", role="status"))
