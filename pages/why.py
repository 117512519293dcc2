"""`/why`: why checking beats writing, although the order of the tokens is fixed."""

from lesson.bets import TOKENS_CHECKED
from ui import why
from ui.quiz import prove
from ui.steps import current_step

step = current_step("why")
step.introduce(count=TOKENS_CHECKED)

if step.name == "time":
    if why.guess_pass_time():
        step.lead_on()
elif step.name == "mask":
    why.show_mask()
    step.lead_on()
elif step.name == "easy":
    why.show_confidence()
    step.lead_on()
else:
    prove(step)
