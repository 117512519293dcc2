"""What surrounds every page: the look, the navigation and the language switch."""

from functools import cache

import streamlit as st

from lesson import ASSETS
from server import access, traffic
from ui.kit import memory, prose, url
from ui.kit.header import header
from ui.kit.language import chosen_language, current_texts
from ui.kit.prose import tag
from ui.kit.views import view


def open_page(name: str) -> None:
    traffic.count("page")
    texts = current_texts()
    title = f"{texts(f'site.page.{name}')} · Draftlab"
    st.set_page_config(page_title=title, page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.html(_stylesheet())
    with st.container(key="unseen"):
        view("shell", texts=["terms", "site.term"], language=texts.language)
        memory.sync()
    unreadable = memory.trouble() == "unreadable"
    if name != "teach" or not access.is_presenter():
        notice = prose.notice(texts("site.unreadable_progress")) if unreadable else ""
        prose.show(header(name), notice)
    url.reserve_notices()
    if "lang" in st.query_params and not chosen_language():
        url.ignore("lang")


def apologise(error: Exception) -> bool:
    """Streamlit has logged the traceback for whoever runs the server. The learner gets a line."""
    prose.show(prose.notice(current_texts()("errors.unexpected"), problem=True))
    return True


@cache
def _stylesheet() -> str:
    """On one line, because Streamlit dedents it line by line at every run of every page."""
    sheets = (file.read_text("utf-8") for file in sorted((ASSETS / "css").glob("*.css")))
    return tag("style", " ".join("".join(sheets).split()))
