"""The language of this page: the URL's if it names one, otherwise the browser's."""

import streamlit as st

from lesson.texts import FALLBACK, Texts, best_language, texts_for


def chosen_language() -> str | None:
    return best_language([st.query_params.get("lang", "")])


def current_texts() -> Texts:
    preferred = [st.context.locale or "", *st.context.headers.get("Accept-Language", "").split(",")]
    return texts_for(chosen_language() or best_language(preferred) or FALLBACK)
