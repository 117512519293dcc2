"""Words on the page. Everything here goes out as escaped HTML, never as Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from lesson.course import PAGES
from ui.kit.language import chosen_language, current_texts


def tag(name: str, /, *children: str, **attributes: object) -> str:
    """An element around children that are HTML already. `css` is its class."""
    written = "".join(
        f' {"class" if key == "css" else key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"


def show(*elements: str) -> None:
    st.html(tag("div", *elements, css="dl"))


def paragraph(key: str, /, css: str | None = None, **values: object) -> str:
    return tag("p", current_texts().html(key, **values), css=css)


def say(key: str, /, css: str | None = None, **values: object) -> None:
    show(paragraph(key, css, **values))


def notice(text: str, *, problem: bool = False) -> str:
    css, role = ("notice problem", "alert") if problem else ("notice", "status")
    return tag("p", escape(text), css=css, role=role)


def address(page: str, **query: object) -> str:
    """Relative, so that the lesson also works under a path behind a proxy."""
    query.setdefault("lang", chosen_language())
    encoded = urlencode({name: value for name, value in query.items() if value is not None})
    return f"./{PAGES[page].path}{'?' if encoded else ''}{encoded}"


def link(label: str, href: str, css: str | None = None, **attributes: object) -> str:
    """With `data_keep`, `href` changes part of the query: see assets/js/views/shell.js."""
    if "data_keep" in attributes:
        # The whole address too, for a new tab or a click that comes before the script.
        attributes["data_set"] = href
        href = "?" + urlencode(st.query_params.to_dict() | dict(parse_qsl(href.removeprefix("?"))))
    return tag("a", escape(label), href=href, css=css, **attributes)


def pills(name: str, options: Mapping[str, str], chosen: str, title: str) -> str:
    """Links that set one value in the URL and keep the rest."""
    links = (
        link(
            label,
            f"?{urlencode({name: value})}",
            "pill",
            data_keep="replace",
            aria_current="true" if value == chosen else None,
        )
        for value, label in options.items()
    )
    return tag("div", tag("span", escape(title)), *links, css="pills")


def table(caption: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A figure's numbers, folded away for those who cannot see it or want more."""
    head = tag("tr", *(tag("th", escape(cell), scope="col") for cell in header))
    body = (tag("tr", *(tag("td", escape(cell)) for cell in row)) for row in rows)
    return tag("details", tag("summary", escape(caption)), tag("table", head, *body), css="numbers")


def bars(rows: Sequence[tuple[str, float, str]], css: str, marks: Sequence[float] = ()) -> str:
    """Rows of (label, share from 0 to 1, the same in words), each with an optional target mark."""
    drawn = []
    for index, (label, share, said) in enumerate(rows):
        fill = tag("i", style=f"width:{share:.2%}")
        mark = tag("b", style=f"left:{marks[index]:.2%}") if marks else ""
        track = tag("span", fill, mark, css="track")
        drawn.append(tag("li", tag("span", escape(label)), track, tag("span", escape(said))))
    return tag("ul", *drawn, css=f"bars {css}")
