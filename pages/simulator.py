"""`/simulator`: one round slowly, then the sliders."""

from lesson.story import story
from lesson.survivors import FIRST_SURVIVORS, GUIDED_GUESSES, GUIDED_ROUNDS, GUIDED_WINDOW
from sim.simulator import play
from ui.ask import Slot
from ui.language import current_texts
from ui.quiz import prove
from ui.simulator import show_simulator
from ui.steps import current_step
from ui.survivors import ask_survivors
from ui.views import view

step = current_step("simulator")
step.introduce()

if step.name == "guess":
    if ask_survivors(Slot("simulator.survivors"), FIRST_SURVIVORS):
        step.lead_on()
elif step.name == "round":
    rows = story(current_texts()).rows(play(GUIDED_GUESSES, GUIDED_WINDOW))
    view("rounds", texts=["tokens", "player"], rows=rows[:GUIDED_ROUNDS])
    step.lead_on()
elif step.name == "sliders":
    show_simulator()
    step.lead_on()
else:
    prove(step)
