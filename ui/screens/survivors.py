"""The question "tap the tokens that survive"."""

from lesson.questions.survivors import Survivors
from lesson.story import story
from sim.trace import Trace
from ui.kit import ask
from ui.kit.language import current_texts


def ask_survivors(slot: ask.Slot, puzzle: Survivors, prompt: str | None = None) -> bool:
    """Returns whether it has been answered."""
    words = story(current_texts())
    (row,) = words.rows(Trace((puzzle.round,), "length"))
    given = slot.view(
        "survivors",
        puzzle.answers,
        puzzle.answer.__eq__,
        prompt=prompt,
        drafted=[words.word(at, token) for at, token in enumerate(puzzle.guessed)],
        wanted=words.words[: len(puzzle.guessed)],
        row=row if slot.committed(puzzle.answers) else None,
    )
    if given:
        ask.tell(given == puzzle.answer, f"ask.survivors.{puzzle.diagnose(given)}")
    return given is not None
