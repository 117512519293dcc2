"""`/`: what a token and a pass are, a bet, and a real race that settles it."""

from lesson.findings import short_name
from lesson.recordings import recorded_run
from ui import ask
from ui.language import current_texts
from ui.run_views import Shown, provenance, show_race
from ui.steps import Step, current_step
from ui.views import view

BETS = {"speed": ("slower", "same", "faster"), "quality": ("worse", "same", "better")}
TRUTH = {"speed": "faster", "quality": "same"}
TOKENS_SHOWN = 16

texts = current_texts()
step = current_step("home")
race = Shown(recorded_run(texts("home.recording")), "recorded")


def bets_placed() -> dict[str, str | None]:
    return {topic: ask.Slot(f"home.{topic}").committed(options) for topic, options in BETS.items()}


if step.name == "race" and not all(bets_placed().values()):
    step = Step(step.page, "bet")  # the race would give the answer away
step.introduce()

if step.name == "tokens":
    pieces = race.run.spelling.pieces(race.run.plain.tokens)[:TOKENS_SHOWN]
    sentence_end = next((at + 1 for at, piece in enumerate(pieces) if piece == "."), len(pieces))
    view(
        "wait",
        texts=["home.tokens", "tokens"],
        prompt=race.run.request.prompt,
        pieces=pieces[:sentence_end],
        provenance=provenance(race.source, race.run.origin, short_name(race.run.origin.target)),
    )
    step.lead_on()
elif step.name == "bet":
    for topic, options in BETS.items():
        labels = {option: texts(f"home.bet.{topic}.{option}") for option in options}
        question = texts(f"home.bet.{topic}.question")
        ask.choose(ask.Slot(f"home.{topic}"), question, labels, TRUTH[topic], reveal=False)
    if all(bets_placed().values()):
        step.lead_on()
else:
    settled = (texts(f"home.race.{topic}_{given}") for topic, given in bets_placed().items())
    show_race(race, autoplay=True, closing=(" ".join(settled),))
    step.lead_on()
