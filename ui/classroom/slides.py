"""The slides that are not polls. Most show a figure of the lesson, driven by the clicker."""

from collections.abc import Callable
from urllib.parse import urlencode

from lesson.classroom import vote_export
from lesson.questions.bets import TOKENS_CHECKED
from ui.classroom import invitation, live
from ui.classroom.deck import CUTS, Beat
from ui.drawing import current_texts, here
from ui.kit import prose
from ui.kit.prose import link, paragraph, tag
from ui.kit.views import view
from ui.screens import home

Show = Callable[[Beat], None]


def figure(section: str, draw: Show, lede: bool = False) -> Show:
    """Under the title that the lesson has in `section` of the texts."""

    def show(beat: Beat) -> None:
        prose.heading(section, lede=lede, count=TOKENS_CHECKED)
        draw(beat)

    return show


def live_run(recording: str, *warnings: str) -> Show:
    def show(beat: Beat) -> None:
        prose.heading(f"teach.{beat.slide.name}", lede=False)
        if beat.name == "ready":
            live.show_prompt(recording)
        else:
            live.show_run(recording, recorded=beat.recorded, warnings=warnings)

    return show


def welcome(beat: Beat) -> None:
    texts, room = current_texts(), here().host.classroom
    prose.show(tag("h1", texts.html("teach.welcome.title"), css="cover", tabindex=-1))
    home.show_cast()
    words = [paragraph("teach.welcome.lede", "big-prompt")]
    if beat.resume:
        href, slide = f"?{urlencode(beat.resume)}", texts(f"teach.plan.{beat.resume['step']}")
        words.append(
            link(texts("teach.welcome.resume"), href, "button primary", data_keep="replace")
        )
        words.append(paragraph("teach.welcome.unfinished", "aside", slide=slide))
    else:
        cuts = {str(each): texts("teach.minutes", count=each) for each in CUTS}
        words.append(prose.pills("cut", cuts, str(beat.cut), texts("teach.welcome.length")))
        words.append(paragraph("teach.welcome.keys", "aside"))
    card = invitation.to_join(with_choices=True)
    prose.show(tag("div", tag("div", *words), card, css="poll welcome"))
    if room:
        phones = not here().host.in_browser
        view(
            "class-status",
            texts=["teach.status"],
            on_action=lambda _: room.new_class(),
            phones=phones,
        )


def end(beat: Beat) -> None:
    texts = current_texts()
    prose.heading("teach.end", lede=False)
    home.show_takeaways()
    words = [paragraph("teach.end.onward")]
    if room := here().host.classroom:
        results = room.results_address(texts)
        export = link(texts("teach.end.export"), results, "button", download=vote_export.FILE_NAME)
        words.append(tag("div", export, css="actions"))
    prose.show(tag("div", tag("div", *words), invitation.to_take_home(), css="poll end"))
    if here().host.key == "typed":
        view("presenter-key", texts=["teach.key"], unlocked=True)
