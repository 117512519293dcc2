"""When each quiz question should come back, by the FSRS algorithm."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import fsrs

from lesson.progress.record import Progress, ReviewCard
from lesson.questions.quiz import QUESTIONS, SURVIVORS

# A miss comes back within the same sitting; a hit, days later.
_SOON = (timedelta(minutes=10),)
_SCHEDULER = fsrs.Scheduler(learning_steps=_SOON, relearning_steps=_SOON, enable_fuzzing=False)


def reviewed(progress: Progress, question: str, right: bool, now: int) -> Progress:
    old = progress.cards.get(question)
    card = fsrs.Card(card_id=0)
    if old:
        now = max(now, old.reviewed)  # progress may come from a machine whose clock was ahead
        card = fsrs.Card(
            card_id=0,
            state=fsrs.State[old.state],
            step=old.step,
            stability=old.stability,
            difficulty=old.difficulty,
            due=_moment(old.due),
            last_review=_moment(old.reviewed),
        )
    rating = fsrs.Rating.Good if right else fsrs.Rating.Again
    card, _ = _SCHEDULER.review_card(card, rating, _moment(now))
    new = ReviewCard(
        right_first_time=old.right_first_time if old else right,
        state=card.state.name,  # type: ignore[arg-type]
        step=card.step,
        stability=min(card.stability or 0, 1e6),
        difficulty=card.difficulty or 0,
        reviewed=now,
        due=int(card.due.timestamp()),
    )
    return replace(progress, cards=progress.cards | {question: new})


def schedule(progress: Progress) -> list[tuple[int, str]]:
    """(due, question), soonest first. Cards of questions this version lacks are left alone."""
    known = progress.cards.keys() & {*QUESTIONS, SURVIVORS}
    return sorted((progress.cards[name].due, name) for name in known)


def due_now(progress: Progress, now: int) -> list[tuple[int, str]]:
    return [(due, name) for due, name in schedule(progress) if due <= now]


def _moment(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
