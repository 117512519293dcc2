"""python -m lesson.answer_key: rewrites the generated tables of the teaching guides."""

import re
from pathlib import Path

from lesson import ASSETS
from lesson.classroom import deck
from lesson.classroom.polls import counted_right, polls
from lesson.texts import Texts, texts_for

GUIDES = {"en": "teaching.md", "es": "teaching.es.md"}
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def plan(texts: Texts) -> list[list[str]]:
    rows = [[texts(f"teach.guide.{name}") for name in ("full", "short", "slide", "link")]]
    for slide in deck.SLIDES:
        minutes = ("–" if minute is None else str(minute) for minute in slide.starts)
        rows.append([*minutes, texts(f"teach.plan.{slide.name}"), f"`{slide.name}`"])
    return rows


def answers(texts: Texts) -> list[list[str]]:
    rows = [[texts(f"teach.guide.{name}") for name in ("question", "right", "why")]]
    for name, poll in polls().items():
        question, why = (
            texts(key, **poll.values) for key in (poll.question, f"teach.answer.{name}")
        )
        rows.append([question, counted_right(poll, texts), why])
    return rows


def guide(language: str) -> tuple[Path, str]:
    """The guide's file, and what it should hold."""
    file = ASSETS.parent / "docs" / GUIDES[language]

    def filled(found: re.Match[str]) -> str:
        head, *body = {"plan": plan, "answers": answers}[found[2]](texts_for(language))
        lines = (f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *body))
        return found[1] + "".join(lines) + found[3]

    return file, _GENERATED.sub(filled, file.read_text("utf-8"))


if __name__ == "__main__":
    for file, content in map(guide, GUIDES):
        file.write_text(content, "utf-8")
