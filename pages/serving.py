"""`/serving`: should I turn it on?"""

from ui import prose, serving, serving_log
from ui.quiz import prove
from ui.steps import current_step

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
