"""How the lesson opens: a sentence in tokens, and the recorded race."""

from lesson.recordings import recorded_run
from lesson.runs.findings import short_name
from ui.kit.language import current_texts
from ui.kit.run_views import Shown, provenance
from ui.kit.views import view

_TOKENS_SHOWN = 16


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
