"""`/why`: why checking beats writing, although the order of the tokens is fixed."""

from lesson.questions.bets import TOKENS_CHECKED
from ui.kit.steps import current_step
from ui.screens import why
from ui.screens.quiz import prove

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
