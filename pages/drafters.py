"""`/drafters`: today's drafters on one prompt, how each guesses, and why some fade."""

from sim.drafters.kinds import DRAFTERS
from ui.kit.language import current_texts
from ui.kit.steps import Step, current_step
from ui.kit.views import Action, view
from ui.live.session import live_session
from ui.screens import drafters
from ui.screens.quiz import prove

texts = current_texts()
step = current_step("drafters")
if step.name == "compare" and not drafters.BET.committed(DRAFTERS):
    step = Step(step.page, "bet")  # the comparison would give the answer away
session = live_session(f"drafters.{step.name}")
step.introduce()


def run_them_all(_: Action) -> None:
    with session.problems_kept():
        session.compare_drafters(drafters.chosen_prompt())


if step.name == "bet":
    if drafters.bet():
        step.lead_on()
elif step.name == "compare":
    drafters.show_prompts()
    session.show_status()
    if not session.job:
        drafters.show_comparison(drafters.contest(session))
        step.lead_on()
        if session.models_are_here("lookup"):
            view("button", on_action=run_them_all, label=texts("drafters.compare.run"))
        drafters.show_published()
elif step.name == "tree":
    drafters.show_one(drafters.contest(session))
    step.lead_on()
    drafters.show_prompts()
elif step.name == "fade":
    drafters.show_accuracy()
    step.lead_on()
else:
    prove(step)
