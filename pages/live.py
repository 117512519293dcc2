"""`/live`: real models, on this machine or recorded."""

from ui.live import clock, drafting_game, race

SCREENS = {"race": race.race, "clock": clock.clock, "bet": race.bet, "drafter": drafting_game.game}
