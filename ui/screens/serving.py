"""The busy-server page's figures: the measured load test, the roofline and the engines' flags."""

from dataclasses import replace
from html import escape

from lesson import published
from lesson.serving import engines as serving
from lesson.serving import roofline
from sim import limits
from ui.kit import ask, figures, memory, prose, url
from ui.kit.figures import Curve, Mark
from ui.kit.language import current_texts
from ui.kit.prose import paragraph, tag
from ui.kit.views import view

_GUESS = ask.Slot("serving.users")
_USERS = limits.Limit(1, roofline.USERS[-1], whole=True)


def guess_users() -> bool:
    """Returns whether the guess is locked."""
    texts = current_texts()
    index = ask.drag(
        _GUESS,
        texts("serving.guess.question"),
        dict(enumerate(texts("serving.users", count=users) for users in serving.GUESSES)),
        len(serving.GUESSES) - 1,
        lambda index: serving.grade(serving.GUESSES[index]).right,
    )
    if index is None:
        return False
    users = serving.GUESSES[index]
    outcome = serving.grade(users)
    key = f"serving.guess.{outcome.sentence}"
    ask.tell(outcome.right, key, (), **outcome.values)
    marks = [figures.guess_mark(users, 1, above=False)]
    figures.line_chart(
        measured_curves(), marks, along="users", description=texts(key, **outcome.values)
    )
    return True


def measured_curves() -> list[Curve]:
    looks = {"EAGLE": (figures.BLUE, "solid"), "EAGLE-3": (figures.GREY, "dash")}
    return [
        Curve(name, published.LOADS, gains, *looks[name])
        for name, gains in published.UNDER_LOAD.items()
    ]


def end_of_the_gain() -> Mark:
    low, high = serving.where_the_gain_ends()
    said = current_texts()("serving.guess.mark", low=low, high=high)
    return Mark(said, (low + high) / 2, 1, figures.GREEN, "circle", False)


def show_roofline() -> None:
    texts = current_texts()
    options = {
        "size": {name: name for name in roofline.MODELS},
        "chip": {name: name for name in roofline.CHIPS},
        "context": {str(n): texts("serving.roofline.tokens", count=n) for n in serving.CONTEXTS},
        "drafter": {
            name: texts(f"serving.roofline.helper.{name}", acceptance=drafter.acceptance)
            for name, drafter in roofline.DRAFTERS.items()
        },
    }
    usual = {"size": "8B", "chip": "H100", "context": str(serving.CONTEXTS[0]), "drafter": "heads"}
    chosen = {name: url.one_of(name, options[name]) or usual[name] for name in options}
    server = roofline.Server(
        roofline.MODELS[chosen["size"]],
        roofline.CHIPS[chosen["chip"]],
        1,
        int(chosen["context"]),
        roofline.DRAFTERS[chosen["drafter"]],
    )
    loads, windows = server.by_load(), range(int(limits.WINDOW.high) + 1)
    users = url.number("users", _USERS, 1)
    like_the_test = replace(server, context=serving.LIKE_THE_TEST.context) == serving.LIKE_THE_TEST
    # The measurements would give the first screen's answer away.
    like_the_test &= _GUESS.name in memory.known_progress().answers
    view(
        "roofline",
        texts=["serving.roofline", "serving.users", "tokens", "chart"],
        options={name: list(each.items()) for name, each in options.items()},
        chosen=chosen,
        load=min(range(len(loads)), key=lambda index: abs(loads[index].users - users)),
        window=url.number("window", limits.WINDOW, serving.TEST_WINDOW),
        adaptive=url.one_of("adaptive", ("0", "1")) == "1",
        memory=server.chip.memory_bytes / 1e9,
        loads=[_frame(load, windows) for load in loads],
        measured=like_the_test
        and [*zip(published.LOADS, published.UNDER_LOAD["EAGLE"], strict=True)],
    )
    bound = serving.LIKE_THE_TEST.users_at_first_loss(serving.TEST_WINDOW)
    prose.say("serving.roofline.optimistic", "aside", bound=bound)


def _frame(load: roofline.Server, windows: range) -> dict[str, object]:
    """Everything at one load, by window, so that the sliders need no server."""
    return {
        "users": load.users,
        "gigabytes": load.bytes_read / 1e9,
        "reading": round(1000 * load.reading_seconds, 3),
        "arithmetic": [round(1000 * load.arithmetic_seconds(w), 3) for w in windows],
        "verify_cost": [round(load.verify_cost(w), 4) for w in windows],
        "speedup": [round(load.speedup(w), 4) for w in windows],
        "scheduled": [load.scheduled_window(w) for w in windows],
    }


def show_flags() -> None:
    engines = []
    for name, command in serving.FLAGS.items():
        engine, version = name.split()
        title = tag("h2", escape(engine), " ", tag("small", escape(version)), css="small")
        code = tag("pre", escape(command), translate="no", lang="en")
        note = paragraph(f"serving.flags.{engine.lower().replace('.', '_')}", "aside")
        engines.append(tag("section", title, code, note))
    prose.show(tag("div", *engines, css="flags"), paragraph("serving.flags.untested", "aside"))
