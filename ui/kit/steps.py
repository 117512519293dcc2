"""A page is a few screens, each with one idea. The URL says which, so F5 keeps your place."""

from dataclasses import dataclass
from html import escape

from lesson.course import MAIN_PATH, PAGES, Page
from ui.kit import prose, url
from ui.kit.language import current_texts
from ui.kit.prose import address, link, tag


@dataclass(frozen=True)
class Step:
    page: Page
    name: str

    def introduce(self, text: str | None = None, /, **values: object) -> None:
        """The title and the sentence under it, from `text` or from this step's own section."""
        texts = current_texts()
        section = text or f"{self.page.name}.{self.name}"
        tabs = (
            link(
                texts(f"{self.page.name}.steps.{step}"),
                f"?step={step}",
                data_keep="push",
                aria_current="step" if step == self.name else None,
            )
            for step in self.page.steps
        )
        title = tag("h1", escape(texts(f"{section}.title", **values)), tabindex=-1)
        nav = tag("nav", *tabs, css="steps", aria_label=texts("site.steps"))
        prose.show(
            tag("div", title, nav if self.page.steps else "", css="title-row"),
            prose.paragraph(f"{section}.lede", "lede", **values),
        )

    def lead_on(self, *extras: str) -> None:
        """The button to the next screen, or the next page, and any other links beside it."""
        texts = current_texts()
        later = self.page.steps[self.page.steps.index(self.name) + 1 :]
        following = MAIN_PATH[MAIN_PATH.index(self.page) + 1 :] if self.page in MAIN_PATH else ()
        onward = ""
        if later:
            label = texts("site.next", name=texts(f"{self.page.name}.steps.{later[0]}"))
            onward = link(label, f"?step={later[0]}", "button primary next", data_keep="push")
        elif following:
            page = following[0]
            label = texts("site.next", name=texts(f"site.page.{page.name}"))
            onward = link(label, address(page.name, step=page.steps[0]), "button primary next")
        else:
            onward = link(texts("site.page.explainer"), address("explainer"), "button next")
        prose.show(tag("div", onward, *extras, css="actions"))


def current_step(page_name: str) -> Step:
    page = PAGES[page_name]
    asked = url.one_of("step", page.steps) if page.steps else None
    return Step(page, asked or page.opens_at or next(iter(page.steps), "page"))
