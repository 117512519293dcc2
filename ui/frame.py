"""What surrounds every page: the look, the navigation and the language switch."""

from functools import cache
from html import escape

import streamlit as st

from lesson import ASSETS
from lesson.course import MAIN_PATH
from lesson.texts import languages, texts_for
from ui import memory, prose, url
from ui.language import chosen_language, current_texts
from ui.prose import address, link, tag
from ui.views import view


def open_page(name: str) -> None:
    texts = current_texts()
    title = f"{texts(f'site.page.{name}')} · Draftlab"
    st.set_page_config(page_title=title, page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.html(_stylesheet())
    with st.container(key="unseen"):
        view("shell", language=texts.language)
        memory.sync()
    prose.show(_header(name))
    url.reserve_notices()
    if "lang" in st.query_params and not chosen_language():
        url.ignore("lang")


def apologise(error: Exception) -> bool:
    """Streamlit has logged the traceback for whoever runs the server. The learner gets a line."""
    prose.show(prose.notice(current_texts()("errors.unexpected"), problem=True))
    return True


@cache
def _stylesheet() -> str:
    sheets = (file.read_text("utf-8") for file in sorted((ASSETS / "css").glob("*.css")))
    return tag("style", *sheets)


def _header(current: str) -> str:
    texts = current_texts()
    stops = (
        tag(
            "a",
            tag("span", str(number), css="number"),
            tag("span", escape(texts(f"site.page.{page.name}")), css="name"),
            href=address(page.name),
            aria_current="page" if page.name == current else None,
        )
        for number, page in enumerate(MAIN_PATH, start=1)
    )
    switches = (
        link(
            texts_for(language)("language.name"),
            f"?lang={language}",
            lang=language,
            data_keep="replace",
        )
        for language in languages()
        if language != texts.language
    )
    return tag(
        "header",
        link("Draftlab", address("home"), "brand", translate="no"),
        tag("nav", *stops, css="path", aria_label=texts("site.main_path")),
        tag("nav", *switches, css="languages", aria_label=texts("site.language")),
        css="site",
    )
