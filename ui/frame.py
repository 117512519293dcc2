"""One request from a tab: its actions, then its page, inside what surrounds every page."""

import logging
import re
import secrets
from collections.abc import Callable

from lesson.course import PAGES
from lesson.progress.record import PROGRESS_FORMAT, Progress
from lesson.texts import Texts
from ui import actions, progress_store
from ui.drawing import THEMES, Drawing, Screens, Wait, current_texts, drawing_on
from ui.host import Host
from ui.kit import prose, url
from ui.kit.header import header, theme_switch, whole_lesson_link
from ui.kit.prose import tag
from ui.kit.steps import Step
from ui.kit.views import view
from ui.parts import Part

# Where a learner is likely to stop for the day, or has work that took long.
_STOPPING_PAGES, _STOPPING_STEPS = ("code", "review", "progress"), ("prove", "card")


def respond(host: Host, screens: Screens, message: actions.Message | None = None) -> list[Part]:
    with drawing_on(Drawing(host, screens)):
        if message:
            actions.receive(message, _draw)
        tab = actions.tab()
    with drawing_on(Drawing(host, screens)) as page:
        page.arrived = _place(page.address) != _place(tab.drawn or "")
        if _draw(page):
            tab.drawn, tab.handlers = page.address, page.handlers
            _offer_progress_file(page)
        else:
            prose.say("site.link.loading", "loading")
        body, page.parts = page.parts, []
        _show_top(page)  # before the reply, since the header knows when a review falls due
        top, page.parts = page.parts, []
        # The serial number makes every reply news, even one that says the same.
        reply = actions.reply() | {"expires": page.expires, "serial": secrets.token_hex(4)}
        texts = ["terms", "site.term", "site.link", "site.share"]
        view(
            "host/shell",
            texts=texts,
            page=host.page,
            title=title(host.page, page.texts),
            reply=reply,
        )
        return [*page.parts, *top, *body]


def respond_or_apologise(
    host: Host, screens: Screens, message: actions.Message | None
) -> list[Part]:
    """If a screen fails, the header stays and the actions are still answered."""
    try:
        return respond(host, screens, message)
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        return respond(host, replaced(screens, _apologise))


def replaced(screens: Screens, draw: Callable[[Step], None]) -> Screens:
    return {page: dict.fromkeys(steps, draw) for page, steps in screens.items()}


def _apologise(_: Step) -> None:
    prose.show(prose.notice(current_texts()("errors.unexpected"), problem=True))


def _draw(page: Drawing) -> bool:
    """Returns whether the page is complete."""
    name, screens = page.host.page, page.screens[page.host.page]
    asked = url.one_of("step", screens) if len(screens) > 1 else None
    step = asked or PAGES[name].opens_at or next(iter(screens))
    try:
        screens[step](Step(PAGES[name], step))
    except Wait:
        return False
    return True


def _offer_progress_file(page: Drawing) -> None:
    """Last on the page, so that nothing moves when it appears."""
    host, risk = page.host, progress_store.store().risk
    if page.is_figure or host.page == "teach" or progress_store.known_progress() == Progress():
        return
    may_stop = host.page in _STOPPING_PAGES or host.query.get("step") in _STOPPING_STEPS
    if risk == "blocked" or (risk and may_stop):
        file_name = f"{PROGRESS_FORMAT.name}.json"
        view("course/safekeeping", texts=["progress.risk"], risk=risk, file_name=file_name)


def _show_top(page: Drawing) -> None:
    """One part with or without notices: one that came and went would remount all below it."""
    texts, host, parts = page.texts, page.host, []
    if page.is_figure:
        parts.append(whole_lesson_link())
    elif host.page != "teach" or host.key == "missing":
        parts.append(header(host.page))
        if (store := progress_store.store()).unreadable and not store.unsaved:
            where = "in_platform" if host.in_platform else "progress"
            parts.append(prose.notice(texts(f"site.unreadable_{where}")))
    else:
        parts.append(tag("div", theme_switch(), css="in-deck"))
    if "lang" in host.query and not page.chosen_language:
        url.ignore("lang")
    url.one_of("theme", THEMES)
    url.one_of("figure", ["0", "1"])
    if ignored := page.ignored.values():
        said = texts("site.bad_url", count=len(ignored), values=", ".join(ignored))
        parts.append(prose.notice(said))
    prose.show(*parts)


def _place(address: str) -> list[str]:
    """A change of language or theme is not a move, so it stops no run and reopens no vote."""
    parts = re.split("[?&]", address)
    return [part for part in parts if part and not part.startswith(("lang=", "theme="))]


def title(page: str, texts: Texts) -> str:
    return f"{texts(f'site.page.{page}')} · Draftlab"
