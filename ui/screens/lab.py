"""The final lab's scenario: the choice, then every drafter's curve."""

from dataclasses import asdict

from lesson.questions.lab import NAMES, OFF, Scenario
from sim import theory
from sim.simulator import Setting
from ui.kit import ask, figures
from ui.kit.figures import Curve
from ui.kit.language import current_texts


def play(number: int, scenario: Scenario) -> list[Setting] | None:
    """None until the choice is locked; then the setting that was chosen, if any."""
    texts = current_texts()
    choice = ask.Slot(f"lab.{number}", final=True).view(
        "lab",
        scenario.choices,
        lambda choice: scenario.grade(choice).right,
        drafters=[
            (name, texts("predict.candidate", name=name, **asdict(drafter)))
            for name, drafter in zip(NAMES, scenario.drafters, strict=True)
        ],
        off=(OFF, texts("quiz.lab.off")),
        prompt=texts("quiz.lab.question"),
        longest_window=theory.WINDOWS[-1],
    )
    if choice is None:
        return None

    outcome = scenario.grade(choice)
    key = f"quiz.lab.says.{outcome.sentence}"
    ask.tell(outcome.right, key, (), **outcome.values)
    looks = zip(
        NAMES, (figures.BLUE, figures.GREY, figures.GREEN), ("solid", "dash", "dot"), strict=True
    )
    curves = [
        Curve(name, theory.WINDOWS, [scenario.speedup(f"{name}{w}") for w in theory.WINDOWS], *look)
        for name, *look in looks
    ]
    settings = [] if choice == OFF else [scenario.setting(choice)]
    marks = [figures.guess_mark(s.window, s.expected_speedup) for s in settings]
    figures.line_chart(curves, marks, along="window", description=texts(key, **outcome.values))
    return settings
