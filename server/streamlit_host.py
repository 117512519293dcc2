"""Streamlit as the host of ui/host.py."""

from functools import partial

import streamlit as st
from streamlit import runtime
from streamlit.components.v2.types import ComponentRenderer
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lesson import ASSETS, WEB
from lesson.course import PAGES
from lesson.texts import FALLBACK, Texts, best_language, texts_for
from pages import SCREENS
from server import access, browser_files, code_runtime, own_deck, traffic
from server.addresses import lesson_addresses
from server.room import ROOM
from server.runner import RUNNER
from server.take_home import take_home
from ui import frame
from ui.host import Host
from ui.kit.prose import notice, tag
from ui.parts import HtmlPart, Part


def main() -> None:
    traffic.count("page")
    pages = [
        st.Page(lambda: None, title=name, url_path=page.path or None, default=not page.path)
        for name, page in PAGES.items()
    ]
    name = st.navigation(pages, position="hidden").title
    st.set_page_config(page_title=frame.title(name, _texts()), page_icon=str(ASSETS / "icon.svg"))
    # The component's first copy brings the tab's message, and its second takes the parts back.
    inbox = _component()(key="inbox", data=_data(), on_message_change=lambda: None)
    host = _host(name)
    parts = frame.respond_or_apologise(host, SCREENS, inbox.get("message"))
    _component()(key="parts", data=_data(parts=parts))
    if host.query != st.query_params.to_dict():
        st.query_params.from_dict(host.query)


def apologise(_: Exception) -> bool:
    """For a failure outside any screen. Streamlit has logged it for whoever runs the server."""
    markup = tag("div", notice(_texts()("errors.unexpected"), problem=True), css="dl")
    _component()(key="apology", data=_data(parts=[HtmlPart(kind="html", markup=markup)]))
    return True


def _data(**more: list[Part]) -> list[dict[str, object]]:
    """In a list, because Streamlit would import pandas to look for tables in a dict."""
    return [{"scripts": browser_files.folder(), "offline": _texts()("site.link.offline"), **more}]


def _host(page: str) -> Host:
    context, presents = get_script_run_ctx(), access.admits(st.context.headers, st.context.cookies)
    session = context.session_id if context else ""
    listening_on = st.get_option("server.address") or ""
    return Host(
        page,
        st.query_params.to_dict(),
        st.session_state.setdefault("draftlab", {}),
        _languages(),
        ("typed" if presents else "missing")
        if access.needs_the_key(st.context.headers)
        else "not_needed",
        RUNNER if presents else None,
        ROOM if presents else None,
        partial(runtime.get_instance().is_active_session, session),
        partial(lesson_addresses, st.context.url or "", listening_on),
        take_home=take_home(),
        deck=own_deck.OWN.refresh().deck,
        deck_problem=own_deck.OWN.problem,
        own_model="ready" if code_runtime.has_model() else "preparable" if presents else None,
    )


def _languages() -> list[str]:
    return [st.context.locale or "", *st.context.headers.get("Accept-Language", "").split(",")]


def _texts() -> Texts:
    return texts_for(best_language([st.query_params.get("lang", ""), *_languages()]) or FALLBACK)


@st.cache_resource(show_spinner=False)
def _component() -> ComponentRenderer:
    source = (WEB / "host" / "component.js").read_text("utf-8")
    return st.components.v2.component("draftlab", js=source, isolate_styles=False)
