"""The navigation: this part of the course, the contents with what is done, and the switches."""

import time
from html import escape
from urllib.parse import urlencode

from lesson.course import COURSE, OTHERS, PAGES, PART_ONE, PART_TWO, PARTS, Page
from lesson.progress import review, skills
from lesson.texts import languages, texts_for
from ui import progress_store
from ui.drawing import THEMES, current_texts, here
from ui.kit.prose import address, link, paragraph, tag


def header(current: str) -> str:
    texts, progress = current_texts(), progress_store.known_progress()
    part = PART_TWO if PAGES[current] in PART_TWO else PART_ONE
    stops = (_stop(page, current) for page in part)
    switches = (
        link(texts_for(code)("language.name"), f"?lang={code}", lang=code, data_keep="replace")
        for code in languages()
        if code != texts.language
    )
    share = tag("button", css="icon", type="button", data_share="", title=texts("site.share.title"))
    now = int(time.time())
    due = [name for _, name in review.due_now(progress, now)]
    for falls_due, _ in review.schedule(progress)[len(due) :][:1]:
        here().expire_in(falls_due - now)
    to_review = address("review", question=next(iter(due), None))
    return tag(
        "header",
        link("Draftlab", address("home"), "brand", translate="no"),
        tag("nav", *stops, css="path", aria_label=texts("site.main_path")),
        link(texts("site.due", count=len(due)), to_review, "due", data_count=len(due))
        if due
        else "",
        tag("details", tag("summary", escape(texts("site.contents"))), _contents(current)),
        tag("div", share, theme_switch(), css="tools"),
        tag("nav", *switches, css="languages", aria_label=texts("site.language")),
        css="site",
    )


def _stop(page: Page, current: str) -> str:
    texts, done = current_texts(), skills.is_done(page, progress_store.known_progress())
    return tag(
        "a",
        tag("span", "✓" if done else str(COURSE.index(page) + 1), css="number", aria_hidden="true"),
        tag("span", escape(texts(f"site.page.{page.name}")), css="name"),
        tag("span", escape(f"({texts('site.done')})"), css="unseen") if done else "",
        href=address(page.name, step=page.menu_opens_at),
        css="done" if done else None,
        aria_current="page" if page.name == current else None,
    )


def _contents(current: str) -> str:
    texts = current_texts()
    columns = {name: [_stop(page, current) for page in pages] for name, pages in PARTS.items()}
    columns["others"] = [link(texts(f"site.page.{p.name}"), address(p.name)) for p in OTHERS]
    columns["others"].append(link(texts("site.own_server"), address("serving", step="flags")))
    if here().host.in_browser:
        licences = "./licences.html" if here().host.in_platform else "./licences/"
        columns["others"].append(link(texts("site.licences"), licences, target="_blank"))
    drawn = (tag("div", paragraph(f"site.part.{name}"), *links) for name, links in columns.items())
    return tag("nav", *drawn, css="contents", aria_label=texts("site.contents"))


def theme_switch() -> str:
    names = {theme: current_texts()(f"site.theme.{theme}") for theme in THEMES}
    return "".join(
        link("", f"?theme={theme}", f"icon to-{theme}", data_keep="replace", title=name)
        for theme, name in names.items()
    )


def whole_lesson_link() -> str:
    """What a figure has instead of the header. It leads to the same screen, with all around it."""
    host = here().host
    query = {name: value for name, value in host.query.items() if name != "figure"}
    href = f"./{PAGES[host.page].path}?{urlencode(query)}"
    return link(current_texts()("site.whole_lesson"), href, "whole-lesson", target="_blank")
