"""The three pictures of why checking beats writing."""

from dataclasses import asdict
from statistics import mean

from lesson import recordings
from lesson.questions.bets import TOKENS_CHECKED, pass_time
from lesson.runs import findings
from lesson.runs.confidence import guessed_tokens
from lesson.story import story
from ui.drawing import current_texts, here
from ui.kit import prose
from ui.kit.ask import Slot
from ui.kit.run_views import provenance_line
from ui.kit.steps import Step
from ui.kit.views import view


def guess_pass_time(step: Step) -> None:
    step.introduce(count=TOKENS_CHECKED)
    live = models.times if (models := here().host.models) else None
    times = live or recordings.recorded_pass_times()
    if Slot("why.time", pass_time(times)).ask():
        one_pass = current_texts()("why.time.one_pass", milliseconds=1000 * times.seconds[0])
        target = findings.short_name(times.origin.target)
        prose.show(provenance_line("live" if live else "recorded", times.origin, target, one_pass))
        step.show_next_button()


def show_mask(*, finished: bool = False, at: int | None = None) -> None:
    """With `at`, that many passes are shown and there is no button."""
    words = story(current_texts()).words[: TOKENS_CHECKED + 1]
    key = f"mask-{finished}"
    view("mask", key=key, texts=["why.mask", "tokens"], words=words, finished=finished, at=at)


def show_confidence() -> None:
    texts = current_texts()
    run = recordings.recorded_run(texts("why.easy.recording"))
    tokens = guessed_tokens(run)
    hits = [token.confidence for token in tokens if token.hit]
    misses = [token.confidence for token in tokens if token.guess is not None and not token.hit]
    view("confidence", texts=["why.easy"], tokens=[asdict(token) for token in tokens])
    summary = prose.paragraph(
        "why.easy.summary",
        hits=len(hits),
        guesses=len(hits) + len(misses),
        sure=mean(hits),
        unsure=mean(misses),
    )
    prose.show(summary, provenance_line("recorded", run.origin, findings.models(run.origin, texts)))
