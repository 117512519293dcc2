"""`/`: the five-minute story."""

from ui.inputs import Inputs
from ui.kit.steps import screen
from ui.screens import home, why

SCREENS = {
    "tokens": home.wait,
    "bet": home.bet,
    "guess": screen(home.show_your_guess),
    "easy": screen(why.show_hits),
    "race": home.race,
    "check": screen(home.show_one_look),
    "trip": screen(home.show_one_trip),
    "catch": screen(home.show_the_catch),
    "real": home.real,
    "own": home.own,
    "end": home.end,
}
INPUTS = dict.fromkeys(("bet", "race", "real"), Inputs(answers=("home.quality", "home.speed")))
INPUTS["own"] = Inputs(kept=True)
