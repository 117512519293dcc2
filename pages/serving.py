"""`/serving`: should I turn it on?"""

from ui.kit import prose
from ui.kit.steps import current_step
from ui.screens import serving, serving_log
from ui.screens.quiz import prove

step = current_step("serving")
step.introduce()

if step.name == "guess":
    if serving.guess_users():
        step.lead_on(prose.paragraph("serving.guess.source", "aside"))
elif step.name == "roofline":
    serving.show_roofline()
    step.lead_on()
elif step.name == "log":
    serving_log.show()
    step.lead_on()
elif step.name == "flags":
    serving.show_flags()
    step.lead_on()
else:
    prove(step)
