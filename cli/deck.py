"""`draftlab deck`: print a deck to start from, or check one."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Iterator

from cli.terminal import note, say, say_json, say_table
from lesson.classroom import deck_file
from lesson.classroom.deck import Deck
from lesson.texts import Texts


def main(options: Namespace, texts: Texts) -> int:

    from server import own_deck  # it imports every screen
    from ui.classroom import outline

    deck = own_deck.read(options.file) if options.file else deck_file.built_in(int(options.cut))
    slides = [(each, outline.label(each, texts)) for each in deck.slides]
    if options.json:
        rows = [{"name": s.name, "show": s.show, "minute": s.minute, "label": n} for s, n in slides]
        say_json({"title": deck.title, "minutes": deck.minutes, "slides": rows})
    elif options.file:
        say_table(*(("" if s.minute is None else str(s.minute), s.name, n) for s, n in slides))
        note(texts("cli.deck.fine", count=len(slides), path=options.file))
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # as TOML is, whatever the console's is
        notes = {each.name: outline.notes(each, texts) for each in deck.slides}
        say("\n".join(_lines(deck, notes, texts)))
    return 0


def _lines(deck: Deck, notes: dict[str, list[tuple[str, str]]], texts: Texts) -> Iterator[str]:
    def comment(key: str) -> Iterator[str]:
        return (f"# {line}".rstrip() for line in texts.entries[key].strip().splitlines())

    yield from comment("cli.deck.about")
    yield f"\nversion = {deck_file.VERSION}\nminutes = {deck.minutes}\n"
    for slide in deck.slides:
        yield f"# {texts(f'teach.plan.{slide.show}')}"
        yield f'[[slide]]\nshow = "{slide.show}"\nminute = {slide.minute}\nnotes = """'
        for title, said in notes[slide.name]:
            yield json.dumps(f"{title}: {said}", ensure_ascii=False)[1:-1]
        yield '"""\n'
    yield from comment("cli.deck.examples")
