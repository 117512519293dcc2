"""The simulator: one round slowly, then the sliders, whose settings are in the URL."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from typing import TypedDict

from lesson.questions.predictions import CLOSE_SPEEDUP
from lesson.questions.survivors import (
    FIRST_SURVIVORS,
    GUIDED_GUESSES,
    GUIDED_ROUNDS,
    GUIDED_WINDOW,
    Survivors,
)
from lesson.runs import staging
from lesson.story import Story, StoryName, story
from sim import limits
from sim.frames import frames
from sim.simulator import TYPICAL, Setting, play, typical_seed
from sim.trace import Fate, Trace
from ui.drawing import current_texts
from ui.kit import url
from ui.kit.ask import Slot
from ui.kit.prose import address, link
from ui.kit.run_views import STAGE_TEXTS
from ui.kit.steps import Step
from ui.kit.views import view

SETTINGS = ("acceptance", "window", "cost", "verify")  # their names in the URL
# The search for a typical run tries these. The first stays near the theory all along the sliders,
# and opens with a round that shows a ✓, a ✕, a discarded token and a correction.
OPENING_SEEDS = range(57, 357)


class StagedStory(TypedDict):
    prompt: str
    opening: str  # the words that are given
    plain: list[staging.StagedRound]
    rounds: list[staging.StagedRound]


def guess(step: Step) -> None:
    step.introduce(asks=True)
    slot = Slot("simulator.survivors", FIRST_SURVIVORS.question)
    if ask_survivors(slot, FIRST_SURVIVORS, "message", prompt=None):
        step.show_next_button()


def ask_survivors(slot: Slot, puzzle: Survivors, text: StoryName, **data: object) -> str | None:
    """The question "tap the tokens that survive"."""
    words = story(current_texts(), text)
    (row,) = words.rows(Trace((puzzle.round,), "length"))
    drafted = [words.word(at, token) for at, token in enumerate(puzzle.guessed)]
    data |= {"drafted": drafted, "wanted": words.words[: len(drafted)], "row": slot.given and row}
    return slot.ask_with("survivors", **data)


@lru_cache(maxsize=1024)
def opening_seed(setting: Setting, length: int) -> int:
    """Only the ratio of the costs matters. In whole percents, it lets a site list every answer."""
    percent = min(int(100 * setting.draft_cost / setting.verify_cost + 0.5), 100)
    alike = replace(setting, draft_cost=percent / 100, verify_cost=1.0)
    return typical_seed(alike, length, OPENING_SEEDS)


def simulator_link(
    setting: Setting, css: str = "quiet", label: str = "predict.in_simulator"
) -> str:
    href = address(
        "simulator",
        acceptance=round(setting.acceptance, 2),
        window=int(limits.WINDOW.clamp(setting.window)),
        cost=round(limits.DRAFT_COST.clamp(setting.draft_cost), 2),
        verify=round(limits.VERIFY_COST.clamp(setting.verify_cost), 2),
    )
    return link(current_texts()(label), href, css)


def setting_from_url() -> Setting:
    """Rounded to the sliders' steps, so that what is shown is what is computed."""
    usual = Setting()
    return Setting(
        round(url.number("acceptance", limits.ACCEPTANCE, usual.acceptance), 2),
        int(url.number("window", limits.WINDOW, usual.window)),
        round(url.number("cost", limits.DRAFT_COST, usual.draft_cost), 2),
        round(url.number("verify", limits.VERIFY_COST, usual.verify_cost), 2),
    )


def guided_rows() -> list[list[tuple[str, Fate]]]:
    return story(current_texts(), "joke").rows(play(GUIDED_GUESSES, GUIDED_WINDOW))[:GUIDED_ROUNDS]


def show_guided_rows() -> None:
    view("kit/figure-rows", texts=["tokens"], rows=guided_rows())


def staged(text: Story, guessed: Sequence[int], setting: Setting, given: int = 0) -> StagedStory:
    """A run of `text` for the stage, after its first `given` words."""
    rest = text.after(given)
    return StagedStory(
        prompt=text.prompt,
        opening=" ".join(text.words[:given]),
        plain=staging.simulated(play(guessed, 0), rest, setting),
        rounds=staging.simulated(play(guessed, setting.window), rest, setting),
    )


def first_rounds(run: StagedStory, count: int) -> StagedStory:
    """With plain decoding cut to the same words."""
    rounds = run["rounds"][:count]
    written = "".join(each["kept"] + each["added"] for each in rounds).split()
    return {**run, "rounds": rounds, "plain": run["plain"][: len(written)]}


def show_guided_rounds(at: int | None = None) -> None:
    """With `at`, that step is shown and there are no buttons."""
    joke = story(current_texts(), "joke")
    run = first_rounds(staged(joke, GUIDED_GUESSES, Setting(window=GUIDED_WINDOW)), GUIDED_ROUNDS)
    view("stage/rounds", texts=STAGE_TEXTS, run=run, lanes="compare", record=True, at=at)


def show_simulator(*, projected: bool = False) -> None:
    setting, usual = setting_from_url(), Setting()
    text = story(current_texts())
    seed, next_seed = url.seed(opening_seed(setting, len(text.words)))
    view(
        "course/simulator",
        texts=["simulator.view", *STAGE_TEXTS],
        setting=asdict(setting),
        projected=projected,
        usual=asdict(usual),
        close_speedup=CLOSE_SPEEDUP,
        typical=TYPICAL,
        seed=seed,
        next_seed=next_seed,
        story=asdict(text),
        frames=frames(len(text.words), seed),
        frame_rounds=staging.frame_rounds(),
    )
