"""python -m cli.answer_key: rewrites the generated tables of the teaching guides."""

import re
from pathlib import Path

from lesson import ASSETS
from lesson.classroom.deck import CUTS
from lesson.classroom.deck_file import built_in
from lesson.classroom.polls import counted_right, polls
from lesson.texts import FALLBACK, Texts, languages, texts_for
from pages.teach import KINDS

_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def plan(texts: Texts) -> list[list[str]]:
    starts = [{slide.show: slide.minute for slide in built_in(cut).slides} for cut in sorted(CUTS)]
    head = [texts("teach.guide.of", cut=cut) for cut in sorted(CUTS)]
    rows = [[*head, texts("teach.guide.slide"), texts("teach.guide.link")]]
    for name in (name for name in KINDS if any(name in each for each in starts)):
        minutes = (str(each.get(name, "–")) for each in starts)
        rows.append([*minutes, texts(f"teach.plan.{name}"), f"`{name}`"])
    return rows


def answers(texts: Texts) -> list[list[str]]:
    rows = [[texts(f"teach.guide.{name}") for name in ("question", "right", "why")]]
    for name, poll in polls().items():
        question, why = (texts(key, **poll.values) for key in (poll.prompt, f"teach.answer.{name}"))
        rows.append([question, counted_right(poll, texts), why])
    return rows


def guides() -> dict[str, Path]:
    """By language, for those that have one."""
    names = {code: f"teaching.{code}.md" for code in languages()} | {FALLBACK: "teaching.md"}
    files = {code: ASSETS.parent / "docs" / name for code, name in names.items()}
    return {code: file for code, file in files.items() if file.exists()}


def up_to_date(guide: str, language: str) -> str:
    def filled(found: re.Match[str]) -> str:
        head, *body = {"plan": plan, "answers": answers}[found[2]](texts_for(language))
        lines = (f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *body))
        return found[1] + "".join(lines) + found[3]

    return _GENERATED.sub(filled, guide)


if __name__ == "__main__":
    for code, file in guides().items():
        file.write_text(up_to_date(file.read_text("utf-8"), code), "utf-8")
