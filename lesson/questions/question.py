"""What a question is: data only, so that a page, a slide, a phone and an export all agree."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lesson.charts import Chart, Point
from lesson.course import Place
from lesson.texts import Phrase
from sim.records.run import Origin
from sim.simulator import Setting


@dataclass(frozen=True)
class Option:
    label: Phrase | str
    right: bool
    verdict: Phrase | None = None  # None for a bet, which a later screen settles
    point: Point | None = None  # on the question's chart
    setting: Setting | None = None  # that the option stands for, which the stage can play
    refuted_at: Place | None = None


@dataclass(frozen=True)
class Question:
    section: str  # of the texts, with the title and lede that pose it
    prompt: str  # a key
    options: Mapping[str, Option]  # stored answers and votes name these keys, so none may change
    values: Mapping[str, object] = field(default_factory=dict)  # for all its texts
    slider: str | None = None  # if the options are dragged through, the one to start at
    chart: Chart | None = None
    source: Origin | Phrase | None = None  # of the answer, where that was measured

    def relabelled(self, labels: Mapping[str, Phrase]) -> "Question":
        """For a screen whose picture already says what a poll's options have to spell out."""
        options = {key: replace(option, label=labels[key]) for key, option in self.options.items()}
        return replace(self, options=options)
