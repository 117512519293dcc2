"""`draftlab run`: one prompt, decoded both ways by real models."""

from argparse import Namespace
from dataclasses import asdict

from cli import installing
from cli.loading import load_pair, pair_choice
from cli.terminal import check_writable, note, say, say_json, say_rows, write_file
from lesson.runs import findings
from lesson.runs.rows import token_rows
from lesson.texts import Texts
from sim.records import timing
from sim.records.run import RUN_FORMAT, Request, Run
from sim.trace import Trace


def main(options: Namespace, texts: Texts) -> int:
    request = Request(
        options.prompt,
        options.window,
        options.max_new_tokens,
        options.temperature,
        options.seed,
        options.drafter,
    )
    request.check()
    if options.save:
        check_writable(options.save)
    installing.wait(options, texts)
    pair = load_pair(pair_choice(options), texts, request.drafter)
    from models.race import race

    note(texts("cli.running"))
    run = race(pair, request)
    try:
        if options.json:
            say_json(report(run))
        else:
            _describe(run, texts)
    finally:
        if options.save:
            write_file(options.save, RUN_FORMAT.dumps(run))
    return 0


def report(run: Run) -> dict[str, object]:
    def lane(trace: Trace) -> dict[str, object]:
        return {
            "token_ids": trace.tokens,
            "text": run.spelling.text(trace.tokens),
            "target_passes": trace.target_passes,
            "seconds": trace.seconds,
            "stop_reason": trace.stop_reason,
        }

    measured = timing.measure(run)
    difference = run.first_difference() if run.request.temperature == 0 else None
    return {
        "prompt_token_ids": run.prompt_tokens,
        "drafter": run.request.drafter,
        "tokens_per_pass": run.speculative.tokens_per_pass,
        "identical": run.identical,
        "plain": lane(run.plain),
        "speculative": lane(run.speculative),
        "speedup": run.speedup,
        "measured": measured
        and asdict(measured) | {"predicted_speedup": measured.predicted_speedup},
        "first_difference": difference and asdict(difference),
    }


def _describe(run: Run, texts: Texts) -> None:
    setup = findings.models(run.origin, texts), findings.settings(run.request, texts)
    say(" · ".join([run.origin.hardware, *setup]) + "\n")
    rows = token_rows(run.speculative, run.spelling, texts)
    say_rows(([(token["label"], token["fate"]) for token in row] for row in rows), texts)
    for name, trace in (("plain", run.plain), ("speculative", run.speculative)):
        passes = texts("tokens.passes", count=trace.target_passes)
        seconds = texts("tokens.seconds", seconds=trace.seconds)
        say(f"\n{texts(f'tokens.{name}')}: {passes}, {seconds}\n{run.spelling.text(trace.tokens)}")
    say()
    for finding in findings.findings(run, texts):
        say(f"{finding.headline}: {finding.detail}")
    if measured := timing.measure(run):
        say(texts("cli.measured", **asdict(measured), predicted=measured.predicted_speedup))
    for remark in findings.remarks(run, texts):
        say(remark)
