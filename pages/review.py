"""`/review`: quiz questions come back just before they would be forgotten."""

import time

import streamlit as st

from lesson.progress import review
from ui.kit import memory, prose
from ui.kit.language import current_texts
from ui.kit.prose import address, link, paragraph, tag
from ui.kit.steps import current_step
from ui.kit.views import view
from ui.screens.quiz import ask_question

texts = current_texts()
current_step("review").introduce()
progress, now = memory.progress(), int(time.time())
due, schedule = review.due_now(progress, now), review.schedule(progress)

# An answered question is no longer due, but it stays up until its explanation has been read.
current = st.session_state.get("reviewing")
if not current or current[1] not in progress.cards:
    current = st.session_state["reviewing"] = next(iter(due), None)

if current:
    due_at, name = current
    if ask_question(name, f"review.{name}", str(due_at)):
        label = texts("review.page.next", count=len(due)) if due else texts("review.page.finish")
        view("button", on_action=lambda _: st.session_state.update(reviewing=None), label=label)
else:
    if schedule:
        minutes = -((now - schedule[0][0]) // 60)
        unit, size = next(
            u for u in (("days", 1440), ("hours", 60), ("minutes", 1)) if minutes >= u[1]
        )
        said = paragraph(f"review.page.in_{unit}", "notice", count=round(minutes / size))
    else:
        said = paragraph("review.page.empty", "notice")
    to_quiz = link(texts("review.page.to_quiz"), address("quiz"), "button")
    prose.show(said, tag("div", to_quiz, css="actions"))
