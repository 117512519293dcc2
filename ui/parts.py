"""A screen is a list of parts. Both hosts send them as they are to web/host/page.js."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypedDict


class HtmlPart(TypedDict):
    kind: Literal["html"]
    markup: str  # one element


class ViewPart(TypedDict):
    kind: Literal["view"]
    key: str
    script: str  # its path in web/, without the ending
    language: str
    data: dict[str, Any]
    texts: dict[str, Any]
    address: str | None  # of the screen, if the view may send actions


class ChartPart(TypedDict):
    kind: Literal["chart"]
    figure: dict[str, Any]  # as plotly.js takes it
    description: str
    width: int | None


class GroupPart(TypedDict):
    kind: Literal["group"]
    key: str  # also its class
    fold: str | None  # the label behind which a phone folds it
    parts: list["Part"]


Part = HtmlPart | ViewPart | ChartPart | GroupPart


def flattened(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        yield from flattened(part["parts"]) if part["kind"] == "group" else [part]


def views_in(parts: Iterable[Part]) -> list[ViewPart]:
    return [part for part in flattened(parts) if part["kind"] == "view"]
