"""The three pictures of why checking beats writing."""

from dataclasses import asdict, replace
from statistics import mean
from typing import Any

from lesson import recordings
from lesson.charts import Point
from lesson.questions.bets import TOKENS_CHECKED, pass_time
from lesson.runs import findings
from lesson.runs.confidence import Guessed, guessed_tokens
from lesson.story import story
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
    question = replace(pass_time(times), chart=None)  # the trip has the curve
    words = story(current_texts(), "joke").words[:_MOST_WORDS]
    if given := Slot("why.time", question).ask():
        show_trip(words, TOKENS_CHECKED, guess=question.options[given].point)
        step.show_next_button()
    else:
        untimed: dict[str, Any] = {"words": words[:TOKENS_CHECKED], "count": TOKENS_CHECKED}
        view("story/trip", key="untimed", texts=["why.trip", "stage"], **untimed)


def _pass_times() -> tuple[PassTimes, Source]:
    live = pair.times if (models := here().host.models) and (pair := models.pair) else None
    return (live, "live") if live else (recordings.recorded_pass_times(), "recorded")


def show_trip(words: list[str], count: int, guess: Point | None = None) -> None:
    """With the learner's `guess`, it has figures and the curve. The story's is a recording."""
    texts = current_texts()
    times, source = _pass_times() if guess else (recordings.recorded_pass_times(), "recorded")
    one_pass = texts("why.time.one_pass", milliseconds=1000 * times.seconds[0])
    view(
        "story/trip",
        texts=["why.trip", "why.time", "stage", "chart"],
        words=words,
        count=count,
        times=[times.relative_time(size) for size in range(1, len(words) + 1)],
        figures=guess is not None,
        guess=guess,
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
