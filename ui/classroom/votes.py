"""A poll on the projector: the question and the count, and on reveal the guesses and the truth."""

from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from string import ascii_uppercase

from lesson import recordings
from lesson.classroom.polls import Poll, polls
from lesson.classroom.votes import Tally, VoteRound
from lesson.questions import bets
from lesson.questions.predictions import SEQUENCE
from server.presenter_routes import MOST_HANDS
from ui.classroom import invitation
from ui.kit import figures, prose
from ui.kit.figures import Along, Crowd, Curve, Mark
from ui.kit.language import current_texts
from ui.kit.prose import paragraph, tag
from ui.kit.run_views import provenance_line
from ui.kit.views import Action, view
from ui.screens import prediction, serving, why

Picture = tuple[list[Curve], Mark, Along, Callable[[int], float]]  # and where a guess is drawn


def show_question(name: str) -> None:
    texts, poll = current_texts(), polls()[name]
    labels = [poll.label(texts, answer) for answer in poll.answers]
    if poll.is_slider:
        ends = (tag("span", escape(label)) for label in (labels[0], labels[-1]))
        options = tag("p", *ends, css="scale")
    else:
        lettered = zip(ascii_uppercase, labels, strict=False)
        options = tag(
            "ul", *(tag("li", tag("b", a), escape(text)) for a, text in lettered), css="ballot"
        )
    question = tag("h2", escape(texts(poll.question, **poll.values)), css="question")
    prose.show(tag("div", tag("div", question, options), invitation.card("join"), css="poll"))


def show_count(
    name: str,
    shown: VoteRound | None,
    tallies: Sequence[Tally],
    on_action: Callable[[Action], None],
    *,
    counting: bool,
) -> None:
    """With the form for a show of hands, which can also be filled in after the reveal."""
    texts, poll = current_texts(), polls()[name]
    hands = next(
        (each.hands for each in tallies if shown and each.number == shown.number), Counter()
    )
    view(
        "class-count",
        texts=["teach.count"],
        on_action=on_action,
        round=shown and shown.id,
        is_open=shown and shown.is_open,
        counting=counting,
        slider=poll.is_slider,
        most=MOST_HANDS,
        hands=[(poll.label(texts, key), hands[key]) for key in poll.by_hand or poll.answers],
    )


def reveal(name: str, tallies: Sequence[Tally], scale: float) -> None:
    texts, poll = current_texts(), polls()[name]
    voted = sorted((each for each in tallies if each.counts), key=lambda each: each.number)
    answer = f"teach.answer.{name}"
    prose.show(tag("p", texts.html(answer, **poll.values), css="verdict good"))
    if not poll.is_slider:
        prose.show(_bars(poll, voted))
    else:
        curves, mark, along, place = _picture(name)
        crowds = []
        for tally in voted:
            binned: Counter[float] = Counter()
            for guess, count in tally.counts.items():
                binned[place(int(guess))] += count
            crowds.append(Crowd(_summary(poll, tally, voted), binned))
        description = texts(answer, **poll.values)
        figures.line_chart(
            curves, [mark], crowds, along=along, description=description, projected=scale
        )
    if name in ("time", "prompt"):
        measured = (
            recordings.recorded_pass_times() if name == "time" else recordings.recorded_run("code")
        )
        prose.show(provenance_line("recorded", measured.origin))
    elif name == "users":
        prose.show(paragraph("serving.guess.source", "aside"))


def _summary(poll: Poll, tally: Tally, voted: Sequence[Tally]) -> str:
    right = sum(count for answer, count in tally.counts.items() if poll.is_right(answer))
    which = tally.number if len(voted) > 1 else "only"
    return current_texts()(f"teach.vote_{which}", right=right, total=tally.counts.total())


def _bars(poll: Poll, voted: Sequence[Tally]) -> str:
    texts = current_texts()
    rows = [
        tag(
            "tr",
            tag("td"),
            *(tag("th", escape(_summary(poll, each, voted)), scope="col") for each in voted),
        )
    ]
    for answer in poll.answers:
        right = poll.is_right(answer)
        cells = [tag("th", "✓ " * right, escape(poll.label(texts, answer)), scope="row")]
        for tally in voted:
            count = tally.counts[answer]
            fill = tag("i", style=f"width:{count / tally.counts.total():.1%}")
            meter = tag(
                "span",
                tag("span", fill, css="track"),
                str(count),
                css="meter green" if right else "meter",
            )
            cells.append(tag("td", meter))
        rows.append(tag("tr", *cells, css="winner" if right else None))
    return tag("table", *rows, css="contest results")


def _picture(name: str) -> Picture:
    if name == "time":
        times = recordings.recorded_pass_times()
        truth = times.relative_time(bets.TOKENS_CHECKED)
        said = current_texts().number(truth, "1") + "×"
        mark = Mark(said, bets.TOKENS_CHECKED, truth, figures.GREEN, "circle", False)
        return why.pass_time_curves(times), mark, "tokens", lambda tenths: round(tenths / 5) / 2
    if name == "users":
        return serving.measured_curves(), serving.end_of_the_gain(), "users", float
    if name == "window":
        curves, (_, mark), _ = prediction.picture(SEQUENCE["window"], 1)
        return curves, mark, "window", float
    curves, (_, mark), _ = prediction.picture(SEQUENCE["costly"], 0)
    return curves, mark, "acceptance", lambda percent: round(percent / 5) / 20
