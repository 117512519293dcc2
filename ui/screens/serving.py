"""The busy-server page's figures: the measured load test and the roofline."""

from dataclasses import replace

from lesson import published
from lesson.questions.bets import busy_server
from lesson.serving import roofline
from lesson.serving.roofline import LIKE_THE_TEST
from sim import limits
from ui import progress_store
from ui.drawing import current_texts
from ui.kit import prose, url
from ui.kit.ask import Slot
from ui.kit.prose import tag
from ui.kit.steps import Step
from ui.kit.views import view
from ui.screens import serving_form as form

_GUESS = Slot("serving.users", busy_server())
_MENUS = {
    "model": tuple(roofline.MODELS),
    "gpu": tuple(roofline.CHIPS),
    "tokens": tuple(map(str, roofline.CONTEXTS)),
    "drafter": tuple(roofline.DRAFTERS),
}


def guess_users(step: Step) -> None:
    step.introduce(asks=True)
    if _GUESS.ask():
        step.show_next_button(
            tag("p", current_texts().html("serving.guess.source"), css="aside", role="note")
        )


def show_roofline(voted: bool = False) -> None:
    """For the server that the URL describes, and otherwise for that of the published test."""
    chosen = {
        "model": (form.model() and form.chosen("model")) or "8B",
        "gpu": (form.chip() and form.chosen("gpu")) or "H100",
        "tokens": str(int(form.number("tokens") or roofline.CONTEXTS[0])),
        "drafter": form.chosen("drafter") or "heads",
    }
    server = roofline.Server(
        form.model("8B") or LIKE_THE_TEST.model,
        form.chip("H100") or LIKE_THE_TEST.chip,
        1,
        int(chosen["tokens"]),
        _drafter(chosen["drafter"]),
    )
    users, window = form.usual_or("users"), form.usual_or("window")
    loads, windows = server.by_load(), range(max(int(limits.WINDOW.high), window) + 1)
    like_the_test = replace(server, context=LIKE_THE_TEST.context) == LIKE_THE_TEST
    # The measurements would give the first screen's answer away.
    like_the_test &= voted or _GUESS.name in progress_store.known_progress().answers
    view(
        "serving/roofline",
        texts=["serving.roofline", "serving.users", "tokens", "chart"],
        options={name: _menu(name, value) for name, value in chosen.items()},
        chosen=chosen,
        load=min(range(len(loads)), key=lambda index: abs(loads[index].users - users)),
        window=window,
        adaptive=url.one_of("adaptive", ("0", "1")) == "1",
        memory=server.usable_bytes / 1e9,
        loads=[_frame(load, windows) for load in loads],
        measured=like_the_test
        and {
            name: [*zip(published.LOADS, gains, strict=True)]
            for name, gains in published.UNDER_LOAD.items()
        },
    )
    bound = LIKE_THE_TEST.users_at_first_loss(roofline.TEST_WINDOW)
    assumed = {"acceptance": LIKE_THE_TEST.drafter.acceptance, "cost": LIKE_THE_TEST.drafter.size}
    prose.show(
        prose.footnote(
            "serving.roofline.optimistic", bound=bound, context=LIKE_THE_TEST.context, **assumed
        ),
        prose.footnote("serving.roofline.left_out") if like_the_test else "",
    )


def _drafter(name: str) -> roofline.ScaledDrafter:
    return form.drafter(name, roofline.DRAFTERS.get(name, LIKE_THE_TEST.drafter))


def _menu(name: str, chosen: str) -> list[tuple[str, str]]:
    def label(option: str) -> str:
        texts, cards = current_texts(), form.usual_or("cards")
        if name == "tokens":
            return texts("serving.roofline.tokens", count=int(option))
        if name == "drafter":
            key = f"serving.roofline.helper.{option if option in _MENUS[name] else 'named'}"
            drafter = _drafter(option) if option == chosen else roofline.DRAFTERS[option]
            return texts(key, name=form.label(option), acceptance=drafter.acceptance)
        return form.label(option) + (f" × {cards}" if name == "gpu" and cards > 1 else "")

    return [(option, label(option)) for option in dict.fromkeys((*_MENUS[name], chosen))]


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
