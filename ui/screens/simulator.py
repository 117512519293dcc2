"""The simulator: its settings in the URL, its frames, and links that open it."""

from dataclasses import asdict
from functools import lru_cache

from lesson.questions.survivors import GUIDED_GUESSES, GUIDED_ROUNDS, GUIDED_WINDOW
from lesson.story import story
from sim import limits
from sim.frames import frames
from sim.simulator import Setting, play, typical_seed
from sim.trace import Fate
from ui.kit import url
from ui.kit.language import current_texts
from ui.kit.prose import address
from ui.kit.views import view

# The search for a typical run starts here. This one stays near the theory all along the sliders,
# and opens with a round that shows a ✓, a ✕, a discarded token and a correction.
_FIRST_SEED = 57
_SEEDS_TRIED = 300


@lru_cache(maxsize=1024)
def opening_seed(setting: Setting, length: int) -> int:
    return typical_seed(setting, length, range(_FIRST_SEED, _FIRST_SEED + _SEEDS_TRIED))


def simulator_address(setting: Setting) -> str:
    return address(
        "simulator",
        acceptance=round(setting.acceptance, 2),
        window=int(limits.WINDOW.clamp(setting.window)),
        cost=round(limits.DRAFT_COST.clamp(setting.draft_cost), 2),
        verify=round(limits.VERIFY_COST.clamp(setting.verify_cost), 2),
    )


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
    return story(current_texts()).rows(play(GUIDED_GUESSES, GUIDED_WINDOW))[:GUIDED_ROUNDS]


def show_guided_rounds(at: int | None = None) -> None:
    """With `at`, that step is shown and there are no buttons."""
    view("rounds", texts=["tokens", "player"], rows=guided_rows(), at=at)


def show_simulator(*, projected: bool = False) -> None:
    setting = setting_from_url()
    text = story(current_texts())
    seed, next_seed = url.seed(opening_seed(setting, len(text.words)))
    view(
        "simulator",
        texts=["simulator.view", "tokens", "player"],
        setting=asdict(setting),
        projected=projected,
        seed=seed,
        next_seed=next_seed,
        story=asdict(text),
        frames=frames(len(text.words), seed),
    )
