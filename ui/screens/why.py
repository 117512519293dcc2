"""The three pictures of why checking beats writing."""

from dataclasses import asdict
from statistics import mean

from lesson import recordings
from lesson.questions.bets import TENTHS, TOKENS_CHECKED, is_close
from lesson.runs import findings
from lesson.runs.confidence import guessed_tokens
from lesson.story import story
from server import access
from server.runner import RUNNER
from sim.records.pass_times import PassTimes
from ui.kit import ask, figures, prose
from ui.kit.figures import Curve
from ui.kit.language import current_texts
from ui.kit.run_views import provenance_line
from ui.kit.views import view

_CHEAP = TOKENS_CHECKED / 2  # beyond this, a machine does not bear the lesson out


def guess_pass_time() -> bool:
    """Returns whether the guess is locked."""
    texts, pair = current_texts(), RUNNER.pair if access.is_presenter() else None
    times = pair.times if pair else recordings.recorded_pass_times()
    truth = times.relative_time(TOKENS_CHECKED)
    labels = {tenths: texts.number(tenths / 10, "1") + "×" for tenths in TENTHS}
    prompt = texts("why.time.question", count=TOKENS_CHECKED)
    tenths = ask.drag(
        ask.Slot("why.time"), prompt, labels, 30, lambda guess: is_close(guess, times)
    )
    if tenths is None:
        return False

    key = f"why.time.{'cheap' if truth < _CHEAP else 'dear'}"
    values = {"count": TOKENS_CHECKED, "truth": truth, "guess": tenths / 10}
    ask.tell(is_close(tenths, times), key, (), **values)
    curves = pass_time_curves(times)
    mark = figures.guess_mark(TOKENS_CHECKED, tenths / 10)
    figures.line_chart(curves, [mark], along="tokens", description=texts(key, **values))
    one_pass = texts("why.time.one_pass", milliseconds=1000 * times.seconds[0])
    target = findings.short_name(times.origin.target)
    prose.show(provenance_line("live" if pair else "recorded", times.origin, target, one_pass))
    return True


def pass_time_curves(times: PassTimes) -> list[Curve]:
    texts, lengths = current_texts(), [length for length in times.tokens if length <= 8]
    return [
        Curve(texts("why.time.together"), lengths, [times.relative_time(n) for n in lengths]),
        Curve(texts("why.time.apart"), lengths, lengths, figures.GREY, "dash"),
    ]


def show_mask(*, finished: bool = False, at: int | None = None) -> None:
    """With `at`, that many passes are shown and there is no button."""
    words = story(current_texts()).words[: TOKENS_CHECKED + 1]
    view(
        "mask",
        key=f"mask-{finished}",
        texts=["why.mask", "tokens"],
        words=words,
        finished=finished,
        at=at,
    )


def show_confidence() -> None:
    texts = current_texts()
    run = recordings.recorded_run(recordings.MOST_GUESSES)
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
