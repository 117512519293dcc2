"""`/`: what a token and a pass are, a bet, and a real race that settles it."""

from ui.kit.steps import screen
from ui.screens import home

SCREENS = {"tokens": screen(home.show_tokens), "bet": home.bet, "race": home.race}
