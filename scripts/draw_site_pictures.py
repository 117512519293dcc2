"""python -m scripts.draw_site_pictures: the static site's icons and previews, in assets/site."""

from html import escape

from playwright.sync_api import Browser

from benchmarks.stage import chromium, served
from lesson import ASSETS
from lesson.texts import languages, texts_for

FOLDER = ASSETS / "site"
# A phone may cut an icon to a circle, so the ground reaches the edges and the mark stays clear.
_ICON = '<body style="margin:0;background:#1d2430"><div style="padding:14vw;line-height:0">{}</div>'
_ONLY_THE_STAGE = """(stage, markup) => {
  const card = document.createElement("div");
  card.className = "dl";
  card.style.cssText = `position:fixed;inset:0;z-index:9999999;padding:18px 26px;display:grid;
    align-content:space-evenly;background:var(--paper)`;
  card.insertAdjacentHTML("afterbegin", markup);
  card.append(stage.cloneNode(true));
  document.body.append(card);
}"""


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with served() as server, chromium() as browser:
        for size in (192, 512):
            page = browser.new_page(viewport={"width": size, "height": size})
            page.set_content(_ICON.format((ASSETS / "icon.svg").read_text("utf-8")))
            page.screenshot(path=FOLDER / f"icon-{size}.png")
        for language in languages():
            _preview(browser, server.url, language)


def _preview(browser: Browser, url: str, language: str) -> None:
    """1200 × 630, of the first guided round once it has been judged."""
    texts = texts_for(language)
    page = browser.new_page(
        viewport={"width": 800, "height": 420}, device_scale_factor=1.5, reduced_motion="reduce"
    )
    page.goto(f"{url}simulator?step=round&theme=light&lang={language}")
    page.get_by_role("button", name=texts("player.step"), exact=True).click(click_count=2)
    page.locator(".card.rejected").wait_for()
    title = f'<h1 style="margin:0;font-size:27px">{escape(texts("site.title"))}</h1>'
    page.get_by_test_id("stage").evaluate(_ONLY_THE_STAGE, title)
    page.screenshot(path=FOLDER / f"preview-{language}.png")


if __name__ == "__main__":
    main()
