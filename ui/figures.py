"""Plotly figures in the lesson's look. plotly is imported only when one is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import streamlit as st

from ui import prose
from ui.language import current_texts

Along = Literal["acceptance", "window", "tokens"]

# Okabe-Ito, darkened for contrast. assets/css/base.css has the same values.
BLUE, GREEN, VERMILION, PURPLE, INK, GREY = (
    "#005a94",
    "#00694b",
    "#b03f00",
    "#8f3f6d",
    "#1d2430",
    "#59616e",
)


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


def guess_mark(x: float, y: float, *, above: bool = True) -> Mark:
    return Mark(current_texts()("chart.your_guess"), x, y, PURPLE, "diamond-open", above)


def line_chart(
    curves: Sequence[Curve],
    marks: Sequence[Mark],
    *,
    along: Along,
    description: str,
    width: int | Literal["stretch"] = "stretch",
) -> None:
    """Speedup by acceptance rate or window, or pass time by tokens, and its numbers as a table."""
    import plotly.graph_objects as go

    texts = current_texts()
    by_acceptance = along == "acceptance"
    x_title = texts("chart.tokens" if along == "tokens" else f"tokens.{along}")
    y_title = texts("chart.time" if along == "tokens" else "chart.speedup")
    x_style = "%" if by_acceptance else None
    low, high = min(curves[0].x), max(curves[0].x)
    top = 1.15 * max(1.2, *(y for curve in curves for y in curve.y))
    figure = go.Figure()
    if along != "tokens":
        figure.add_hrect(y0=0, y1=1, fillcolor=VERMILION, opacity=0.07, line_width=0)
        figure.add_hline(y=1, line={"color": GREY, "dash": "dot", "width": 2})
        corner = {"x": high, "y": 0, "xanchor": "right", "yanchor": "bottom"}
        figure.add_annotation(text=texts("chart.slower"), showarrow=False, **corner)
    for curve in curves:
        figure.add_scatter(
            x=list(curve.x),
            y=list(curve.y),
            name=curve.name,
            mode="lines" if by_acceptance else "lines+markers",
            line={"color": curve.colour, "width": 4, "dash": curve.dash},
            marker={"size": 9},
            hovertemplate="%{x}: %{y:.2f}×<extra></extra>",
        )
    for mark in marks:
        figure.add_scatter(
            x=[mark.x],
            y=[mark.y],
            name=mark.name,
            mode="markers",
            marker={"color": mark.colour, "size": 17, "symbol": mark.symbol, "line_width": 3},
            showlegend=False,
            hoverinfo="skip",
        )
        across = (mark.x - low) / (high - low)
        figure.add_annotation(
            x=mark.x,
            y=mark.y,
            text=f"<b>{mark.name}</b>",
            font_color=mark.colour,
            bgcolor="rgba(255, 253, 249, 0.85)",
            xanchor="left" if across < 0.2 else "right" if across > 0.8 else "center",
            yshift=24 if mark.above else -24,
            showarrow=False,
        )
    margin = (high - low) * 0.03
    axis = {"fixedrange": True, "gridcolor": "#e9e5dc", "zeroline": False, "automargin": True}
    figure.update_layout(
        template="none",
        height=300,
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        font={"family": "Source Sans, sans-serif", "size": 17, "color": INK},
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        separators=texts("language.decimal") + " ",
        showlegend=len(curves) > 1,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
        xaxis=axis | {"title": x_title, "range": [low - margin, high + margin]},
        yaxis=axis | {"title": y_title, "range": [0, top], "ticksuffix": "×"},
    )
    figure.update_xaxes({"tickformat": ".0%"} if by_acceptance else {"dtick": 1, "tickangle": 0})
    st.plotly_chart(
        figure, width=width, theme=None, config={"displayModeBar": False}, alt=description
    )

    every = 10 if by_acceptance else 1
    rows = [
        [texts.number(x, x_style), *(texts.number(curve.y[i], "2") + "×" for curve in curves)]
        for i, x in list(enumerate(curves[0].x))[::every]
    ]
    prose.show(prose.table(texts("chart.numbers"), [x_title, *(c.name for c in curves)], rows))


@cache
def chart_script() -> str | None:
    """Streamlit's plotly code is megabytes. Fetched while the learner thinks, it causes no wait."""
    scripts = Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js")
    return next((f"static/js/{script.name}" for script in scripts), None)
