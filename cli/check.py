"""`draftlab check`: get a machine ready for class, and find what wins on it."""

import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from cli import installing
from cli.browser_model import prepared_model
from cli.loading import checked_plan, download, explain, pair_choice
from cli.terminal import note, say, say_json, say_table
from lesson.recordings import PROMPTS
from lesson.runs import findings
from lesson.texts import Texts
from models import best_setup
from models.best_setup import CLEAR_WIN, Setup
from models.catalog import BROWSER_TARGET, PairChoice
from sim.errors import DraftlabError
from sim.records.run import Request, Run
from sim.records.summary import summarise

if TYPE_CHECKING:
    from models.plan import Plan

_FIXED_WINDOW = 4


@dataclass(frozen=True)
class _Trial:
    """One loaded pair on the lesson's prompts."""

    device: str
    machine: dict[str, Any]
    setups: list[Setup]
    fixed: list[Run]  # the draft model at a fixed window
    auto: list[Run]  # and with the auto window
    differing: list[Run]


def main(options: Namespace, texts: Texts) -> int:
    installing.wait(options, texts)
    by_target = [*_try_each_target(pair_choice(options), texts)]
    trials = [trial for on_each_device in by_target for trial in on_each_device]
    timed = [setup for trial in trials for setup in trial.setups]
    sound = [setup for trial in trials if not trial.differing for setup in trial.setups]
    chosen = [max(each, key=lambda trial: best_setup.gain(trial.setups)) for each in by_target]
    wins = [s for trial in chosen for s in trial.setups if s in sound and s.speedup >= CLEAR_WIN]
    best, served, is_kept = best_setup.winner(wins) if wins else None, chosen[0], True
    try:
        best_setup.remember(replace(best_setup.remembered().including(timed), best=best))
    except OSError:
        note(texts.error(DraftlabError("cannot_write", path=best_setup.file())))
        is_kept = False
    if options.draft == BROWSER_TARGET:  # so its weights are here already
        prepared_model(texts, "cli.no_browser_model")
    if len(by_target[0]) > 1:
        gains = {trial.device: best_setup.gain(trial.setups) for trial in by_target[0]}
        note(findings.chosen_device(gains, texts))
    if options.json:
        say_json(served.machine | _report(served, trials, best))
    else:
        say(texts("cli.machine", **served.machine) + "\n")
        _describe(served, trials, best, texts, is_kept=is_kept)
    return 1 if served.differing else 0


def _try_each_target(first: PairChoice, texts: Texts) -> Iterator[list[_Trial]]:
    """The page's other target is tried only if it has been downloaded."""
    yield _try_each_device(first, texts)
    from models import hub

    for choice in first.with_other_targets()[1:]:
        try:
            if hub.on_disk(choice.target):
                yield _try_each_device(choice, texts)
        except DraftlabError as error:
            note(texts("cli.left_out", why=texts.error(error)))


def _try_each_device(choice: PairChoice, texts: Texts) -> list[_Trial]:
    started, plan = time.perf_counter(), checked_plan(choice, texts)
    download(plan, texts)
    trials: list[_Trial] = []
    for each in plan.alternatives():
        if not trials or trials[0].device != "cpu":  # a GPU that fails has moved there already
            trials.append(_try(each, started, texts))
            started = time.perf_counter()
    return trials


def _try(plan: "Plan", started: float, texts: Texts) -> _Trial:
    from models import device, first_press
    from models.race import against_plain

    note(texts("cli.loading"))
    device.release_memory()
    pair = plan.load()
    explain(pair.fallbacks[len(plan.fallbacks) :], texts)
    machine = {
        "hardware": pair.origin.hardware,
        "kernels": pair.target.kernels,
        "ready_seconds": time.perf_counter() - started,
        "plain_tokens_per_second": 1 / pair.times.seconds[0],
        "draft_cost": pair.times.draft_cost,
        "verify_cost": pair.times.relative_time(_FIXED_WINDOW + 1),
        "window": _FIXED_WINDOW,
    }
    requests = [Request("", _FIXED_WINDOW), *(Request("", drafter=d) for d in pair.drafters())]
    by_prompt = []
    for prompt in PROMPTS.values():
        note(texts("cli.trying", prompt=prompt))
        by_prompt.append(against_plain(pair, [replace(each, prompt=prompt) for each in requests]))
    setups = first_press.summarised(pair, [runs[1:] for runs in by_prompt])
    fixed, auto, *_ = map(list, zip(*by_prompt, strict=True))
    differing = [run for runs in by_prompt for run in runs if not run.identical]
    return _Trial(pair.choice.device, machine, setups, fixed, auto, differing)


def _prompts(served: _Trial) -> dict[str, dict[str, float]]:
    return {
        name: {
            "plain_seconds": fixed.plain.seconds,
            "tokens_per_pass": fixed.speculative.tokens_per_pass,
            "speedup": fixed.speedup,
            "auto_speedup": auto.speedup,
        }
        for name, fixed, auto in zip(PROMPTS, served.fixed, served.auto, strict=True)
    }


def _report(served: _Trial, trials: list[_Trial], best: Setup | None) -> dict[str, Any]:
    def flat(setup: Setup) -> dict[str, Any]:
        fields = asdict(setup)
        return dict(fields.pop("choice")) | fields

    return {
        "identical": not served.differing,
        "speedup": summarise(served.fixed).speedup,
        "prompts": _prompts(served),
        "tried": [flat(setup) for trial in trials for setup in trial.setups],
        "best": best and flat(best),
    }


def _describe(
    served: _Trial, trials: list[_Trial], best: Setup | None, texts: Texts, *, is_kept: bool
) -> None:
    for name, figures in _prompts(served).items():
        label = texts(f"live.prompt.{name}")
        say(texts("cli.prompt_result", name=label, window=_FIXED_WINDOW, **figures))
    say("\n" + texts("cli.tried"))
    say_table(
        *(
            [
                findings.short_name(setup.choice.target),
                trial.machine["hardware"],
                texts(f"drafters.{setup.drafter}.name"),
                texts("cli.setup", speedup=setup.speedup, speed=setup.tokens_per_second),
            ]
            for trial in trials
            for setup in trial.setups
        )
    )
    speedup = best_setup.gain(served.setups)
    verdict = "win" if speedup >= CLEAR_WIN else "draw" if speedup >= 1 / CLEAR_WIN else "loss"
    say("\n" + texts(f"cli.expect_{verdict}", speedup=speedup))
    if best:
        name, target = (
            texts(f"drafters.{best.drafter}.name"),
            findings.short_name(best.choice.target),
        )
        say(texts("cli.best", name=name, target=target, speedup=best.speedup))
        if is_kept:
            say(texts("cli.offered"))
    for run in (run for trial in trials for run in trial.differing):
        sameness = findings.findings(run, texts)[-1]
        say(f"{sameness.headline}: {sameness.detail}")
    if not served.differing:
        say(texts("cli.ready"))
