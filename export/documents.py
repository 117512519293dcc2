"""The site's HTML: a document for each page and language, and the manifest for installing it."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

from export.host import Json
from lesson import ASSETS, WEB
from lesson.course import PAGES, Page
from lesson.texts import FALLBACK, Texts, languages, texts_for
from ui import frame, styles
from ui.kit.prose import link, tag

READABLE = ("explainer", "glossary")  # with scripts off
_PAPER = "#fffdf9"
_POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval' '{}'; style-src 'self' "
    "'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'none'"
)
# Of site.toml.
_BEFORE_THE_LESSON = (
    "link.offline",
    "needs.host",
    "needs.browser",
    "too_much",
    "votes_not_stored",
    "platform.absent",
    "platform.not_saved",
    "platform.left_out",
)


def folder_of(path: str, language: str) -> str:
    """Whoever previews a link runs no script, so each language has documents of its own."""
    return "".join(f"{part}/" for part in (language * (language != FALLBACK), path) if part)


def flat_name(path: str) -> str:
    """Of a page's document in a SCORM package."""
    return f"{path or 'index'}.html"


@dataclass(frozen=True)
class Documents:
    settings: Json  # for web/host/site/start.js
    address: str | None  # of the site, if it is known
    flat: bool = False  # for a SCORM package, where every document is a file at the root

    def page(self, page: Page, language: str, markup: str) -> str:
        """`markup` is the prose of its first screen."""
        texts = texts_for(language, True)
        up, path_of = self._up(page.path, language), flat_name if self.flat else str
        settings = self.settings | {
            "path": path_of(page.path),
            "up": up,
            "language": language if language != FALLBACK else None,
            "pages": {path_of(each.path): each.name for each in PAGES.values()},
            "texts": {code: _early_texts(texts_for(code, True)) for code in languages()},
            "fallback": FALLBACK,
        }
        platform = ["site/platform-start.js"] if self.flat else []
        script = _sources("appearance.js", *platform, "site/start.js")
        title = texts("site.title") if page.name == "home" else frame.title(page.name, texts)
        about = texts(f"site.about.{page.name}")
        installable = [
            _void("link", rel="manifest", href=f"{up}manifest.json"),
            _void("link", rel="apple-touch-icon", href=f"{up}icon-192.png"),
        ]
        head = (
            *self._head(page.path, texts, title, about, script),
            *([] if self.flat else installable),
            tag("style", styles.theme()),
            tag("noscript", *self._stylesheets(up)),
        )
        if self.flat or page.name not in READABLE:
            markup = _prose(title, about, texts("site.needs.scripts"))
        body = (
            tag("noscript", _plain(markup, page.path, texts)),
            tag("script", json.dumps(settings).replace("<", r"\u003c"), type="application/json"),
            tag("script", script),
        )
        return _document(language, head, body)

    def plain(
        self, path: str, language: str, title: str, markup: str, *, translated: bool = True
    ) -> str:
        """A document that is the same with or without scripts."""
        texts, script = texts_for(language, True), _sources("appearance.js")
        head = self._head(path, texts, f"{title} · Draftlab", texts("site.about.home"), script)
        sheets = self._stylesheets(self._up(path, language))
        body = tag("div", tag("h1", escape(title)), markup, css="dl")
        body = (
            tag("main", body, css="plain-page")
            if self.flat
            else _plain(body, path, texts, translated)
        )
        return _document(language, (*head, *sheets, tag("script", script)), [body])

    def _head(self, path: str, texts: Texts, title: str, about: str, script: str) -> list[str]:
        hashed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        icon = base64.b64encode((ASSETS / "icon.svg").read_bytes()).decode()
        root = self.address or _up(path, texts.language)
        drawn = (ASSETS / "site" / f"preview-{texts.language}.png").exists()
        preview = {
            "type": "website",
            "site_name": "Draftlab",
            "title": title,
            "description": about,
            "image": f"{root}preview-{texts.language if drawn else FALLBACK}.png",
            "image:alt": texts("site.preview"),
        }
        return [
            _void("meta", charset="utf-8"),
            _void(
                "meta",
                http_equiv="Content-Security-Policy",
                content=_POLICY.format(f"sha256-{hashed}"),
            ),
            _void("meta", name="viewport", content="width=device-width,initial-scale=1"),
            tag("title", escape(title)),
            _void("meta", name="description", content=about),
            *(_void("meta", property=f"og:{k}", content=value) for k, value in preview.items()),
            _void("meta", name="twitter:card", content="summary_large_image"),
            _void("meta", name="generator", content=f"Draftlab {self.settings['app']}"),
            _void("link", rel="icon", href=f"data:image/svg+xml;base64,{icon}"),
        ]

    def _up(self, path: str, language: str) -> str:
        return "./" if self.flat else _up(path, language)

    def _stylesheets(self, up: str) -> list[str]:
        return [_void("link", rel="stylesheet", href=up + s) for s in self.settings["styles"]]


