"""`draftlab simulate`: one simulated run, beside what the theory expects."""

from argparse import Namespace

from cli.terminal import say, say_json, say_rows
from lesson.story import story
from lesson.texts import Texts
from sim import theory
from sim.simulator import Setting, simulate
from sim.trace import Trace

_ROWS_SHOWN = 60


def main(options: Namespace, texts: Texts) -> int:
    acceptance, window = options.acceptance, options.window
    costs = (options.draft_cost, options.verify_cost)
    setting = Setting(acceptance, window, *costs)
    trace = simulate(acceptance, window, options.tokens, options.seed)
    break_even = theory.break_even_acceptance(window, *costs)
    report = {
        "tokens": len(trace.tokens),
        "target_passes": trace.target_passes,
        "tokens_per_pass": trace.tokens_per_pass,
        "speedup": setting.speedup_of(trace),
        "expected_tokens_per_pass": theory.tokens_per_pass(acceptance, window),
        "expected_speedup": setting.expected_speedup,
        "operations_factor": theory.operations_factor(acceptance, window, options.draft_cost),
        "break_even_acceptance": break_even,
        "best_window": theory.best_window(acceptance, *costs),
    }
    if options.json:
        say_json(report)
        return 0
    say_rows(story(texts).rows(Trace(trace.rounds[:_ROWS_SHOWN], trace.stop_reason)), texts)
    if trace.target_passes > _ROWS_SHOWN:
        say(texts("cli.more_rounds", count=trace.target_passes - _ROWS_SHOWN))
    say("\n" + texts("cli.simulated", **report))
    say(texts("cli.never_wins" if break_even is None else "cli.break_even", **report))
    return 0
