"""One printable page: on or off, what that rests on, the flags, and how to confirm it."""

from dataclasses import asdict, replace
from html import escape

from lesson import published
from lesson.charts import Chart, Curve
from lesson.serving import decision, engines, estimate, roofline
from lesson.serving.decision import Decision
from lesson.texts import Phrase
from sim.errors import DraftlabError
from ui.drawing import current_texts, here
from ui.kit import charts, prose, url
from ui.kit.prose import paragraph, tag
from ui.kit.views import view
from ui.screens.serving_form import ANY, Asked, ServerForm

_PRINTABLE, _MOST_PLOTTED = 660, 256


def show() -> None:
    texts, form = current_texts(), ServerForm.from_url()
    try:
        asked = form.read()
        decided = decision.decide(asked.server, asked.window, asked.measured)
    except DraftlabError as error:
        prose.show(tag("div", prose.notice(texts.error(error), problem=True), css="decision"))
        return form.show()
    server = asked.server
    values = asdict(decided) | {
        "users": server.users,
        "now": asked.window,
        "margin": estimate.margin(server.users),
    }
    values |= {name: form.label(name) for name in ("model", "gpu")}
    prose.show(_headline(decided, asked, values))
    form.show()
    prose.show(_title("flags" if decided.on else "flags_anyway"), _flags(form, decided.window))
    confirm = (tag("li", texts.html(f"serving.verdict.confirm_{n}", **values)) for n in (1, 2, 3))
    prose.show(
        tag(
            "div",
            tag("section", _title("assumptions"), tag("ul", *_assumptions(form, asked, decided))),
            tag("section", _title("confirm"), tag("ol", *confirm)),
            css="side-by-side grounds",
        )
    )
    prose.show(_title("tested"), *_against_the_test())
    _show_chart(server, decided)
    view("print", label=texts("serving.verdict.print"))


def _title(name: str) -> str:
    return tag("h2", current_texts().html(f"serving.verdict.{name}"), css="small")


def _headline(decided: Decision, asked: Asked, values: dict[str, object]) -> str:
    texts, most = current_texts(), decided.most_users
    beyond = "on" if decided.on else "elsewhere" if most else "never"
    beyond = "full" if decided.on and decided.limited_by_memory else beyond
    said = [texts.html(f"serving.verdict.because.{beyond}", **values)]
    if not decided.on and decided.estimated >= decision.WORTH_IT:
        said.append(texts.html("serving.verdict.too_close", **values))
    if max(most, asked.server.users) > (tested := published.LOADS[-1]):
        said.append(texts.html("serving.verdict.untested", tested=tested))
    if decided.window != asked.window:
        said.append(texts.html("serving.verdict.now", **values))
    calibrated = asked.measured and decided.overhead > 0
    if asked.measured and not calibrated:
        said.append(texts.html("serving.verdict.no_overhead"))
    if not ("model" in here().host.query or "gpu" in here().host.query):
        said.append(texts.html("serving.verdict.unchosen", **values))
    band = "–".join(dict.fromkeys(map(str, (decided.fewest_users, most)))) if most else "–"
    span = "–".join(dict.fromkeys(texts.number(x, "2") for x in (decided.estimated, decided.bound)))
    findings = (
        prose.finding(
            texts(f"serving.verdict.{'on' if decided.on else 'off'}"),
            "serving.verdict.at_this_load",
            "on" if decided.on else "off",
            data_testid="decision",
        ),
        prose.finding(band, "serving.verdict.most_users", data_testid="most-users"),
        prose.finding(str(decided.window), "serving.verdict.window", data_testid="window"),
        prose.finding(
            f"{span}×",
            f"serving.verdict.{'calibrated' if calibrated else 'range'}",
            data_testid="range",
        ),
    )
    return tag(
        "div",
        tag("div", *findings, css="findings"),
        tag("p", " ".join(said), css="remark", role="status"),
        css="decision",
    )


