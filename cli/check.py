"""`draftlab check`: get a machine ready for class, and find what wins on it."""

import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from cli import installing
from cli.loading import load_pair, pair_choice
from cli.terminal import note, say, say_json, say_table
from lesson.recordings import PROMPTS
from lesson.runs import findings
from lesson.texts import Texts
from models import best_setup
from models.best_setup import CLEAR_WIN, Findings, Setup
from models.catalog import PairChoice
from sim.errors import DraftlabError
from sim.records.run import Request, Run
from sim.records.summary import summarise

if TYPE_CHECKING:
    from models.pair import Pair

_FIXED_WINDOW = 4


@dataclass(frozen=True)
class _Trial:
    """One loaded pair on the lesson's prompts."""

    choice: PairChoice
    hardware: str
    device: str  # that it really ran on
    fixed: list[Run]  # the draft model at a fixed window
    auto: dict[str, list[Run]]  # by drafter

    def setups(self) -> Iterator[Setup]:
        for drafter, runs in self.auto.items():
            summary = summarise(runs)
            yield Setup(self.choice, drafter, summary.speedup, summary.tokens_per_second)

    def differing(self) -> list[Run]:
        runs = (run for each in (self.fixed, *self.auto.values()) for run in each)
        return [run for run in runs if not run.identical]


def main(options: Namespace, texts: Texts) -> int:
    installing.wait(options, texts)
    started, choice = time.perf_counter(), pair_choice(options)
    pair = load_pair(choice, texts)
    machine = {
        "hardware": pair.origin.hardware,
        "kernels": pair.target.kernels,
        "ready_seconds": time.perf_counter() - started,
        "plain_tokens_per_second": 1 / pair.times.seconds[0],
        "draft_cost": pair.times.draft_cost,
        "verify_cost": pair.times.relative_time(_FIXED_WINDOW + 1),
        "window": _FIXED_WINDOW,
    }
    served = _try(pair, choice, texts, Request("", _FIXED_WINDOW))
    del pair  # so that its memory is free for the next
    trials = [served, *_try_the_others(served, texts)]
    sound = [setup for trial in trials if not trial.differing() for setup in trial.setups()]
    found, is_kept = best_setup.conclude(sound), True
    try:
        best_setup.remember(found)
    except OSError:
        note(texts.error(DraftlabError("cannot_write", path=best_setup.file())))
        is_kept = False
    if options.json:
        say_json(machine | _report(trials, found.best))
    else:
        say(texts("cli.machine", **machine) + "\n")
        _describe(trials, found, texts, is_kept=is_kept)
    return 1 if served.differing() else 0


def _try(pair: "Pair", choice: PairChoice, texts: Texts, *fixed: Request) -> _Trial:
    from models.race import against_plain

    drafters, by_prompt = pair.drafters(), []
    requests = [*(Request("", drafter=name) for name in drafters), *fixed]
    for prompt in PROMPTS.values():
        note(texts("cli.trying", prompt=prompt))
        by_prompt.append(against_plain(pair, [replace(each, prompt=prompt) for each in requests]))
    lanes = [list(runs) for runs in zip(*by_prompt, strict=True)]
    auto = dict(zip(drafters, lanes, strict=False))
    return _Trial(
        choice, pair.origin.hardware, pair.target.device, lanes[-1] if fixed else [], auto
    )


def _try_the_others(first: _Trial, texts: Texts) -> Iterator[_Trial]:
    """The CPU after a GPU, and the page's other target if it is here. Nothing is downloaded."""
    from models import hub

    def tried(choice: PairChoice) -> list[_Trial]:
        try:
            return [_try(load_pair(choice, texts), choice, texts)]
        except DraftlabError as error:
            note(texts("cli.left_out", why=texts.error(error)))
            return []

    for choice in first.choice.with_other_targets():
        own = [first]
        if choice != first.choice:
            own = tried(choice) if hub.on_disk(choice.target) else []
            yield from own
        if choice.device == "auto" and any(trial.device != "cpu" for trial in own):
            yield from tried(replace(choice, device="cpu"))


def _prompts(served: _Trial) -> dict[str, dict[str, float]]:
    return {
        name: {
            "plain_seconds": fixed.plain.seconds,
            "tokens_per_pass": fixed.speculative.tokens_per_pass,
            "speedup": fixed.speedup,
            "auto_speedup": auto.speedup,
        }
        for name, fixed, auto in zip(PROMPTS, served.fixed, served.auto["model"], strict=True)
    }


def _report(trials: list[_Trial], best: Setup | None) -> dict[str, Any]:
    def flat(setup: Setup) -> dict[str, Any]:
        fields = asdict(setup)
        return dict(fields.pop("choice")) | fields

    return {
        "identical": not trials[0].differing(),
        "speedup": summarise(trials[0].fixed).speedup,
        "prompts": _prompts(trials[0]),
        "tried": [flat(setup) for trial in trials for setup in trial.setups()],
        "best": best and flat(best),
    }


def _describe(trials: list[_Trial], found: Findings, texts: Texts, *, is_kept: bool) -> None:
    for name, figures in _prompts(trials[0]).items():
        label = texts(f"live.prompt.{name}")
        say(texts("cli.prompt_result", name=label, window=_FIXED_WINDOW, **figures))
    say("\n" + texts("cli.tried"))
    say_table(
        *(
            [
                findings.short_name(setup.choice.target),
                trial.hardware,
                texts(f"drafters.{setup.drafter}.name"),
                texts("cli.setup", speedup=setup.speedup, speed=setup.tokens_per_second),
            ]
            for trial in trials
            for setup in trial.setups()
        )
    )
    # The served target on the CPU, if that is faster, is tried straight after it.
    first_press = trials[trials[0].choice.target in found.faster_on_cpu]
    speedup = summarise(first_press.auto["model"]).speedup
    verdict = "win" if speedup >= CLEAR_WIN else "draw" if speedup >= 1 / CLEAR_WIN else "loss"
    say("\n" + texts(f"cli.expect_{verdict}", speedup=speedup))
    if best := found.best:
        name, target = (
            texts(f"drafters.{best.drafter}.name"),
            findings.short_name(best.choice.target),
        )
        say(texts("cli.best", name=name, target=target, speedup=best.speedup))
        if is_kept:
            say(texts("cli.offered"))
    for run in (run for trial in trials for run in trial.differing()):
        sameness = findings.findings(run, texts)[-1]
        say(f"{sameness.headline}: {sameness.detail}")
    if not trials[0].differing():
        say(texts("cli.ready"))
