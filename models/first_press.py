"""The default device and drafter are those that win a short race, which is run once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from models import best_setup, device
from models.best_setup import Setup
from models.pair import Pair
from models.plan import Plan
from models.race import against_plain
from sim.records.run import Request, Run
from sim.records.summary import summarise

Tick = Callable[[], None]  # called all through a timing; it may raise

# One that is open and one that has words to reuse. Neither is as easy as the lesson's own.
_PROMPTS = (
    "My laptop fan is loud all the time. What could be wrong?",
    "What is inflation, and why do central banks target two percent?",
)
_TOKENS = 32
_CONTENDERS = ("model", "eagle", "lookup")  # the other heads are not worth the wait


def load(plan: Plan, tick: Tick) -> Pair:
    """On the device where speculation gains most, unless one was named."""
    plans, found = plan.alternatives(), best_setup.remembered()
    if len(plans) == 1 or plan.choice.target in found.faster_on_cpu:
        return plans[-1].load()
    pair, gains = None, {}
    for each in plans:
        if not (setups := found.of(each.choice)):
            pair = None  # so that its memory is free for the next
            pair = _loaded_afresh(each)
            if pair.choice != each.choice:  # the GPU failed, and it says why
                return pair
            setups = timed(pair, tick)
        gains[each.device] = best_setup.gain(setups)
    best = max(plans, key=lambda each: gains[each.device])
    if not pair or pair.choice != best.choice:
        pair = None
        pair = _loaded_afresh(best)
    return replace(pair, gains=gains) if pair.choice == best.choice else pair


def timed(pair: Pair, tick: Tick) -> list[Setup]:
    """How the drafters do with these models on this device."""
    if not pair.setups:
        wanted = pair.drafters(_CONTENDERS)
        setups = best_setup.remembered().of(pair.choice)
        if not set(wanted) <= {setup.drafter for setup in setups}:
            setups = summarised(pair, _race(pair, wanted, tick))
            with suppress(OSError):  # then the next load times them again
                best_setup.remember(best_setup.remembered().including(setups))
        # Heads that have won before may have been deleted since.
        ranked = sorted(setups, key=lambda setup: -setup.speedup)
        while not pair.drafters([ranked[0].drafter]):
            ranked.pop(0)
        pair.setups[:] = ranked
    return pair.setups


def summarised(pair: Pair, by_prompt: Sequence[Sequence[Run]]) -> list[Setup]:
    summaries = {runs[0].request.drafter: summarise(runs) for runs in zip(*by_prompt, strict=True)}
    return [
        Setup(pair.choice, drafter, summary.speedup, summary.tokens_per_second)
        for drafter, summary in summaries.items()
    ]


def _race(pair: Pair, drafters: Sequence[str], tick: Tick) -> list[list[Run]]:
    def watch(*_: object) -> bool:
        tick()
        return True

    tick()
    return [
        against_plain(pair, [Request(prompt, None, _TOKENS, drafter=d) for d in drafters], watch)
        for prompt in _PROMPTS
    ]


def _loaded_afresh(plan: Plan) -> Pair:
    device.release_memory()
    return plan.load()
