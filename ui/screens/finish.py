"""The end of the course: what the learner did, what comes back in review, and a card to keep."""

from dataclasses import asdict

from lesson.course import PART_ONE, PARTS, Page
from lesson.exercises.homework import LONGEST_NAME
from lesson.exercises.work import NAME
from lesson.progress import review, skills
from lesson.progress.record import Progress
from ui import progress_store
from ui.drawing import current_texts, here
from ui.kit import prose
from ui.kit.prose import address, link, paragraph, tag
from ui.kit.steps import Step
from ui.kit.views import view


def card(step: Step) -> None:
    texts, progress = current_texts(), progress_store.progress()
    if not all(skills.is_done(page, progress) for page in PART_ONE):
        step.introduce("quiz.unfinished")
        links = [
            link(texts(f"site.page.{page.name}"), _first_unanswered(page, progress), "button")
            for page in PART_ONE
            if page != step.page and not skills.is_done(page, progress)
        ]
        links += [
            link(texts(f"quiz.steps.{name}"), address("quiz", step=name), "button")
            for name in skills.still_to_do(progress)
        ]
        prose.show(tag("div", *links, css="actions"))
        return
    step.introduce()
    scores = skills.scores(progress)
    right, answered = sum(s.right for s in scores), sum(s.answered for s in scores)
    view(
        "course/skills-card",
        texts=["quiz.card", "tokens"],
        scores=list(map(asdict, scores)),
        totals={"answered": answered, "right": right},
        parts=[
            texts(
                f"quiz.card.part_{name}",
                done=sum(skills.is_done(p, progress) for p in pages),
                all=len(pages),
            )
            for name, pages in PARTS.items()
            if any(skills.is_done(page, progress) for page in pages)
        ],
        name=progress.work.get(NAME, ""),
        longest_name=LONGEST_NAME,
        how_many=_how_many(right / answered),
        coming_back=_coming_back(progress),
        review=address("review"),
    )
    prose.show(prose.unless_figure(paragraph("quiz.card.onward")))
    step.show_next_button()


def _first_unanswered(page: Page, progress: Progress) -> str:
    """The screen that asks it, where that has the question's name, and else the page's first."""
    for ask in page.asks:
        step = ask.partition(".")[2]
        if step in here().screens[page.name] and ask not in progress.answers:
            return address(page.name, step=step)
    return prose.first_screen(page.name)


def _how_many(share_right: float) -> str:
    return "most" if share_right > 2 / 3 else "some" if share_right >= 1 / 2 else "few"


def _coming_back(progress: Progress) -> str:
    """A question that was missed the last time is out of the "Review" state, and returns soon."""
    texts = current_texts()
    missed = [n for _, n in review.schedule(progress) if progress.cards[n].state != "Review"]
    if not missed:
        return texts("quiz.card.later")
    return texts("quiz.card.second_try", count=len(missed))
