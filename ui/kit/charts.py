"""Charts in the lesson's look, as the plain dictionaries that plotly.js takes."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from lesson.charts import Along, Chart, Curve, Point
from ui.drawing import current_texts, here
from ui.kit import prose
from ui.parts import ChartPart

Part = dict[str, Any]  # of a figure
Crowds = Mapping[str, Counter[Point]]  # by the name of a vote: how many of the class guessed each

# Okabe-Ito, darkened for contrast. web/kit/theme.css has the same values.
BLUE, GREEN, VERMILION, PURPLE = "#005a94", "#00694b", "#b03f00", "#8f3f6d"
INK, GREY = "#1d2430", "#59616e"
ORANGE = "#c98200"  # too light for text
_GRID = "rgba(89, 97, 110, 0.18)"
_ROW = 25  # pixels, for one label above the plot
_STRIP = 0.3  # of the plot, for a class's guesses
_LINES = ((BLUE, "solid"), (GREY, "dash"), (GREEN, "dot"))


@dataclass(frozen=True)
class _Axes:
    x_title: str
    y_title: str = "chart.speedup"
    bar: float = 0.8  # the room for one bar of guesses
    place: Callable[[float], float] = float
    step: float | None = None  # to which a class's guesses are rounded
    sideways: bool = False  # the guesses are at y, not at x
    ticks: tuple[int, ...] = ()
    hover: str = "%{customdata}: %{y:.2f}×"


_DOUBLINGS = (2, 4, 8, 16, 32, 64, 128, 256)
_AXES = {
    "acceptance": _Axes("chart.acceptance", bar=0.045, step=0.05, hover="%{x}: %{y:.2f}×"),
    "window": _Axes("chart.window"),
    "tokens": _Axes("chart.tokens", "chart.time", 0.42, step=0.5, sideways=True),
    "users": _Axes("chart.users", bar=0.36, place=math.log2, ticks=_DOUBLINGS),
    "load": _Axes("chart.users", place=math.log2, ticks=(1, *_DOUBLINGS)),
    "position": _Axes("chart.position", "chart.right", hover="%{y:.0%}"),
}


@dataclass(frozen=True)
class _Mark:
    name: str
    x: float
    y: float
    colour: str
    symbol: str


def show(
    chart: Chart,
    description: str,
    *,
    guess: Point | None = None,
    crowds: Crowds | None = None,
    width: int | None = None,
    projected: float | None = None,
) -> None:
    """A chart, and its numbers as a table. `projected` is a projector's size, where 1 is 720p."""
    zoom = 1.3 * projected if projected else 0.85 if here().is_figure else 1
    along = chart.along
    marks = list(_marks(chart, guess))
    plot = 165 if here().is_figure else 275
    height = round(420 * projected if projected else zoom * (plot + _ROW * max(1, len(marks))))
    layout = _layout(chart, marks, crowds or {}, zoom) | {"height": height}
    # Above the labels. Its place is a share of the plot, which has half the height or more.
    above = 1 + _ROW * zoom * len(marks) / (height / 2)
    layout["legend"] = {"orientation": "h", "y": above, "yanchor": "bottom", "itemclick": False}
    looks = zip(chart.curves, cycle(_LINES))
    named = {"showlegend": len(chart.curves) > 1}  # the axis names a lone curve
    traces = [
        *_bars(crowds or {}, along, zoom),
        *(_line(curve, look, along, zoom) | named for curve, look in looks),
        *(_point(mark, zoom) for mark in marks),
    ]
    figure = {"data": traces, "layout": layout}
    here().parts.append(
        ChartPart(kind="chart", figure=figure, description=description, width=width)
    )
    if not projected:
        _show_numbers(chart.curves, along)


def _marks(chart: Chart, guess: Point | None) -> Iterator[_Mark]:
    texts, axes = current_texts(), _AXES[chart.along]
    if guess:
        x, y = guess
        yield _Mark(texts("chart.your_guess"), axes.place(x), y, PURPLE, "diamond-open")
    if chart.answer:
        name, (x, y) = chart.answer
        yield _Mark(texts.say(name), axes.place(x), y, GREEN, "circle")


