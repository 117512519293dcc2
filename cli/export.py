"""`draftlab export`: the lesson as a static site."""

from argparse import Namespace

from cli.browser_model import prepared_model
from cli.terminal import check_writable, explained, note, say, say_json
from lesson.downloads import SCORM_PACKAGE
from lesson.texts import Texts
from server.take_home import take_home
from sim.errors import DraftlabError


def main(options: Namespace, texts: Texts) -> int:
    from export import build, folder, packages, published_deck  # they import every page
    from server import own_deck

    address = options.address and options.address.rstrip("/") + "/"
    if address and any(mark in address for mark in "?#"):
        raise DraftlabError("not_a_site_address", value=options.address)
    leave_with = options.take_home or take_home() or address
    deck = deck_source = None
    if options.deck:
        deck = own_deck.read(options.deck)
        source = own_deck.source_of(options.deck)
        deck_source = published_deck.for_publishing(source, with_notes=options.with_notes)
    if options.scorm:
        check_writable(options.scorm)
    with folder.claimed(options.folder):
        if not packages.are_fetched():
            note(texts("cli.export.fetching"))
            packages.node_modules()
            packages.from_pip()
        model = None if options.no_model else prepared_model(texts, "cli.export.without_model")
        note(texts("cli.export.building"))
        site = build.build(address, leave_with, deck_source, model)
        folder.replace_site(options.folder, site)
    if options.scorm:
        with explained("cannot_write", options.scorm):
            options.scorm.write_bytes(site[SCORM_PACKAGE])
    if deck and any(slide.notes for slide in deck.slides):
        note(texts("cli.export.notes_public" if options.with_notes else "cli.export.notes_private"))
    if deck:
        note(texts("cli.export.answers_public"))
    size = sum(map(len, site.values()))
    if options.json:
        say_json(
            {"folder": str(options.folder), "files": len(site), "bytes": size, "model": bool(model)}
        )
    else:
        say(texts("cli.export.done", folder=options.folder, count=len(site), size=size / 1e6))
    return 0
