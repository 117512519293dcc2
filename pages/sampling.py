"""`/sampling`: with chance in play, the distribution is kept and not the words."""

from ui.kit.steps import current_step
from ui.screens import sampling
from ui.screens.quiz import prove

step = current_step("sampling")
step.introduce()

if step.name == "overlap":
    sampling.show_sliders()
    sampling.show_overlap()
    step.lead_on()
elif step.name == "draw":
    sampling.show_one_draw()
    step.lead_on()
elif step.name == "many":
    sampling.show_many_draws()
    step.lead_on()
else:
    prove(step)
