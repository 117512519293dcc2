"""The page that an instructor prepares from, and the one that grades the homework."""

from html import escape

from lesson.classroom.deck import CUTS, Deck
from lesson.classroom.deck_file import built_in
from lesson.downloads import SCORM_PACKAGE, autograder_name
from ui.classroom import outline
from ui.drawing import current_texts, here
from ui.kit import prose
from ui.kit.prose import address, link, paragraph, tag
from ui.kit.steps import Step
from ui.kit.views import view

_OBJECTIVES = ("explain", "exact", "memory", "predict", "formula")
_ON_PAPER = ("notes", "handout", "print")


def plan(step: Step) -> None:
    step.introduce()
    own = here().host.deck
    decks = [_deck(own, None)] if own else []
    decks += [_deck(built_in(cut), cut) for cut in sorted(CUTS)]
    aims = _list("ul", "objectives", _OBJECTIVES)
    prose.show(
        _section("objectives", aims),
        _section("class", paragraph("prepare.class.lede"), tag("div", *decks, css="decks")),
        tag("div", _assigning_the_lesson(), _assigning_the_homework(), css="side-by-side"),
        tag(
            "div",
            _section("install", paragraph("prepare.install.lede"), _list("ol", "install", "123")),
            _section("wifi", paragraph("prepare.wifi.lede"), _list("ul", "wifi", "123")),
            css="side-by-side",
        ),
        css="dl preparing",
    )


def grade(step: Step) -> None:
    if here().host.key == "missing":
        prose.heading("teach.locked")
        return view("classroom/presenter-key", texts=["teach.key"], unlocked=False)
    step.introduce()
    view("grading/grades", texts=["prepare.grade", "code.python"])
    back = link(current_texts()("prepare.grade.back"), address("prepare"))
    prose.show(prose.footnote("prepare.grade.safe"), tag("p", back))


def _section(name: str, *parts: str) -> str:
    return tag("section", tag("h2", current_texts().html(f"prepare.{name}.title")), *parts)


def _list(element: str, section: str, items: str | tuple[str, ...]) -> str:
    texts = current_texts()
    return tag(element, *(tag("li", texts.html(f"prepare.{section}.{each}")) for each in items))


def _deck(deck: Deck, cut: int | None) -> str:
    texts = current_texts()
    title = texts("teach.minutes", count=cut) if cut else deck.title or texts("prepare.class.own")
    slides = (tag("li", escape(outline.label(slide, texts))) for slide in deck.slides)
    summary = tag("summary", texts.html("prepare.class.slides", count=len(deck.slides)))
    on_paper = (
        link(texts(f"prepare.class.{each}"), address("teach", cut=cut, view=each), target="_blank")
        for each in _ON_PAPER
    )
    return tag(
        "div",
        tag("h3", escape(title)),
        paragraph(f"prepare.class.for_{cut}") if cut else "",
        link(texts("prepare.class.present"), address("teach", cut=cut), "button primary"),
        tag("p", texts.html("prepare.class.to_print"), *on_paper, css="on-paper"),
        tag("details", summary, tag("ol", *slides)),
        css="deck-card",
    )


def _assigning_the_lesson() -> str:
    return _section(
        "lesson",
        paragraph("prepare.lesson.link"),
        _share("prepare.lesson.share", "home"),
        paragraph("prepare.lesson.scorm"),
        _download("prepare.lesson.download", SCORM_PACKAGE),
        prose.footnote("prepare.lesson.trust"),
    )


def _assigning_the_homework() -> str:
    texts = current_texts()
    grading = link(texts("prepare.homework.grade"), address("prepare", step="grade"), "button")
    return _section(
        "homework",
        paragraph("prepare.homework.set"),
        _share("prepare.homework.share", "code"),
        paragraph("prepare.homework.collect"),
        tag("p", grading),
        paragraph("prepare.homework.gradescope"),
        _download("prepare.homework.download", autograder_name(texts.language)),
    )


def _share(key: str, page: str) -> str:
    label = current_texts().html(key)
    return tag("p", tag("button", label, type="button", css="button", data_share=address(page)))


def _download(key: str, file: str) -> str:
    if not here().host.in_browser:
        return paragraph("prepare.only_on_a_site", "aside", file=file)
    return tag("p", link(current_texts()(key), f"./{file}", "button", download=file))
