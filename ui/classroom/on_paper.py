"""The notes and the slides, as pages to print or to save as PDF."""

from dataclasses import replace
from html import escape

from lesson.classroom.polls import counted_right
from ui.classroom import deck, outline
from ui.classroom.deck import Beat, Kinds
from ui.drawing import current_texts, group, here
from ui.kit import prose
from ui.kit.prose import tag
from ui.kit.views import view


def notes(kinds: Kinds) -> None:
    texts, chosen = current_texts(), deck.chosen_deck()
    prose.show(tag("h1", escape(chosen.title or texts("teach.welcome.title")), tabindex=-1))
    view("kit/print", label=texts("teach.handout.print"))
    with group("handout"):
        for slide in chosen.slides:
            said = [(title and f"{title}:", text) for title, text in outline.notes(slide, texts)]
            if name := kinds[slide.show].poll_of(slide):
                poll = chosen.polls[name]
                right = counted_right(poll, texts)
                said.append((texts(poll.prompt, **poll.values), right))
            title = f"{deck.clock(chosen, slide, texts)} · {outline.label(slide, texts)}"
            paragraphs = (tag("p", tag("strong", escape(a)), " ", escape(b)) for a, b in said)
            prose.show(tag("section", tag("h2", escape(title)), *paragraphs, css="to-answer"))


def slides(kinds: Kinds) -> None:
    """Each as it ends, and a poll also as it is asked. No class is on, and no model runs."""
    chosen = deck.chosen_deck()
    here().host = replace(here().host, classroom=None, addresses=list)
    view("kit/print", label=current_texts()("teach.handout.print"))
    prose.show(tag("style", "@page{size:1280px 720px;margin:0}"))
    for number, slide in enumerate(chosen.slides):
        kind = kinds[slide.show]
        first, last = (kind.beats_of(slide)[end] for end in (0, -1))
        for name in dict.fromkeys((first, last) if kind.poll_of(slide) else (last,)):
            with group(f"slide printed {name}-{number}"):
                kind.show(Beat(chosen, kinds, slide, name, True, None, True))