def _flags(form: ServerForm, window: int) -> str:
    sections = []
    for engine, version in engines.VERSIONS.items():
        if form.chosen["engine"] not in (ANY, engine):
            continue
        name = escape(engines.NAMES[engine])
        title = tag("h3", name, " ", tag("small", escape(version)))
        command = engines.flags(engine, form.chosen["drafter"], window)
        note = paragraph(
            f"serving.flags.{engine.replace('.', '_') if command else 'none'}", "aside"
        )
        code = tag("pre", escape(command), translate="no", lang="en") if command else ""
        sections.append(tag("section", title, code, note))
    return tag("div", *sections, css="flags") + paragraph("serving.flags.untested", "aside")


def _assumptions(form: ServerForm, asked: Asked, decided: Decision) -> list[str]:
    server = asked.server
    model, chip, drafter = server.model, server.chip, server.drafter
    values = asdict(drafter) | {
        "parameters": model.parameters / 1e9,
        "active": model.active / 1e9,
        "bits": model.bits,
        **{name: form.label(name) for name in ("drafter", "model", "gpu")},
        "cards": asked.cards,
        "users": server.users,
        "context": server.context,
        "held": server.bytes_held / 1e9,
        "memory": chip.memory_bytes / 1e9,
        "bandwidth": chip.bytes_per_second / 1e9,
        "tflops": chip.operations_per_second / 1e12,
        "overhead": 1000 * decided.overhead,
        "measured": 1000 * asked.measured[0] if asked.measured else 0,
    }
    applies = {
        "drafter": True,
        "sparse": drafter.share < 1 or not drafter.size,
        "uneven": url.one_of("uneven", ["1"]),
        "model": True,
        "experts": model.in_experts,
        "hardware": True,
        f"timed_{form.chosen['timed']}" if asked.measured else "not_timed": True,
        "left_out": True,
    }
    return [
        tag("li", current_texts().html(f"serving.assumes.{name}", **values))
        for name, so in applies.items()
        if so
    ]


def _against_the_test() -> tuple[str, str]:
    texts, points = current_texts(), estimate.against_the_test()
    cells = {
        "users": [str(each.users) for each in points],
        "measured": [texts.number(each.measured, "2") for each in points],
        "estimated": [texts.number(each.estimated, "2") for each in points],
        "error": [texts.number(each.error, "%") for each in points],
    }
    rows = (
        tag(
            "tr",
            tag("th", texts.html(f"serving.verdict.row.{name}"), scope="row"),
            *(tag("td", escape(cell)) for cell in row),
        )
        for name, row in cells.items()
    )
    values = {"first": points[0].users, "worst": max(each.error for each in points)}
    table = tag("div", tag("table", *rows), css="held", tabindex=0)
    return paragraph("serving.verdict.test", None, **values), table + paragraph(
        "serving.guess.source", "aside"
    )


def _show_chart(server: roofline.Server, decided: Decision) -> None:
    loads = [replace(server, users=n) for n in roofline.USERS if n <= _MOST_PLOTTED]
    loads = [each for each in loads if each.fits]
    users, window = [each.users for each in loads], decided.window
    estimated = [estimate.speedup(each, window, decided.overhead) for each in loads]
    bounds = [max(each.speedup(window), gain) for each, gain in zip(loads, estimated, strict=True)]
    cautious = [gain / (1 + estimate.margin(n)) for gain, n in zip(estimated, users, strict=True)]
    curves = [
        Curve(Phrase("serving.verdict.cautious"), users, cautious),
        Curve(Phrase("serving.verdict.row.estimated"), users, estimated),
        Curve(Phrase("serving.verdict.bound"), users, bounds),
    ]
    prose.show(tag("div", _title("by_load"), css="on-screen"))
    charts.show(
        Chart("users", curves), current_texts()("serving.verdict.by_load"), width=_PRINTABLE
    )
