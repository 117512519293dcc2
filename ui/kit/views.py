"""The bridge to the browser views in assets/js/views."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from lesson import ASSETS
from lesson.texts import texts_for
from ui.kit.language import current_texts

Action = dict[str, Any]
SCRIPTS = ASSETS / "js"


@cache
def scripts_path() -> str:
    """Named after the scripts' content, so that no browser keeps old ones after an upgrade."""
    content = b"".join(file.read_bytes() for file in sorted(SCRIPTS.rglob("*.js")))
    return f"lesson-scripts/{hashlib.sha256(content).hexdigest()[:12]}"


@st.cache_resource(show_spinner=False)
def _component() -> ComponentRenderer:
    source = (SCRIPTS / "component.js").read_text("utf-8")
    return st.components.v2.component("draftlab", js=source, isolate_styles=False)


@cache
def _sections(language: str, *names: str) -> dict[str, Any]:
    return texts_for(language).section(*names)


def view(
    name: str,
    /,
    *,
    key: str | None = None,
    texts: Iterable[str] = (),
    on_action: Callable[[Action], None] | None = None,
    **data: object,
) -> None:
    """Draw views/`name`.js with `data` and the named sections of the texts.

    `on_action` gets what the view sends, before the page runs again.
    """
    key = f"view-{key or name}"

    def received() -> None:
        action = st.session_state[key].get("action")
        if on_action and isinstance(action, dict):
            on_action(action)

    payload = {
        "scripts": scripts_path(),
        "view": name,
        "key": key,
        "texts": _sections(current_texts().language, *texts),
        "data": data,
    }
    # In a list, because Streamlit would import pandas to look for dataframes in a dict.
    _component()(key=key, data=[payload], on_action_change=received)
