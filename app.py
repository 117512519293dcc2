"""Draftlab's entry point: `streamlit run app.py`."""

import streamlit as st

from lesson.course import PAGES
from server import app as server
from ui import frame


def main() -> None:
    pages = {
        name: st.Page(f"pages/{name}.py", url_path=page.path or None, default=not page.path)
        for name, page in PAGES.items()
    }
    current = st.navigation(list(pages.values()), position="hidden")
    frame.open_page(next(name for name, page in pages.items() if page is current))
    current.run()


# With a plain script, a first request to /simulator would run that page without this file.
app = st.App(
    main, routes=server.routes(), lifespan=server.lifespan, on_script_error=frame.apologise
)
