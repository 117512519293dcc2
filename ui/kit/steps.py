"""A page is a few screens, each with one idea. The URL says which, so F5 keeps your place."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from html import escape

from lesson.course import COURSE, PARTS, Page
from ui.drawing import current_texts, here
from ui.kit import prose
from ui.kit.prose import link, tag


@dataclass(frozen=True)
class Step:
    page: Page
    name: str

    @property
    def siblings(self) -> list[str]:
        """The page's screens that are on the path, or its extras if this is one of those."""
        if self.name in self.page.extras:
            return list(self.page.extras)
        absent = () if here().host.runs_a_model else self.page.with_a_model
        off_the_path = (*self.page.extras, *absent)
        return [name for name in here().screens[self.page.name] if name not in off_the_path]

    def show_instead(self, name: str) -> None:
        here().screens[self.page.name][name](replace(self, name=name))

    def introduce(
        self, text: str | None = None, /, *, asks: bool = False, **values: object
    ) -> None:
        """The title and the sentence under it, from `text` or from this step's own section.

        If that sentence `asks` the screen's question, an embedded figure keeps it.
        """
        texts = current_texts()
        section = text or f"{self.page.name}.{self.name}"
        if here().is_figure:
            prose.heading(section, lede=False, **values)
            if asks:
                prose.say(f"{section}.lede", "lede", **values)
            return
        prose.heading(section, lede=True, **values)
        if self.page in COURSE:
            tabs = (
                self._link_to(name, aria_current="step" if name == self.name else None)
                for name in self.siblings
            )
            last = next(part[-1] for part in PARTS.values() if self.page in part)
            number, count = (COURSE.index(page) + 1 for page in (self.page, last))
            where = tag(
                "span", texts.html("site.chapter", number=number, last=count), css="chapter"
            )
            nav = tag(
                "nav", where, *tabs, css=f"steps {self.page.name}", aria_label=texts("site.steps")
            )
            prose.show(nav, css="dl fixed")

    def show_next_button(self, *others: str) -> None:
        """The button to the next screen or page, after `others`, which are links of this screen."""
        if any(others):
            prose.show(tag("div", *others, css="actions"))
        if self.name in self.page.extras:
            self._offer_the_other_screens("site.back")
        elif self.name == self.siblings[-1]:
            self._offer_the_other_screens(f"{self.page.name}.extras")
        show_next(*self._following())

    def show_skip_link(self) -> None:
        """Past a puzzle that has not been answered."""
        if not here().is_figure:
            _show_onward(self._following()[1], "button", current_texts().html("site.skip_puzzle"))

    def _following(self) -> tuple[str, str]:
        """The name and the address of the next screen or page."""
        texts = current_texts()
        if later := self.siblings[self.siblings.index(self.name) + 1 :]:
            return texts(f"{self.page.name}.steps.{later[0]}"), f"?step={later[0]}"
        following = COURSE[COURSE.index(self.page) + 1 :]
        page = following[0].name if following else "progress"
        return texts(f"site.page.{page}"), prose.first_screen(page)

    def _offer_the_other_screens(self, label: str) -> None:
        left_out = (*self.siblings, *self.page.with_a_model)
        others = [name for name in here().screens[self.page.name] if name not in left_out]
        if others and not here().is_figure:
            title = tag("span", escape(current_texts()(label)))
            prose.show(tag("p", title, *map(self._link_to, others), css="extras"))

    def _link_to(self, name: str, **attributes: object) -> str:
        label = current_texts()(f"{self.page.name}.steps.{name}")
        return link(label, f"?step={name}", None, data_keep="push", **attributes)


def show_next(name: str, href: str) -> None:
    """An `href` that is only a query keeps the rest of this page's."""
    if here().is_figure:
        return
    label = escape(current_texts()("site.next")), tag("span", escape(f": {name}"), css="name")
    _show_onward(href, "button primary next", *label)


def _show_onward(href: str, css: str, *label: str) -> None:
    keep = prose.keeping(href, "push") if href.startswith("?") else {"href": href}
    prose.show(tag("div", tag("a", *label, css=css, **keep), css="onward"), css="dl fixed")


def screen(draw: Callable[[], None], **values: object) -> Callable[[Step], None]:
    """The usual screen: its title, one figure, and the button to the next."""

    def show(step: Step) -> None:
        step.introduce(None, asks=False, **values)
        draw()
        step.show_next_button()

    return show
