"""The bridge to the browser views in assets/js/views."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from lesson import ASSETS
from ui.language import current_texts
from ui.server import scripts_path

Action = dict[str, Any]


@st.cache_resource(show_spinner=False)
def _component() -> ComponentRenderer:
    source = (ASSETS / "js" / "component.js").read_text("utf-8")
    return st.components.v2.component("draftlab", js=source, isolate_styles=False)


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
        "texts": current_texts().section(*texts),
        "data": data,
    }
    # In a list, because Streamlit would import pandas to look for dataframes in a dict.
    _component()(key=key, data=[payload], on_action_change=received)
