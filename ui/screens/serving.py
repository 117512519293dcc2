"""The busy-server page's figures: the measured load test and the roofline."""

from dataclasses import replace

from lesson import published
from lesson.questions.bets import busy_server
from lesson.serving import engines, roofline
from sim import limits
from ui import progress_store
from ui.drawing import current_texts
from ui.kit import prose, url
from ui.kit.ask import Slot
from ui.kit.prose import tag
from ui.kit.steps import Step
from ui.kit.views import view

_GUESS = Slot("serving.users", busy_server())
_USERS = limits.Limit(1, roofline.USERS[-1], whole=True)


def guess_users(step: Step) -> None:
    step.introduce(asks=True)
    if _GUESS.ask():
        step.show_next_button(
            tag("p", current_texts().html("serving.guess.source"), css="aside", role="note")
        )


def show_roofline() -> None:
    texts = current_texts()
    drafters = {  # a log's acceptance rate takes the place of the assumed ones
        name: replace(each, acceptance=url.number("acceptance", limits.ACCEPTANCE, each.acceptance))
        for name, each in roofline.DRAFTERS.items()
    }
    options = {
        "size": {name: name for name in roofline.MODELS},
        "chip": {name: name for name in roofline.CHIPS},
        "context": {str(n): texts("serving.roofline.tokens", count=n) for n in engines.CONTEXTS},
        "drafter": {
            name: texts(f"serving.roofline.helper.{name}", acceptance=drafter.acceptance)
            for name, drafter in drafters.items()
        },
    }
    usual = {"size": "8B", "chip": "H100", "context": str(engines.CONTEXTS[0]), "drafter": "heads"}
    chosen = {name: url.one_of(name, options[name]) or usual[name] for name in options}
    server = roofline.Server(
        roofline.MODELS[chosen["size"]],
        roofline.CHIPS[chosen["chip"]],
        1,
        int(chosen["context"]),
        drafters[chosen["drafter"]],
    )
    loads, windows = server.by_load(), range(int(limits.WINDOW.high) + 1)
    users = url.number("users", _USERS, 1)
    like_the_test = replace(server, context=engines.LIKE_THE_TEST.context) == engines.LIKE_THE_TEST
    # The measurements would give the first screen's answer away.
    like_the_test &= _GUESS.name in progress_store.known_progress().answers
    view(
        "roofline",
        texts=["serving.roofline", "serving.users", "tokens", "chart"],
        options={name: list(each.items()) for name, each in options.items()},
        chosen=chosen,
        load=min(range(len(loads)), key=lambda index: abs(loads[index].users - users)),
        window=url.number("window", limits.WINDOW, engines.TEST_WINDOW),
        adaptive=url.one_of("adaptive", ("0", "1")) == "1",
        memory=server.usable_bytes / 1e9,
        loads=[_frame(load, windows) for load in loads],
        measured=like_the_test
        and [*zip(published.LOADS, published.UNDER_LOAD["EAGLE"], strict=True)],
    )
    bound = engines.LIKE_THE_TEST.users_at_first_loss(engines.TEST_WINDOW)
    prose.say("serving.roofline.optimistic", "aside", bound=bound)


def _frame(load: roofline.Server, windows: range) -> dict[str, object]:
    """Everything at one load, by window, so that the sliders need no server."""
    return {
        "users": load.users,
        "gigabytes": load.bytes_held / 1e9,
        "fits": load.fits,
        "reading": round(1000 * load.reading_seconds, 3),
        "arithmetic": [round(1000 * load.arithmetic_seconds(w), 3) for w in windows],
        "verify_cost": [round(load.verify_cost(w), 4) for w in windows],
        "speedup": [round(load.speedup(w), 4) for w in windows],
        "scheduled": [load.scheduled_window(w) for w in windows],
    }
