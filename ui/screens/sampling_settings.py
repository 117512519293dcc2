"""What the real pair shows about sampling: temperature and top-p, and a shared vocabulary."""

from html import escape
from typing import TypedDict

from lesson import measured
from lesson.runs import findings
from ui.drawing import current_texts
from ui.kit import prose
from ui.kit.prose import paragraph, tag
from ui.kit.run_views import Provenance, provenance
from ui.kit.views import view


class TemperatureView(TypedDict):
    odds: measured.Odds
    provenance: Provenance


def show_temperature() -> None:
    origin, odds = measured.odds()
    source = provenance("recorded", origin, findings.models(origin, current_texts()))
    data = TemperatureView(odds=odds, provenance=source)
    view("theory/temperature", texts=["sampling.temperature"], **data)
    prose.show(*(prose.footnote(f"sampling.temperature.{name}") for name in ("why", "hidden")))


def show_vocabulary() -> None:
    """Each guess, its number, and what the big model reads there."""
    texts, cases = current_texts(), []
    for name, tokens in measured.vocabularies().items():
        rows = (
            tag(
                "tr",
                tag("th", escape(texts(f"sampling.vocabulary.row.{row}")), scope="row"),
                *(tag("td", tag("span", escape(str(cell).strip()), css=css)) for cell in cells),
            )
            for row, css, cells in (
                ("meant", "token pending", tokens["meant"]),
                ("sent", None, tokens["sent"]),
                ("read", f"token {'accepted' if name == 'same' else 'rejected'}", tokens["read"]),
            )
        )
        title = tag("h2", texts.html(f"sampling.vocabulary.{name}"), css="small")
        cases.append(tag("div", title, tag("table", *rows, css="handover", translate="no")))
    prose.show(
        tag("div", *cases, css="side-by-side"), paragraph("sampling.vocabulary.why", "remark")
    )
