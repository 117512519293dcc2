"""The terms, and where each first appears. A text marks a term as [its words](term)."""

from lesson.course import PAGES
from lesson.questions.quiz import Place
from lesson.texts import Texts


def terms(texts: Texts) -> list[str]:
    keys = (key.split(".") for key in texts.entries if key.startswith("terms."))
    return list(dict.fromkeys(key[1] for key in keys))


def first_appearance(term: str, texts: Texts) -> Place | None:
    for page in PAGES.values():
        for step in page.steps or (None,):
            section = f"{page.name}.{step}." if step else f"{page.name}."
            for key, text in texts.entries.items():
                if key.startswith(section) and f"]({term})" in text:
                    query = {"step": step} if step else {"section": key.split(".")[1]}
                    return Place(page.name, query)
    return None
