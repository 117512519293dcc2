"""`/glossary`: each term, and a link to where it first appears."""

from html import escape

from lesson import glossary
from ui.kit import prose, url
from ui.kit.language import current_texts
from ui.kit.prose import address, link, tag
from ui.kit.steps import current_step
from ui.kit.views import view

texts = current_texts()
current_step("glossary").introduce()
terms = sorted(glossary.terms(texts), key=lambda term: texts(f"terms.{term}.name").casefold())
asked = url.one_of("term", terms)


def entry(term: str) -> str:
    where = ""
    if place := glossary.first_appearance(term, texts):
        label = texts("glossary.page.first_in", page=texts(f"site.page.{place.page}"))
        where = link(label, address(place.page, **place.query))
    return tag(
        "div",
        tag("dt", escape(texts(f"terms.{term}.name"))),
        tag("dd", texts.html(f"terms.{term}.meaning"), " ", where),
        id=f"term-{term}",
        css="asked" if term == asked else None,
    )


prose.show(tag("dl", *map(entry, terms), css="glossary"))
view("scroll-to", id=asked and f"term-{asked}")
