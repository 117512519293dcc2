"""`/simulator`: one round slowly, then the sliders."""

from lesson.questions.survivors import FIRST_SURVIVORS
from ui.kit.ask import Slot
from ui.kit.steps import current_step
from ui.screens.quiz import prove
from ui.screens.simulator import show_guided_rounds, show_simulator
from ui.screens.survivors import ask_survivors

step = current_step("simulator")
step.introduce()

if step.name == "guess":
    if ask_survivors(Slot("simulator.survivors"), FIRST_SURVIVORS):
        step.lead_on()
elif step.name == "round":
    show_guided_rounds()
    step.lead_on()
elif step.name == "sliders":
    show_simulator()
    step.lead_on()
else:
    prove(step)
