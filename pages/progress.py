"""`/progress`: how far along you are, and your progress as a file."""

from html import escape

from lesson.course import COURSE, PARTS
from lesson.progress import skills
from lesson.progress.record import PROGRESS_FORMAT, Progress
from ui import progress_store
from ui.drawing import Action, current_texts, here
from ui.inputs import Inputs
from ui.kit import files, prose
from ui.kit.prose import link, tag
from ui.kit.steps import Step
from ui.kit.views import view


def overview(step: Step) -> None:
    in_platform = here().host.in_platform
    step.introduce("progress.in_platform" if in_platform else None)
    progress = progress_store.progress()
    parts = (_part(name, progress) for name in PARTS)
    counts = {"answers": len(progress.answers), "cards": len(progress.cards)}
    prose.show(
        tag("div", *parts, css="side-by-side"),
        prose.paragraph("progress.page.counts", None, **counts),
    )
    if in_platform:  # where a first attempt must not be replaced
        return
    files.file_buttons("progress.files", PROGRESS_FORMAT, progress, _add, lasting=True)
    view("course/reset", texts=["progress.reset"], on_action=_reset_or_restore)


def _part(name: str, progress: Progress) -> str:
    texts, stops = current_texts(), []
    for page in PARTS[name]:
        done = skills.is_done(page, progress)
        title = link(texts(f"site.page.{page.name}"), prose.first_screen(page.name))
        state = escape(" · " + texts("site.done" if done else "site.not_done"))
        stops.append(tag("li", title, state, css="done" if done else None))
    listed = tag("ol", *stops, css="stops", start=COURSE.index(PARTS[name][0]) + 1)
    return tag("div", tag("h2", texts.html(f"site.part.{name}"), css="small"), listed)


def _reset_or_restore(action: Action) -> None:
    if "restore" in action:
        _add(PROGRESS_FORMAT.loads(str(action["restore"])))
    else:
        progress_store.store().reset()


def _add(imported: Progress) -> None:
    progress_store.store().update(lambda progress: progress.merged(imported))


SCREENS = {"page": overview}
INPUTS = {"page": Inputs(progress=True)}
