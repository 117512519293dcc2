"""`/quiz`: a short round of questions, the final lab, and the skills card."""

from dataclasses import asdict

from lesson.progress import skills
from lesson.questions.lab import generated_scenario
from lesson.questions.quiz import quiz_round
from sim.limits import Limit
from ui.kit import memory, prose, url
from ui.kit.language import current_texts
from ui.kit.prose import address, link, paragraph, tag
from ui.kit.steps import current_step
from ui.kit.views import view
from ui.screens import lab
from ui.screens.quiz import ask_question
from ui.screens.simulator import simulator_address

texts = current_texts()
step = current_step("quiz")


def play_round() -> None:
    number = url.serial_number("round")
    names = quiz_round(number)
    position = int(url.number("question", Limit(1, len(names), whole=True), 1))
    step.introduce(position=position, count=len(names), round=number)
    name = names[position - 1]
    if not ask_question(name, skills.round_place(number, name)):
        return
    results = skills.round_results(memory.progress(), number)
    if None in results:
        label, href = texts("quiz.round.next"), f"?question={results.index(None) + 1}"
        prose.show(link(label, href, "button primary next", data_keep="push"))
        return
    prose.say("quiz.round.score", "caption", right=results.count(True), count=len(results))
    another = f"?round={url.next_serial_number(number)}&question=1"
    step.lead_on(link(texts("quiz.round.another"), another, "button", data_keep="push"))


def play_lab() -> None:
    number = url.serial_number("case")
    scenario = generated_scenario(number)
    workload = texts(f"quiz.lab.workload.{scenario.workload}")
    step.introduce(workload=workload, check_cost=scenario.check_cost, goal=scenario.goal)
    chosen = lab.play(number, scenario)
    if chosen is not None:
        another = f"?case={url.next_serial_number(number)}"
        step.lead_on(
            link(texts("predict.another"), another, "button", data_keep="push"),
            *(link(texts("predict.in_simulator"), simulator_address(s), "quiet") for s in chosen),
        )


def show_card() -> None:
    step.introduce()
    progress = memory.progress()
    if missing := skills.still_to_do(progress):
        links = (
            link(texts(f"quiz.steps.{name}"), address("quiz", step=name), "button")
            for name in missing
        )
        prose.show(paragraph("quiz.card.not_yet", "notice"), tag("div", *links, css="actions"))
        return
    scores = [asdict(score) for score in skills.scores(progress)]
    view("skills-card", texts=["quiz.card"], scores=scores)
    deeper = (
        link(texts(f"site.page.{page}"), address(page, step=first), "button")
        for page, first in (
            ("sampling", "guess"),
            ("drafters", None),
            ("serving", None),
            ("explainer", None),
        )
    )
    prose.show(paragraph("quiz.card.onward"), tag("div", *deeper, css="actions"))


{"round": play_round, "lab": play_lab, "card": show_card}[step.name]()