def _layout(chart: Chart, marks: Sequence[_Mark], crowds: Crowds, zoom: float) -> Part:
    """Labels go above the plot and guesses beside it, so at no width can one cover another."""
    curves, along = chart.curves, chart.along
    texts, axes = current_texts(), _AXES[along]
    xs = [*map(axes.place, (*curves[0].x, *axes.ticks)), *(mark.x for mark in marks)]
    low, high = min(xs), max(xs)
    margin = (high - low) * (0.05 if crowds or axes.ticks else 0.03)
    heights = [y for each in curves for y in (each.intervals[1] if each.intervals else each.y)]
    top = 1 if along == "position" else 1.1 * max(1.2, chart.goal or 0, *heights)
    floor = _STRIP + 0.03 if crowds and not axes.sideways else 0
    labels, shapes = [], []
    for row, mark in enumerate(marks):
        labels.append(_label(mark, (mark.x - low) / (high - low), row, zoom))
        # A line joins the mark to its label, and goes on to the class's guesses.
        line = {"type": "line", "layer": "below", "line": {"color": mark.colour, "width": 2}}
        pole = {"x0": mark.x, "x1": mark.x, "yref": "paper", "y1": 1.02 + 0.18 * row}
        shapes.append(line | pole | {"y0": _STRIP if floor else mark.y / top})
        if crowds and axes.sideways:
            level = {"xref": "paper", "x0": 0, "x1": 1 - _STRIP, "y0": mark.y, "y1": mark.y}
            shapes.append(line | level)
    if axes.y_title == "chart.speedup":
        across = {"xref": "paper", "x0": 0, "x1": 1, "y1": 1}
        tint = {"fillcolor": VERMILION, "opacity": 0.07, "line": {"width": 0}}
        shapes += [
            across | {"type": "rect", "y0": 0} | tint,
            across | {"type": "line", "y0": 1, "line": {"color": GREY, "dash": "dot", "width": 2}},
        ]
        corner = {"x": high, "y": 0, "xanchor": "right", "yanchor": "bottom", "showarrow": False}
        labels.append(corner | {"text": texts("chart.slower")})
    if chart.goal:
        level = {
            "type": "line",
            "xref": "paper",
            "x0": 0,
            "x1": 1,
            "y0": chart.goal,
            "y1": chart.goal,
        }
        shapes.append(level | {"line": {"color": ORANGE, "dash": "dash", "width": 3}})
        end = {"x": high, "y": chart.goal, "xanchor": "right", "yanchor": "bottom"}
        labels.append(end | {"text": texts("chart.goal", goal=chart.goal), "showarrow": False})
    axis = {"fixedrange": True, "gridcolor": _GRID, "zeroline": False, "automargin": True}
    x_format: Part = {"tickformat": ".0%"} if along == "acceptance" else {"dtick": 1}
    if axes.ticks:
        x_format = {"tickvals": list(map(axes.place, axes.ticks)), "ticktext": axes.ticks}
    x_axis = {"title": {"text": texts(axes.x_title)}, "range": [low - margin, high + margin]}
    y_format = {"tickformat": ".0%"} if along == "position" else {"ticksuffix": "×"}
    y_axis = {"title": {"text": texts(axes.y_title)}, "range": [0, top], "domain": [floor, 1]}
    layout: Part = {
        "template": {"layout": {}},
        "margin": {"l": 10, "r": 10, "t": 8 + _ROW * zoom * len(marks), "b": 10},
        "font": {"family": "Source Sans, sans-serif", "size": 17 * zoom, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "separators": texts("language.decimal") + " ",
        "showlegend": len(curves) + len(crowds) > 1,
        "barmode": "overlay",
        "shapes": shapes,
        "annotations": labels,
        "xaxis": axis | x_axis | x_format | {"tickangle": 0},
        "yaxis": axis | y_axis | y_format,
    }
    # The longest bar is 1, and the rest of the strip is for its count.
    strip = {"visible": False, "fixedrange": True}
    if crowds and axes.sideways:
        layout["xaxis"]["domain"] = [0, 0.99 - _STRIP]
        layout["xaxis2"] = strip | {"domain": [1 - _STRIP, 1], "range": [0, 1.3]}
    elif crowds:
        layout["xaxis"]["anchor"] = "y2"
        layout["yaxis2"] = strip | {"domain": [0, _STRIP], "range": [0, 1.55]}
    return layout


def _line(curve: Curve, look: tuple[str, str], along: Along, zoom: float) -> Part:
    whiskers = {}
    if curve.intervals:
        below, above = (
            [abs(a - b) for a, b in zip(ends, curve.y, strict=True)] for ends in curve.intervals
        )
        whiskers = {"error_y": {"array": above, "arrayminus": below, "width": 7, "color": look[0]}}
    return whiskers | {
        "type": "scatter",
        "x": [_AXES[along].place(x) for x in curve.x],
        "y": list(curve.y),
        "name": current_texts().say(curve.name),
        "mode": "lines" if along == "acceptance" else "lines+markers",
        "line": {"color": look[0], "width": 4 * zoom, "dash": look[1]},
        "marker": {"size": 9 * zoom},
        "customdata": list(curve.x),
        "hovertemplate": _AXES[along].hover + "<extra></extra>",
    }


def _point(mark: _Mark, zoom: float) -> Part:
    look = {"color": mark.colour, "size": 17 * zoom, "symbol": mark.symbol, "line": {"width": 3}}
    at = {"type": "scatter", "x": [mark.x], "y": [mark.y], "name": mark.name, "mode": "markers"}
    return at | {"marker": look, "cliponaxis": False, "showlegend": False, "hoverinfo": "skip"}


def _label(mark: _Mark, across: float, row: int, zoom: float) -> Part:
    """A flag above the plot. Each has a row of its own, and points away from the nearer edge."""
    side = -1 if across < 1 / 3 else 1 if across > 2 / 3 else 0
    return {
        "x": mark.x,
        "xanchor": ("left", "center", "right")[side + 1],
        "xshift": 6 * side * zoom,
        "yref": "paper",
        "y": 1,
        "yanchor": "bottom",
        "yshift": _ROW * zoom * row,
        "text": f"<b> {mark.name} </b>",
        "font": {"color": "#fff", "size": 15 * zoom},
        "bgcolor": mark.colour,
        "borderpad": 0,
        "showarrow": False,
    }


def _bars(crowds: Crowds, along: Along, zoom: float) -> Iterator[Part]:
    """Guesses, vote beside vote, in a strip that shares an axis with the curves."""
    axes = _AXES[along]
    sideways = axes.sideways
    binned: dict[str, Counter[float]] = {name: Counter() for name in crowds}
    for name, crowd in crowds.items():
        for point, count in crowd.items():
            value = point[sideways]
            binned[name][round(value / axes.step) * axes.step if axes.step else value] += count
    most = max((count for counts in binned.values() for count in counts.values()), default=1)
    looks = ((ORANGE, {"shape": "/", "fillmode": "overlay"}), (PURPLE, {}))[-len(crowds) :]
    for index, (name, counts) in enumerate(binned.items()):
        places = [axes.place(guess) for guess in counts]
        lengths = [n / most for n in counts.values()]
        colour, pattern = looks[index]
        yield {
            "type": "bar",
            "x": lengths if sideways else places,
            "y": places if sideways else lengths,
            "orientation": "h" if sideways else "v",
            **({"xaxis": "x2"} if sideways else {"yaxis": "y2"}),
            "width": axes.bar / len(crowds),
            "offset": axes.bar * (index / len(crowds) - 0.5),
            "name": name,
            "marker": {"color": colour, "pattern": pattern, "line": {"color": INK, "width": 1}},
            "text": list(counts.values()),
            "textfont": {"size": (13 if sideways else 16) * zoom},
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
    header = [texts(_AXES[along].x_title), *(texts.say(curve.name) for curve in curves)]
    prose.show(prose.table(texts("chart.numbers"), header, rows))
