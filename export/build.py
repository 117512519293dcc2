"""Every file of a site. docs/development.md describes how they work together."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from export import (
    autograder,
    bundles,
    documents,
    licences,
    model,
    packages,
    runtime,
    scorm,
    simulator_links,
    tools,
)
from export.documents import Documents, folder_of
from export.fonts import fonts
from export.host import OWN_DECK, Json
from export.prepared import Pack
from export.tools import Files
from lesson import ASSETS, WEB
from lesson.classroom import deck_file
from lesson.classroom.votes import CLASS_OVER_AFTER
from lesson.course import FOR_INSTRUCTORS, PAGES
from lesson.downloads import SCORM_PACKAGE, autograder_name
from lesson.story import story
from lesson.texts import FALLBACK, languages, texts_for
from ui import styles
from ui.host import Host
from ui.kit.prose import tag

_PLOTLY = "plotly.js-basic-dist-min/plotly-basic.min.js"
_ONLY_WITHOUT_PYTHON = "simulator/"  # and so not kept for offline use
Packs = dict[tuple[str, str], Json]  # by page and language


def build(
    address: str | None,
    take_home: str | None,
    deck_source: str | None = None,
    model_folder: Path | None = None,
) -> Files:
    """The folders that are named after their content come first, and what names them last."""
    own_model = model.settings(model_folder) if model_folder else None
    deck = deck_file.parse(deck_source, None) if deck_source else None
    host = Host("", {}, take_home=take_home, in_browser=True, deck=deck)
    packs = _packs(replace(host, own_model="ready" if own_model else None), PAGES)
    files, settings = _lesson(
        packs, deck_source, {"model": own_model, "take_home": take_home}, address
    )
    app, vendor = settings["app"], settings["runtime"]
    files |= tools.read(ASSETS / "site", "*.png")
    files |= {"manifest.json": documents.manifest(), ".nojekyll": b""}
    pages = dict(_documents(Documents(settings, address), packs))
    unneeded = (app + _ONLY_WITHOUT_PYTHON, vendor + bundles.EDITOR, "preview-", ".")
    kept = {"app": app, "runtime": vendor, "documents": [*pages]}
    offline = kept | {"files": [name for name in files if not name.startswith(unneeded)]}
    worker = (WEB / "host" / "site" / "service-worker.js").read_text("utf-8")

    # Nothing from here on is fetched for offline use.
    files["404.html"] = documents.not_found(address)
    files[SCORM_PACKAGE] = _scorm_package()
    files |= {autograder_name(language): autograder.package(language) for language in languages()}
    files |= {f"{folder}index.html": page.encode() for folder, page in pages.items()}
    if model_folder and own_model:
        pieces = tools.read(model_folder, "*.bin")
        files = {own_model["folder"] + name: piece for name, piece in pieces.items()} | files
    return files | {"service-worker.js": f"const SITE = {json.dumps(offline)};\n{worker}".encode()}


def _scorm_package() -> bytes:
    for_learners = [page for page in PAGES if page not in FOR_INSTRUCTORS]
    packs = _packs(Host("", {}, in_browser=True, in_platform=True), for_learners)
    return scorm.package(*_lesson(packs, None, {"model": None, "take_home": None}, None))


def _lesson(
    packs: Packs, deck_source: str | None, more: Json, address: str | None
) -> tuple[Files, Json]:
    """The `runtime-` and `app-` folders, and the documents' settings, which include `more`."""
    font_files, font_rules = fonts()
    third_party = runtime.python_files() | font_files
    third_party["plotly.js"] = (packages.node_modules() / _PLOTLY).read_bytes()
    third_party["fonts.css"] = font_rules.encode()
    vendor = f"runtime-{tools.digest(third_party)}/"

    own = _own_files(packs)
    own["lesson.bin"] = runtime.lesson_archive(
        {OWN_DECK: deck_source.encode()} if deck_source else {}
    )
    # The documents name this folder, so what they are made from counts towards its name.
    recipe = tools.read(ASSETS.parent, "export/*.py", "web/**/*.js", "assets/site/*.png", "LICENSE")
    recipe[vendor] = str((address, more)).encode()
    app = f"app-{tools.digest(own | recipe)}/"

    files = {vendor + name: file for name, file in third_party.items()}
    files |= {app + name: file for name, file in own.items()}
    python = (vendor + name for name in runtime.PYTHON)
    return files, more | {
        "app": app,
        "runtime": vendor,
        "styles": [f"{vendor}fonts.css", f"{app}lesson.css"],
        "python": {name: len(files[name]) for name in (*python, f"{app}lesson.bin")},
        "class_over_after": CLASS_OVER_AFTER,
        "simulator": simulator_links.description(),
    }


def _packs(site: Host, pages: Collection[str]) -> Packs:
    packs, moves = {}, list[Json]()  # every pack gets the same list, which they all add to
    for language in languages():
        for page in pages:
            pack = Pack(replace(site, page=page, languages=[language]), moves=moves)
            packs[page, language] = pack.filled() | {"moves": moves}
    return packs


def _own_files(packs: Packs) -> Files:
    files = bundles.lesson()
    files["lesson.css"] = styles.stylesheet().encode()
    for (page, language), pack in packs.items():
        files[f"screens/{page}-{language}.bin"] = tools.compressed_json(pack)
    tables = simulator_links.tables(len(story(texts_for(FALLBACK)).words))
    return files | {_ONLY_WITHOUT_PYTHON + name: table for name, table in tables.items()}


def _documents(maker: Documents, packs: Packs) -> Iterator[tuple[str, str]]:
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
