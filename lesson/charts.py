"""A line chart as data, in no language and no colours yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from lesson.texts import Phrase

Along = Literal["acceptance", "window", "tokens", "users", "load", "position"]
Point = tuple[float, float]
RATES = [percent / 100 for percent in range(101)]


@dataclass(frozen=True)
class Curve:
    name: Phrase | str
    x: Sequence[float]
    y: Sequence[float]
    intervals: tuple[Sequence[float], Sequence[float]] | None = None  # their low and high ends


@dataclass(frozen=True)
class Chart:
    along: Along
    curves: Sequence[Curve]
    answer: tuple[Phrase, Point] | None = None  # of the question that the chart settles
    goal: float | None = None  # a speedup to reach


def plotted(name: Phrase | str, xs: Sequence[float], function: Callable[..., float]) -> Curve:
    return Curve(name, xs, [function(x) for x in xs])
