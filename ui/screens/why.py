"""The three pictures of why checking beats writing."""

from dataclasses import asdict, replace
from statistics import mean
from typing import Any

from lesson import recordings
from lesson.questions.bets import TOKENS_CHECKED, pass_time
from lesson.questions.question import Question
from lesson.runs import findings
from lesson.runs.confidence import Guessed, guessed_tokens
from lesson.story import story
from lesson.texts import Phrase
from sim.records.pass_times import PassTimes
from ui.drawing import current_texts, here
from ui.kit import prose
from ui.kit.ask import Slot
from ui.kit.run_views import Source, provenance
from ui.kit.steps import Step
from ui.kit.views import view

_MOST_WORDS = 8


def guess_pass_time(step: Step) -> None:
    step.introduce(asks=True, count=TOKENS_CHECKED)
    times, _ = _pass_times()
    question = _as_a_bet(pass_time(times))
    words = story(current_texts(), "joke").words[:_MOST_WORDS]
    if Slot("why.time", question).ask():
        show_trip(words, TOKENS_CHECKED, figures=True)
        step.show_next_button()
    else:
        untimed: dict[str, Any] = {"words": words[:TOKENS_CHECKED], "count": TOKENS_CHECKED}
        view("story/trip", key="untimed", texts=["why.trip", "stage"], **untimed)


def _as_a_bet(question: Question) -> Question:
    """The slider's label and value read as one sentence, and the trip's bars replace the chart."""
    labels = {key: Phrase("why.time.as_long", {"value": int(key) / 10}) for key in question.options}
    return replace(question.relabelled(labels), prompt="why.time.bet", chart=None)


def _pass_times() -> tuple[PassTimes, Source]:
    live = pair.times if (models := here().host.models) and (pair := models.pair) else None
    return (live, "live") if live else (recordings.recorded_pass_times(), "recorded")


def show_trip(words: list[str], count: int, *, figures: bool = False) -> None:
    """With `figures`, the times are this machine's if it has any. The story's are recorded."""
    texts = current_texts()
    times, source = _pass_times() if figures else (recordings.recorded_pass_times(), "recorded")
    one_pass = texts("why.time.one_pass", milliseconds=1000 * times.seconds[0])
    view(
        "story/trip",
        texts=["why.trip", "stage"],
        words=words,
        count=count,
        times=[times.relative_time(size) for size in range(1, len(words) + 1)],
        figures=figures,
        provenance=provenance(
            source, times.origin, findings.short_name(times.origin.target), one_pass
        ),
    )


def show_mask(*, finished: bool = False, at: int | None = None) -> None:
    """With `at`, that many passes are shown and there is no button."""
    words = story(current_texts(), "joke").words[: TOKENS_CHECKED + 1]
    check_time = recordings.recorded_pass_times().relative_time(TOKENS_CHECKED)
    key = f"mask-{finished}"
    view(
        "course/mask",
        key=key,
        texts=["why.mask", "tokens"],
        words=words,
        finished=finished,
        at=at,
        check_time=check_time,
    )


def show_hits() -> None:
    """The story's picture of easy words, which has no odds in it."""
    tokens = _show_guessed("home.easy", shaded=False)
    asked = [token for token in tokens if token.guess is not None]
    prose.say("home.easy.summary", hits=sum(token.hit for token in asked), guesses=len(asked))


def show_confidence() -> None:
    tokens = _show_guessed("why.easy", shaded=True)
    hits = [token.confidence for token in tokens if token.hit]
    misses = [token.confidence for token in tokens if token.guess is not None and not token.hit]
    counts = {"hits": len(hits), "guesses": len(hits) + len(misses)}
    prose.say("why.easy.summary", None, **counts, sure=mean(hits), unsure=mean(misses))


def _show_guessed(section: str, shaded: bool) -> list[Guessed]:
    """A real answer, up to its last full stop."""
    texts = current_texts()
    run = recordings.recorded_run(texts("why.easy.recording"))
    tokens = guessed_tokens(run)
    tokens = tokens[: 1 + max(at for at, token in enumerate(tokens) if token.text == ".")]
    view(
        "course/confidence",
        key=section,
        texts=[section, "stage"],
        section=section,
        shaded=shaded,
        prompt=run.request.prompt,
        tokens=[asdict(token) for token in tokens],
        provenance=provenance("recorded", run.origin, findings.models(run.origin, texts)),
    )
    return tokens
