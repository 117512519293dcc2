"""Every file of a site. docs/development.md describes how they work together."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from export import bundles, documents, licences, model, packages, runtime, simulator_links, tools
from export.documents import Documents, folder_of
from export.fonts import fonts
from export.host import OWN_DECK, Json
from export.prepared import Pack
from export.tools import Files
from lesson import ASSETS, WEB
from lesson.classroom import deck_file
from lesson.classroom.votes import CLASS_OVER_AFTER
from lesson.course import PAGES
from lesson.story import story
from lesson.texts import FALLBACK, languages, texts_for
from ui import styles
from ui.host import Host
from ui.kit.prose import tag

_PLOTLY = "plotly.js-basic-dist-min/plotly-basic.min.js"
_ONLY_WITHOUT_PYTHON = "simulator/"  # and so not kept for offline use


def build(
    address: str | None,
    take_home: str | None,
    deck_source: str | None = None,
    model_folder: Path | None = None,
) -> Files:
    """The folders that are named after their content come first, and what names them last."""
    own_model = model.settings(model_folder) if model_folder else None
    font_files, font_rules = fonts()
    third_party = runtime.python_files() | font_files
    third_party["plotly.js"] = (packages.node_modules() / _PLOTLY).read_bytes()
    third_party["fonts.css"] = font_rules.encode()
    vendor = f"runtime-{tools.digest(third_party)}/"

    site = Host(
        "", {}, take_home=take_home, in_browser=True, own_model="ready" if own_model else None
    )
    packs, moves = _packs(
        replace(site, deck=deck_file.parse(deck_source, None) if deck_source else None)
    )
    own = _own_files(packs, moves)
    own["lesson.bin"] = runtime.lesson_archive(
        {OWN_DECK: deck_source.encode()} if deck_source else {}
    )
    pictures = tools.read(ASSETS / "site", "*.png")
    # The documents name this folder, so what they are made from counts towards its name.
    recipe = tools.read(ASSETS.parent, "export/*.py", "web/**/*.js", "LICENSE")
    recipe[vendor] = str((address, own_model)).encode()
    app = f"app-{tools.digest(own | pictures | recipe)}/"

    files = {vendor + name: file for name, file in third_party.items()}
    files |= {app + name: file for name, file in own.items()}
    python = (vendor + name for name in runtime.PYTHON)
    settings = {
        "app": app,
        "runtime": vendor,
        "styles": [f"{vendor}fonts.css", f"{app}lesson.css"],
        "python": {name: len(files[name]) for name in (*python, f"{app}lesson.bin")},
        "model": own_model,
        "take_home": take_home,
        "class_over_after": CLASS_OVER_AFTER,
        "simulator": simulator_links.description(),
    }
    files |= pictures | {"manifest.json": documents.manifest(), ".nojekyll": b""}
    pages = dict(_documents(Documents(settings, address), packs))
    unneeded = (app + _ONLY_WITHOUT_PYTHON, vendor + bundles.EDITOR, "preview-", ".")
    kept = {"app": app, "runtime": vendor, "documents": [*pages]}
    offline = kept | {"files": [name for name in files if not name.startswith(unneeded)]}
    worker = (WEB / "host" / "site" / "service-worker.js").read_text("utf-8")
    files["404.html"] = documents.not_found(address)
    files |= {f"{folder}index.html": page.encode() for folder, page in pages.items()}
    if model_folder and own_model:  # it is not kept for offline use until a learner asks for it
        pieces = tools.read(model_folder, "*.bin")
        files = {own_model["folder"] + name: piece for name, piece in pieces.items()} | files
    return files | {"service-worker.js": f"const SITE = {json.dumps(offline)};\n{worker}".encode()}


def _packs(site: Host) -> tuple[dict[tuple[str, str], Json], list[Json]]:
    packs, moves = {}, list[Json]()
    for language in languages():
        for page in PAGES:
            pack = Pack(replace(site, page=page, languages=[language]), moves=moves)
            packs[page, language] = pack.filled()
    return packs, moves


def _own_files(packs: dict[tuple[str, str], Json], moves: list[Json]) -> Files:
    files = bundles.lesson()
    files["lesson.css"] = styles.stylesheet().encode()
    for (page, language), pack in packs.items():
        files[f"screens/{page}-{language}.bin"] = tools.compressed_json(pack | {"moves": moves})
    tables = simulator_links.tables(len(story(texts_for(FALLBACK)).words))
    return files | {_ONLY_WITHOUT_PYTHON + name: table for name, table in tables.items()}


def _documents(maker: Documents, packs: dict[tuple[str, str], Json]) -> Iterator[tuple[str, str]]:
    for (name, language), pack in packs.items():
        # Without the shell and the header, whose controls need scripts.
        first = [pack["parts"][number] for number in pack["screens"][0]["parts"][2:]]
        markup = "".join(part["markup"] for part in first if part["kind"] == "html")
        yield folder_of(PAGES[name].path, language), maker.page(PAGES[name], language, markup)
    for language in languages():
        texts = texts_for(language, True)
        no_votes = tag("p", texts.html("site.no_votes.lede"), css="lede")
        title = texts("site.no_votes.title")
        yield folder_of("join", language), maker.plain("join", language, title, no_votes)
    title = texts_for(FALLBACK)("site.licences")
    yield (
        "licences/",
        maker.plain(
            "licences",
            FALLBACK,
            title,
            licences.markup(bool(maker.settings["model"])),
            translated=False,
        ),
    )
