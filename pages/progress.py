"""`/progress`: how far along you are, and your progress as a file."""

from html import escape

import streamlit as st

from lesson.course import MAIN_PATH
from lesson.progress.record import PROGRESS_FORMAT, Progress
from sim.errors import DraftlabError
from ui.kit import files, memory, prose
from ui.kit.language import current_texts
from ui.kit.prose import address, link, tag
from ui.kit.steps import current_step
from ui.kit.views import Action, view


def import_file(action: Action) -> None:
    try:
        imported = files.opened(action, PROGRESS_FORMAT)
        merged = memory.known_progress().merged(imported)
        PROGRESS_FORMAT.loads(PROGRESS_FORMAT.dumps(merged).encode())  # the sum must fit too
    except DraftlabError as error:
        st.session_state["progress_file_problem"] = error
    else:
        memory.update(lambda progress: progress.merged(imported))
        st.session_state["progress_imported"] = True


texts = current_texts()
current_step("progress").introduce()
progress = memory.progress()

stops = (
    tag(
        "li",
        link(texts(f"site.page.{page.name}"), address(page.name, step=page.steps[0])),
        escape(" · " + texts("site.done" if page.is_done(progress) else "site.not_done")),
        css="done" if page.is_done(progress) else None,
    )
    for page in MAIN_PATH
)
prose.show(
    prose.notice(texts("progress.page.blocked")) if memory.trouble() == "blocked" else "",
    tag("ol", *stops, css="stops"),
    prose.paragraph(
        "progress.page.counts", answers=len(progress.answers), cards=len(progress.cards)
    ),
    prose.notice(texts("progress.page.imported"))
    if st.session_state.pop("progress_imported", None)
    else "",
)
problem = st.session_state.pop("progress_file_problem", None)
said = problem and f"{texts.error(problem)} {texts('progress.page.untouched')}"
files.file_buttons("progress.files", PROGRESS_FORMAT, progress, import_file, said)
view("reset", texts=["progress.reset"], on_action=lambda _: memory.update(lambda _: Progress()))
