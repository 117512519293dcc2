"""Plotly figures in the lesson's look. plotly is imported only when one is drawn."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from ui.kit import prose
from ui.kit.language import current_texts

Along = Literal["acceptance", "window", "tokens", "users", "position"]
Part = dict[str, Any]  # of a figure, as plotly.js takes it

# Okabe-Ito, darkened for contrast. assets/css/base.css has the same values.
BLUE, GREEN, VERMILION, PURPLE, INK, GREY = (
    "#005a94",
    "#00694b",
    "#b03f00",
    "#8f3f6d",
    "#1d2430",
    "#59616e",
)
ORANGE = "#e69f00"  # too light for text


@dataclass(frozen=True)
class _Axes:
    x_title: str
    y_title: str = "chart.speedup"
    bar: float = 0.8  # the room for one bar of guesses
    place: Callable[[float], float] = float
    ticks: tuple[int, ...] = ()
    hover: str = "%{customdata}: %{y:.2f}×"


_AXES = {
    "acceptance": _Axes("tokens.acceptance", bar=0.045, hover="%{x}: %{y:.2f}×"),
    "window": _Axes("tokens.window"),
    "tokens": _Axes("chart.tokens", "chart.time", 0.42),
    "users": _Axes("chart.users", bar=0.36, place=math.log2, ticks=(2, 4, 8, 16, 32, 64, 128, 256)),
    "position": _Axes("chart.position", "chart.right", hover="%{y:.0%}"),
}


@dataclass(frozen=True)
class Curve:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    colour: str = BLUE
    dash: str = "solid"


@dataclass(frozen=True)
class Mark:
    name: str
    x: float
    y: float
    colour: str
    symbol: str
    above: bool


@dataclass(frozen=True)
class Crowd:
    """A class's guesses: how many there were of each."""

    name: str
    counts: Mapping[float, int]


def guess_mark(x: float, y: float, *, above: bool = True) -> Mark:
    return Mark(current_texts()("chart.your_guess"), x, y, PURPLE, "diamond-open", above)


def line_chart(
    curves: Sequence[Curve],
    marks: Sequence[Mark],
    crowds: Sequence[Crowd] = (),
    *,
    along: Along,
    description: str,
    width: int | Literal["stretch"] = "stretch",
    projected: float | None = None,
) -> None:
    """A chart, and its numbers as a table. `projected` is a projector's size, where 1 is 720p."""
    import plotly.graph_objects as go

    zoom = 1.3 * projected if projected else 1
    marks = [replace(mark, x=_AXES[along].place(mark.x)) for mark in marks]
    layout = _layout(curves, marks, crowds, along, zoom)
    layout["height"] = round(420 * projected) if projected else 300
    traces = [
        *_bars(crowds, along, layout["yaxis"]["range"][1], marks),
        *(_line(curve, along, zoom) for curve in curves),
        *(_point(mark, zoom) for mark in marks),
    ]
    # plotly's own checks of a figure would take longer than all the rest of a page.
    figure = go.Figure({"data": traces, "layout": layout}, _validate=False)
    config = {"displayModeBar": False}
    st.plotly_chart(figure, width=width, theme=None, config=config, alt=description)
    if not projected:
        _show_numbers(curves, along)


