"""The question "tap the tokens that survive"."""

from lesson.story import story
from lesson.survivors import Survivors
from sim.trace import Trace
from ui import ask
from ui.language import current_texts
from ui.views import view


def ask_survivors(question: str, puzzle: Survivors) -> bool:
    """Returns whether it has been answered."""
    words = story(current_texts())
    given = ask.committed(question, puzzle.answers)
    view(
        "survivors",
        key=question,
        texts=["ask", "tokens"],
        on_action=ask.recorder(question, puzzle.answers, puzzle.answer.__eq__),
        drafted=[words.word(at, token) for at, token in enumerate(puzzle.guessed)],
        wanted=words.words[: len(puzzle.guessed)],
        given=given,
        row=words.rows(Trace((puzzle.round,), "length"))[0] if given else None,
    )
    if given:
        ask.tell(given == puzzle.answer, f"ask.survivors.{puzzle.diagnose(given)}")
    return given is not None
