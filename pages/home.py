"""`/`: what a token and a pass are, a bet, and a real race that settles it."""

from lesson.questions.bets import OPENING, TRUTH
from ui.kit import ask
from ui.kit.language import current_texts
from ui.kit.run_views import show_race
from ui.kit.steps import Step, current_step
from ui.screens import opening

texts = current_texts()
step = current_step("home")


def bets_placed() -> dict[str, str | None]:
    return {topic: ask.Slot(f"home.{topic}").committed(each) for topic, each in OPENING.items()}


if step.name == "race" and not all(bets_placed().values()):
    step = Step(step.page, "bet")  # the race would give the answer away
step.introduce()

if step.name == "tokens":
    opening.show_tokens()
    step.lead_on()
elif step.name == "bet":
    for topic, options in OPENING.items():
        labels = {option: texts(f"home.bet.{topic}.{option}") for option in options}
        question = texts(f"home.bet.{topic}.question")
        ask.choose(ask.Slot(f"home.{topic}"), question, labels, TRUTH[topic], reveal=False)
    if all(bets_placed().values()):
        step.lead_on()
else:
    settled = (texts(f"home.race.{topic}_{given}") for topic, given in bets_placed().items())
    show_race(opening.recorded_race(), autoplay=True, closing=(" ".join(settled),))
    step.lead_on()
