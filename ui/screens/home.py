"""How the lesson opens: what a token and a pass are, a bet, and a real race that settles it."""

from lesson.questions.bets import OPENING
from lesson.recordings import recorded_run
from lesson.runs.findings import short_name
from ui.drawing import current_texts
from ui.kit.ask import Slot
from ui.kit.run_views import Shown, provenance, show_race
from ui.kit.steps import Step
from ui.kit.views import view

_TOKENS_SHOWN = 16
_BETS = {topic: Slot(f"home.{topic}", question) for topic, question in OPENING.items()}


def bet(step: Step) -> None:
    step.introduce()
    given = [slot.ask() for slot in _BETS.values()]
    if all(given):
        step.show_next_button()


def race(step: Step) -> None:
    if not all(slot.given for slot in _BETS.values()):
        return step.show_instead("bet")  # the race would give the answer away
    step.introduce()
    settled = (current_texts()(f"home.race.{topic}_{slot.given}") for topic, slot in _BETS.items())
    show_race(recorded_race(), autoplay=True, closing=(" ".join(settled),))
    step.show_next_button()


def recorded_race() -> Shown:
    return Shown(recorded_run(current_texts()("home.recording")), "recorded")


def show_tokens(at: int | None = None) -> None:
    """With `at`, that many passes are shown and there is no button."""
    run = recorded_race().run
    pieces = run.spelling.pieces(run.plain.tokens)[:_TOKENS_SHOWN]
    sentence_end = next((i + 1 for i, piece in enumerate(pieces) if piece == "."), len(pieces))
    view(
        "wait",
        texts=["home.tokens", "tokens"],
        prompt=run.request.prompt,
        pieces=pieces[:sentence_end],
        provenance=provenance("recorded", run.origin, short_name(run.origin.target)),
        at=at,
    )
