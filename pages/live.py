"""`/live`: real models, on this machine or recorded."""

from ui.live import clock, drafting_game, race

SCREENS = {"bet": race.bet, "race": race.race, "clock": clock.clock, "drafter": drafting_game.game}
