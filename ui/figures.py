"""Plotly figures in the lesson's look. plotly is imported only when one is drawn."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from ui import prose
from ui.language import current_texts

Along = Literal["acceptance", "window", "tokens", "users", "position"]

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


_AXES = {
    "acceptance": _Axes("tokens.acceptance", bar=0.045),
    "window": _Axes("tokens.window"),
    "tokens": _Axes("chart.tokens", "chart.time", 0.42),
    "users": _Axes("chart.users", bar=0.36, place=math.log2, ticks=(2, 4, 8, 16, 32, 64, 128, 256)),
    "position": _Axes("chart.position", "chart.right"),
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

    texts, axes = current_texts(), _AXES[along]
    zoom = 1.3 * projected if projected else 1
    xs = [axes.place(x) for x in (*curves[0].x, *(mark.x for mark in marks), *axes.ticks)]
    low, high = min(xs), max(xs)
    top = 1 if along == "position" else 1.15 * max(1.2, *(y for curve in curves for y in curve.y))
    figure = go.Figure()
    if axes.y_title == "chart.speedup":
        figure.add_hrect(y0=0, y1=1, fillcolor=VERMILION, opacity=0.07, line_width=0)
        figure.add_hline(y=1, line={"color": GREY, "dash": "dot", "width": 2})
        corner = {"x": high, "y": 0, "xanchor": "right", "yanchor": "bottom"}
        if not crowds:
            figure.add_annotation(text=texts("chart.slower"), showarrow=False, **corner)
    _add_crowds(figure, crowds, along, top, marks)
    for curve in curves:
        figure.add_scatter(
            x=[axes.place(x) for x in curve.x],
            y=list(curve.y),
            name=curve.name,
            mode="lines" if along == "acceptance" else "lines+markers",
            line={"color": curve.colour, "width": 4 * zoom, "dash": curve.dash},
            marker={"size": 9 * zoom},
            text=[_said(y, along) for y in curve.y],
            hovertemplate="%{text}<extra></extra>",
        )
    for mark in marks:
        x = axes.place(mark.x)
        _add_mark(figure, replace(mark, x=x), (x - low) / (high - low), zoom)
    margin = (high - low) * (0.05 if crowds else 0.03)
    axis = {"fixedrange": True, "gridcolor": "#e9e5dc", "zeroline": False, "automargin": True}
    y_format = {"tickformat": ".0%"} if along == "position" else {"ticksuffix": "×"}
    figure.update_layout(
        template="none",
        height=round(420 * projected) if projected else 300,
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        font={"family": "Source Sans, sans-serif", "size": 17 * zoom, "color": INK},
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        separators=texts("language.decimal") + " ",
        showlegend=len(curves) + len(crowds) > 1,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
        barmode="overlay",
        xaxis=axis | {"title": texts(axes.x_title), "range": [low - margin, high + margin]},
        yaxis=axis | {"title": texts(axes.y_title), "range": [0, top]} | y_format,
    )
    if axes.ticks:
        figure.update_xaxes(tickvals=list(map(axes.place, axes.ticks)), ticktext=axes.ticks)
    else:
        figure.update_xaxes({"tickformat": ".0%"} if along == "acceptance" else {"dtick": 1})
    figure.update_xaxes(tickangle=0)
    config = {"displayModeBar": False}
    st.plotly_chart(figure, width=width, theme=None, config=config, alt=description)
    if not projected:
        _show_numbers(curves, along)


def _add_mark(figure: Any, mark: Mark, across: float, zoom: float) -> None:
    figure.add_scatter(
        x=[mark.x],
        y=[mark.y],
        name=mark.name,
        mode="markers",
        marker={"color": mark.colour, "size": 17 * zoom, "symbol": mark.symbol, "line_width": 3},
        showlegend=False,
        hoverinfo="skip",
    )
    figure.add_annotation(
        x=mark.x,
        y=mark.y,
        text=f"<b>{mark.name}</b>",
        font_color=mark.colour,
        bgcolor="rgba(255, 253, 249, 0.85)",
        xanchor="left" if across < 0.2 else "right" if across > 0.8 else "center",
        yshift=(24 if mark.above else -24) * zoom,
        showarrow=False,
    )


def _add_crowds(
    figure: Any, crowds: Sequence[Crowd], along: Along, top: float, marks: Sequence[Mark]
) -> None:
    """Bars of guesses, side by side. Guesses at a time lie on their side, beside the true one."""
    axes, sideways = _AXES[along], along == "tokens"
    most = max((count for crowd in crowds for count in crowd.counts.values()), default=1)
    looks = ((ORANGE, {"shape": "/", "fillmode": "overlay"}), (PURPLE, {}))[-len(crowds) :]
    for index, crowd in enumerate(crowds):
        places = [guess if sideways else axes.place(guess) for guess in crowd.counts]
        lengths = [n / most * (2.5 if sideways else 0.33 * top) for n in crowd.counts.values()]
        colour, pattern = looks[index]
        figure.add_bar(
            x=lengths if sideways else places,
            y=places if sideways else lengths,
            orientation="h" if sideways else "v",
            base=marks[0].x if sideways else 0,
            width=axes.bar / len(crowds),
            offset=axes.bar * (index / len(crowds) - 0.5),
            name=crowd.name,
            marker={"color": colour, "pattern": pattern, "line": {"color": INK, "width": 1}},
            text=list(crowd.counts.values()),
            textposition="outside",
            constraintext="none" if len(crowds) == 1 else "both",
            hoverinfo="skip",
        )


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


@cache
def chart_script() -> str | None:
    """Streamlit's plotly code is megabytes. Fetched while the learner thinks, it causes no wait."""
    scripts = Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js")
    return next((f"static/js/{script.name}" for script in scripts), None)