def _layout(
    curves: Sequence[Curve],
    marks: Sequence[Mark],
    crowds: Sequence[Crowd],
    along: Along,
    zoom: float,
) -> Part:
    texts, axes = current_texts(), _AXES[along]
    xs = [*map(axes.place, (*curves[0].x, *axes.ticks)), *(mark.x for mark in marks)]
    low, high = min(xs), max(xs)
    margin = (high - low) * (0.05 if crowds or axes.ticks else 0.03)
    top = 1 if along == "position" else 1.15 * max(1.2, *(y for curve in curves for y in curve.y))
    labels = [_label(mark, (mark.x - low) / (high - low), zoom) for mark in marks]
    shapes = []
    if axes.y_title == "chart.speedup":
        across = {"xref": "paper", "x0": 0, "x1": 1, "y1": 1}
        shapes = [
            across
            | {
                "type": "rect",
                "y0": 0,
                "fillcolor": VERMILION,
                "opacity": 0.07,
                "line": {"width": 0},
            },
            across | {"type": "line", "y0": 1, "line": {"color": GREY, "dash": "dot", "width": 2}},
        ]
        corner = {"x": high, "y": 0, "xanchor": "right", "yanchor": "bottom", "showarrow": False}
        labels += [] if crowds else [corner | {"text": texts("chart.slower")}]
    axis = {"fixedrange": True, "gridcolor": "#e9e5dc", "zeroline": False, "automargin": True}
    x_format: Part = {"tickformat": ".0%"} if along == "acceptance" else {"dtick": 1}
    if axes.ticks:
        x_format = {"tickvals": list(map(axes.place, axes.ticks)), "ticktext": axes.ticks}
    x_axis = {"title": {"text": texts(axes.x_title)}, "range": [low - margin, high + margin]}
    y_format = {"tickformat": ".0%"} if along == "position" else {"ticksuffix": "×"}
    return {
        "template": {"layout": {}},
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "font": {"family": "Source Sans, sans-serif", "size": 17 * zoom, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "separators": texts("language.decimal") + " ",
        "showlegend": len(curves) + len(crowds) > 1,
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
        "barmode": "overlay",
        "shapes": shapes,
        "annotations": labels,
        "xaxis": axis | x_axis | x_format | {"tickangle": 0},
        "yaxis": axis | {"title": {"text": texts(axes.y_title)}, "range": [0, top]} | y_format,
    }


def _line(curve: Curve, along: Along, zoom: float) -> Part:
    return {
        "type": "scatter",
        "x": [_AXES[along].place(x) for x in curve.x],
        "y": list(curve.y),
        "name": curve.name,
        "mode": "lines" if along == "acceptance" else "lines+markers",
        "line": {"color": curve.colour, "width": 4 * zoom, "dash": curve.dash},
        "marker": {"size": 9 * zoom},
        "customdata": list(curve.x),
        "hovertemplate": _AXES[along].hover + "<extra></extra>",
    }


def _point(mark: Mark, zoom: float) -> Part:
    look = {"color": mark.colour, "size": 17 * zoom, "symbol": mark.symbol, "line": {"width": 3}}
    at = {"type": "scatter", "x": [mark.x], "y": [mark.y], "name": mark.name, "mode": "markers"}
    return at | {"marker": look, "showlegend": False, "hoverinfo": "skip"}


def _label(mark: Mark, across: float, zoom: float) -> Part:
    return {
        "x": mark.x,
        "y": mark.y,
        "text": f"<b>{mark.name}</b>",
        "font": {"color": mark.colour},
        "bgcolor": "rgba(255, 253, 249, 0.85)",
        "xanchor": "left" if across < 0.2 else "right" if across > 0.8 else "center",
        "yshift": (24 if mark.above else -24) * zoom,
        "showarrow": False,
    }


def _bars(
    crowds: Sequence[Crowd], along: Along, top: float, marks: Sequence[Mark]
) -> Iterator[Part]:
    """Guesses, vote beside vote. Guesses at a time lie on their side, beside the true one."""
    axes, sideways = _AXES[along], along == "tokens"
    most = max((count for crowd in crowds for count in crowd.counts.values()), default=1)
    looks = ((ORANGE, {"shape": "/", "fillmode": "overlay"}), (PURPLE, {}))[-len(crowds) :]
    for index, crowd in enumerate(crowds):
        places = [axes.place(guess) for guess in crowd.counts]
        lengths = [n / most * (2.5 if sideways else 0.33 * top) for n in crowd.counts.values()]
        colour, pattern = looks[index]
        yield {
            "type": "bar",
            "x": lengths if sideways else places,
            "y": places if sideways else lengths,
            "orientation": "h" if sideways else "v",
            "base": marks[0].x if sideways else 0,
            "width": axes.bar / len(crowds),
            "offset": axes.bar * (index / len(crowds) - 0.5),
            "name": crowd.name,
            "marker": {"color": colour, "pattern": pattern, "line": {"color": INK, "width": 1}},
            "text": list(crowd.counts.values()),
            "textposition": "outside",
            "constraintext": "none" if len(crowds) == 1 else "both",
            "hoverinfo": "skip",
        }


def _said(y: float, along: Along) -> str:
    texts = current_texts()
    return texts.number(y, "%") if along == "position" else texts.number(y, "2") + "×"


def _show_numbers(curves: Sequence[Curve], along: Along) -> None:
    texts, by_rate = current_texts(), along == "acceptance"
    rows = [
        [texts.number(x, "%" if by_rate else None), *(_said(c.y[i], along) for c in curves)]
        for i, x in list(enumerate(curves[0].x))[:: 10 if by_rate else 1]
    ]
    header = [texts(_AXES[along].x_title), *(curve.name for curve in curves)]
    prose.show(prose.table(texts("chart.numbers"), header, rows))


def warm_up() -> None:
    """The first figure takes plotly most of a second, in which a whole class would be waiting."""
    import plotly.graph_objects as go

    go.Figure({"data": [{"type": "scatter"}, {"type": "bar"}]}, _validate=False).to_json()


@cache
def chart_script() -> str | None:
    """Streamlit's plotly code is megabytes. Fetched while the learner thinks, it causes no wait."""
    scripts = Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js")
    return next((f"static/js/{script.name}" for script in scripts), None)
