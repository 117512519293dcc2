"""The terms, and where each first appears. A text marks a term as [its words](term)."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from lesson.course import Place
from lesson.texts import Texts

_ACCENTS = re.compile("[\u0300-\u0302\u0304-\u036f]")  # but for the tilde: ñ follows n


def terms(texts: Texts) -> list[str]:
    """In a dictionary's order."""

    def spelling(term: str) -> str:
        return _ACCENTS.sub("", unicodedata.normalize("NFD", texts(f"terms.{term}.name").lower()))

    keys = (key.split(".")[1] for key in texts.entries if key.startswith("terms."))
    return sorted(dict.fromkeys(keys), key=spelling)


def first_appearance(term: str, texts: Texts, steps: Mapping[str, Collection[str]]) -> Place | None:
    """`steps` has the names of each page's screens."""
    marked = [key.split(".") for key, text in texts.entries.items() if f"]({term})" in text]
    for page, names in steps.items():
        sections = [key[1] for key in marked if key[0] == page]
        if sections and len(names) == 1:
            return Place(page, {"section": sections[0]})
        if step := next((name for name in names if name in sections), None):
            return Place(page, {"step": step})
    return None
