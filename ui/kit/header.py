"""The navigation: the main path and how far along it you are, the deeper pages, the switches."""

import time
from html import escape
from urllib.parse import urlencode

from lesson.course import DEEPER, MAIN_PATH, PAGES, Page
from lesson.progress import review, skills
from lesson.texts import languages, texts_for
from ui import progress_store
from ui.drawing import THEMES, current_texts, here
from ui.kit.prose import address, link, tag


def header(current: str) -> str:
    texts, progress = current_texts(), progress_store.known_progress()

    def is_current(page: Page) -> str | None:
        return "page" if page.name == current else None

    def stop(number: int, page: Page) -> str:
        done = skills.is_done(page, progress)
        return tag(
            "a",
            tag("span", "✓" if done else str(number), css="number", aria_hidden="true"),
            tag("span", escape(texts(f"site.page.{page.name}")), css="name"),
            tag("span", escape(f"({texts('site.done')})"), css="unseen") if done else "",
            href=address(page.name),
            css="done" if done else None,
            aria_current=is_current(page),
        )

    stops = (stop(number, page) for number, page in enumerate(MAIN_PATH, start=1))
    deeper = (
        link(texts(f"site.page.{page.name}"), address(page.name), aria_current=is_current(page))
        for page in DEEPER
    )
    licences = link(texts("site.licences"), "./licences/", target="_blank") * here().host.in_browser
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
        tag(
            "details",
            tag("summary", escape(texts("site.more"))),
            tag("nav", *deeper, licences, aria_label=texts("site.deeper")),
        ),
        tag("div", share, theme_switch(), css="tools"),
        tag("nav", *switches, css="languages", aria_label=texts("site.language")),
        css="site",
    )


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
