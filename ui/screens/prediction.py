"""One prediction: the guess, then the curve and a sentence that answers that guess."""

from dataclasses import asdict

from lesson.questions.predictions import BestWindow, BreakEven, Case, Duel
from sim import theory
from sim.simulator import Setting
from ui.kit import ask, figures
from ui.kit.figures import Curve, Mark
from ui.kit.language import current_texts

_RATES = [percent / 100 for percent in range(101)]


def wording(case: Case) -> tuple[str, dict[str, object]]:
    """The section of the texts that poses this case, and the values that it needs."""
    if isinstance(case, Duel):
        return "predict.duel", {"window": case.window}
    if isinstance(case, BestWindow):
        return "predict.window", asdict(case)
    return f"predict.{'costly' if case.cost else 'free'}", asdict(case)


def play(question: str, case: Case) -> Setting | None:
    """Once the guess is locked, returns the setting that shows the answer in the simulator."""
    texts = current_texts()
    slot = ask.Slot(question)
    if isinstance(case, Duel):
        options = {
            str(index): texts("predict.candidate", name=case.names[index], **asdict(candidate))
            for index, candidate in enumerate(case.candidates)
        }
        given = ask.choose(slot, texts("predict.duel.question"), options, str(case.answer))
        guess = None if given is None else int(given)
    else:
        by_rate = isinstance(case, BreakEven)
        guess = ask.drag(
            slot,
            texts("predict.guess_rate" if by_rate else "predict.guess_window"),
            {n: texts.number(n / 100, "%") if by_rate else str(n) for n in case.guesses},
            case.guesses[-1 if by_rate else 0],
            lambda guess: case.grade(guess).right,
        )
    if guess is None:
        return None

    outcome = case.grade(guess)
    key = f"predict.says.{outcome.sentence}"
    ask.tell(outcome.right, key, (), **outcome.values)
    curves, marks, setting = picture(case, guess)
    along: figures.Along = "window" if isinstance(case, BestWindow) else "acceptance"
    figures.line_chart(curves, marks, along=along, description=texts(key, **outcome.values))
    return setting


def picture(case: Case, guess: int) -> tuple[list[Curve], list[Mark], Setting]:
    texts = current_texts()
    name = texts("chart.speedup")
    if isinstance(case, BreakEven):
        curves = [Curve(name, _RATES, [case.speedup(rate) for rate in _RATES])]
        guessed, true = ((rate, case.speedup(rate)) for rate in (guess / 100, case.answer))
        truth = texts("chart.dies_at", rate=case.answer)
        setting = Setting(case.answer, case.window, case.cost)
    elif isinstance(case, BestWindow):
        curves = [Curve(name, theory.WINDOWS, [case.speedup(w) for w in theory.WINDOWS])]
        guessed, true = ((window, case.speedup(window)) for window in (guess, case.answer))
        truth = texts("chart.best_window", window=case.answer)
        setting = Setting(case.acceptance, case.answer, case.cost)
    else:
        curves = [
            Curve(
                texts("chart.drafter", name=case.names[index], cost=candidate.cost),
                _RATES,
                [theory.speedup(rate, case.window, candidate.cost) for rate in _RATES],
                (figures.BLUE, figures.GREY)[index],
                ("solid", "dash")[index],
            )
            for index, candidate in enumerate(case.candidates)
        ]
        points = [(each.acceptance, each.speedup(case.window)) for each in case.candidates]
        guessed, true = points[guess], points[case.answer]
        truth = texts("chart.winner", name=case.names[case.answer])
        winner = case.candidates[case.answer]
        setting = Setting(winner.acceptance, case.window, winner.cost)
    guess_above = guessed[1] > true[1]  # labels point away from each other
    marks = [
        figures.guess_mark(*guessed, above=guess_above),
        Mark(truth, *true, figures.GREEN, "circle", not guess_above),
    ]
    return curves, marks, setting
