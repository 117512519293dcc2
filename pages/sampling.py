"""`/sampling`: with chance in play, the distribution is kept and not the words."""

from ui import sampling
from ui.quiz import prove
from ui.steps import current_step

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
