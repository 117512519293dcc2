"""Charts in the lesson's look, as the plain dictionaries that plotly.js takes."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from lesson.charts import Along, Chart, Curve, Point
from ui.drawing import current_texts, here
from ui.host import Figure
from ui.kit import prose

Part = dict[str, Any]  # of a figure
Crowds = Mapping[str, Counter[Point]]  # by the name of a vote: how many of the class guessed each

# Okabe-Ito, darkened for contrast. assets/css/base.css has the same values.
BLUE, GREEN, VERMILION, PURPLE = "#005a94", "#00694b", "#b03f00", "#8f3f6d"
INK, GREY = "#1d2430", "#59616e"
ORANGE = "#e69f00"  # too light for text
_LINES = ((BLUE, "solid"), (GREY, "dash"), (GREEN, "dot"))


@dataclass(frozen=True)
class _Axes:
    x_title: str
    y_title: str = "chart.speedup"
    bar: float = 0.8  # the room for one bar of guesses
    place: Callable[[float], float] = float
    step: float | None = None  # to which a class's guesses are rounded
    answer_below: bool = False  # where its label goes if there is no guess to avoid
    ticks: tuple[int, ...] = ()
    hover: str = "%{customdata}: %{y:.2f}×"


_DOUBLINGS = (2, 4, 8, 16, 32, 64, 128, 256)
_AXES = {
    "acceptance": _Axes("tokens.acceptance", bar=0.045, step=0.05, hover="%{x}: %{y:.2f}×"),
    "window": _Axes("tokens.window"),
    "tokens": _Axes("chart.tokens", "chart.time", 0.42, step=0.5, answer_below=True),
    "users": _Axes("chart.users", bar=0.36, place=math.log2, answer_below=True, ticks=_DOUBLINGS),
    "position": _Axes("chart.position", "chart.right", hover="%{y:.0%}"),
}


@dataclass(frozen=True)
class _Mark:
    name: str
    x: float
    y: float
    colour: str
    symbol: str
    above: bool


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
    zoom, along = 1.3 * projected if projected else 1, chart.along
    marks = list(_marks(chart, guess))
    layout = _layout(chart.curves, marks, crowds or {}, along, zoom)
    layout["height"] = round(420 * projected) if projected else 300
    traces = [
        *_bars(crowds or {}, along, layout["yaxis"]["range"][1]),
        *(_line(curve, look, along, zoom) for curve, look in zip(chart.curves, cycle(_LINES))),
        *(_point(mark, zoom) for mark in marks),
    ]
    here().elements.append(Figure({"data": traces, "layout": layout}, description, width))
    if not projected:
        _show_numbers(chart.curves, along)


def _marks(chart: Chart, guess: Point | None) -> Iterator[_Mark]:
    """Their labels point away from each other."""
    texts, axes = current_texts(), _AXES[chart.along]
    above = guess[1] > chart.answer[1][1] if guess and chart.answer else axes.answer_below
    if guess:
        x, y, above = axes.place(guess[0]), guess[1], above or not chart.answer
        yield _Mark(texts("chart.your_guess"), x, y, PURPLE, "diamond-open", above)
    if chart.answer:
        name, (x, y) = chart.answer
        yield _Mark(texts.say(name), axes.place(x), y, GREEN, "circle", not above)


def _layout(
    curves: Sequence[Curve], marks: Sequence[_Mark], crowds: Crowds, along: Along, zoom: float
) -> Part:
    texts, axes = current_texts(), _AXES[along]
    xs = [*map(axes.place, (*curves[0].x, *axes.ticks)), *(mark.x for mark in marks)]
    low, high = min(xs), max(xs)
    margin = (high - low) * (0.05 if crowds or axes.ticks else 0.03)
    top = 1 if along == "position" else 1.15 * max(1.2, *(y for curve in curves for y in curve.y))
    labels = [_label(mark, (mark.x - low) / (high - low), mark.y / top, zoom) for mark in marks]
    shapes = []
    if axes.y_title == "chart.speedup":
        across = {"xref": "paper", "x0": 0, "x1": 1, "y1": 1}
        tint = {"fillcolor": VERMILION, "opacity": 0.07, "line": {"width": 0}}
        shapes = [
            across | {"type": "rect", "y0": 0} | tint,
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


def _line(curve: Curve, look: tuple[str, str], along: Along, zoom: float) -> Part:
    return {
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
    return at | {"marker": look, "showlegend": False, "hoverinfo": "skip"}


def _label(mark: _Mark, across: float, up: float, zoom: float) -> Part:
    beside = up < 0.2 and not mark.above  # below it, the label would cover the axis
    return {
        "x": mark.x,
        "y": mark.y,
        "text": f"<b>{mark.name}</b>",
        "font": {"color": mark.colour},
        "bgcolor": "rgba(255, 253, 249, 0.85)",
        "xanchor": "left" if across < 0.2 else "right" if across > 0.8 else "center",
        "xshift": 36 * zoom * beside,
        "yshift": (16 if beside else 24 if mark.above else -24) * zoom,
        "showarrow": False,
    }


def _bars(crowds: Crowds, along: Along, top: float) -> Iterator[Part]:
    """Guesses, vote beside vote. Guesses at a time lie on their side, beside the true one."""
    axes, sideways = _AXES[along], along == "tokens"
    binned: dict[str, Counter[float]] = {name: Counter() for name in crowds}
    for name, crowd in crowds.items():
        for point, count in crowd.items():
            value = point[sideways]
            binned[name][round(value / axes.step) * axes.step if axes.step else value] += count
    most = max((count for counts in binned.values() for count in counts.values()), default=1)
    looks = ((ORANGE, {"shape": "/", "fillmode": "overlay"}), (PURPLE, {}))[-len(crowds) :]
    for index, (name, counts) in enumerate(binned.items()):
        places = [axes.place(guess) for guess in counts]
        lengths = [n / most * (2.5 if sideways else 0.33 * top) for n in counts.values()]
        colour, pattern = looks[index]
        yield {
            "type": "bar",
            "x": lengths if sideways else places,
            "y": places if sideways else lengths,
            "orientation": "h" if sideways else "v",
            "base": next(iter(crowds[name]))[0] if sideways else 0,
            "width": axes.bar / len(crowds),
            "offset": axes.bar * (index / len(crowds) - 0.5),
            "name": name,
            "marker": {"color": colour, "pattern": pattern, "line": {"color": INK, "width": 1}},
            "text": list(counts.values()),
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
