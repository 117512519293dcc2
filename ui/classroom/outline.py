"""A slide in words: its label, its notes and its answer."""

from lesson.classroom.deck import Slide
from lesson.questions.question import Question
from lesson.texts import Texts

_NOTES = ("say", "ask", "wrong")


def label(slide: Slide, texts: Texts) -> str:
    own = slide.poll.values["question"] if slide.poll else slide.words.get("title")
    return str(own or slide.words.get("prompt") or texts(f"teach.plan.{slide.show}"))


def notes(slide: Slide, texts: Texts) -> list[tuple[str, str]]:
    """Paragraphs, each with a title or none."""
    if slide.notes is not None:
        titles = [texts(f"teach.notes.{part}") for part in _NOTES]
        lines = (line.partition(": ") for line in slide.notes.splitlines() if line.strip())
        return [(a, c) if a in titles else ("", a + b + c) for a, b, c in lines]
    keys = {part: f"notes.{slide.show}.{part}" for part in _NOTES}
    return [
        (texts(f"teach.notes.{p}"), texts(key)) for p, key in keys.items() if key in texts.entries
    ]


def answer_key(name: str, poll: Question) -> str:
    """The text that gives a poll's answer, and why."""
    if poll.section != "teach.own":
        return f"teach.answer.{name}"
    return f"teach.own.{'answer' if poll.values['answer'] else 'why'}"