def not_found(address: str | None) -> bytes:
    """Served at any depth, so it needs no other file. Some hosts would serve the story instead."""
    said = (tag("p", texts_for(code).html("site.not_found"), lang=code) for code in languages())
    head = (
        _void("meta", charset="utf-8"),
        _void("meta", name="viewport", content="width=device-width,initial-scale=1"),
        tag("title", "Draftlab"),
        tag("style", "html{color-scheme:light dark;font:1.2rem system-ui;padding:1rem}"),
    )
    title = tag("h1", link("Draftlab", address) if address else "Draftlab")
    return _document(FALLBACK, head, (title, *said)).encode()


def manifest() -> bytes:
    icons = [
        {"src": f"icon-{n}.png", "sizes": f"{n}x{n}", "type": "image/png", "purpose": purpose}
        for n in (192, 512)
        for purpose in ("any", "maskable")
    ]
    described = {"name": "Draftlab", "description": texts_for(FALLBACK)("site.about.home")}
    look = {"display": "standalone", "background_color": _PAPER, "theme_color": _PAPER}
    return json.dumps(
        described | look | {"start_url": "./", "scope": "./", "icons": icons}
    ).encode()


def _plain(markup: str, path: str, texts: Texts, translated: bool = True) -> str:
    """Prose with links that lead from one document to another."""
    up = _up(path, texts.language)

    def to(other: str, language: str = texts.language) -> str:
        return up + folder_of(other, language)

    def relinked(found: re.Match[str]) -> str:
        term = re.fullmatch(r"\?term=(\w+)", found[2])
        rest = f"#term-{term[1]}" if term else found[2]
        return f'href="{to(found[1])}{rest}"'

    links = (
        link("Draftlab", to(""), "brand", translate="no"),
        *(link(texts(f"site.page.{name}"), to(PAGES[name].path)) for name in READABLE),
        *(
            link(texts_for(code)("language.name"), to(path, code), lang=code)
            for code in languages()
            if translated and code != texts.language
        ),
    )
    markup = re.sub(r'href="\./(\w*)([^"]*)"', relinked, markup)
    return tag("main", tag("nav", *links, css="dl"), markup, css="plain-page")


def _prose(title: str, *paragraphs: str) -> str:
    said = (tag("p", escape(each), css="lede") for each in paragraphs)
    return tag("div", tag("h1", escape(title)), *said, css="dl")


def _early_texts(texts: Texts) -> dict[str, Any]:
    said = {key: texts(f"site.{key}") for key in _BEFORE_THE_LESSON}
    return said | {"unexpected": texts("errors.unexpected")}


def _document(language: str, head: Iterable[str], body: Iterable[str]) -> str:
    return "<!doctype html>" + tag("html", tag("head", *head), tag("body", *body), lang=language)


def _void(element: str, /, **attributes: str) -> str:
    return tag(element, **attributes).removesuffix(f"</{element}>")


def _up(path: str, language: str) -> str:
    return "../" * folder_of(path, language).count("/") or "./"


def _sources(*names: str) -> str:
    return "".join((WEB / "host" / name).read_text("utf-8") for name in names)
