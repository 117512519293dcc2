"""The commands and their options."""

import argparse
import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from cli import (
    check,
    deck,
    evaluate,
    explain_log,
    export,
    grade,
    installing,
    measure,
    record,
    run,
    serve,
    simulate,
    train,
)
from cli.terminal import write
from lesson import recordings
from lesson.classroom.deck import CUTS
from lesson.texts import Texts, languages
from models import catalog
from server.take_home import web_address
from sim import limits
from sim.drafters.kinds import DRAFTERS, NO_DRAFTER, TRAINED
from sim.errors import DraftlabError

_PORT = limits.Limit(1, 65535, whole=True)


class _Parser(argparse.ArgumentParser):
    def __init__(self, texts: Texts, **options: Any) -> None:
        super().__init__(allow_abbrev=False, exit_on_error=False, **options)
        self.texts = texts
        self.commands: list[str] = []
        self.needed: list[argparse.Action] = []
        self.option("--lang", choices=languages())

    def read(self, arguments: Sequence[str]) -> argparse.Namespace:
        """argparse complains in English only, so each fault is found here or by a `type`."""
        try:
            options, unknown = self.parse_known_args(arguments)
        except argparse.ArgumentError as error:
            code = "unknown_command" if error.argument_name == "COMMAND" else "wrong_values"
            raise DraftlabError(
                code, name=error.argument_name, choices=", ".join(self.commands)
            ) from error
        if unknown:
            raise DraftlabError("unknown_argument", name=" ".join(unknown))
        for action in getattr(options, "needed", ()):
            if getattr(options, action.dest) is None:
                name = next(iter(action.option_strings), action.metavar)
                raise DraftlabError("missing_argument", name=name)
        return options

    def print_help(self, file: object = None) -> None:
        for action in self.needed:
            action.required = True
        write(sys.stdout, self.format_help())  # argparse's own would hide a failure

    def option(self, flag: str, text: str = "", **options: Any) -> None:
        key = text or flag.lstrip("-").replace("-", "_")
        if choices := options.get("choices"):
            options["type"] = partial(_one_of, flag, choices)
        action = self.add_argument(flag, help=self.texts(f"cli.option.{key}"), **options)
        if action.required:
            action.required = False
            self.needed.append(action)

    def number(self, flag: str, limit: limits.Limit, text: str = "", **options: Any) -> None:
        def read(typed: str) -> float:
            value = limit.read(flag, typed)
            return int(value) if limit.whole else value

        self.option(flag, text, type=read, metavar=flag[2].upper(), **options)

    def address(self, flag: str, **options: Any) -> None:
        self.option(flag, type=partial(web_address, flag), metavar="URL", **options)

    def pair_options(self, *flags: str) -> None:
        # Defaults are set on the main parser alone, so `draftlab --target X run` keeps its X.
        for flag in flags:
            self.option(flag, default=argparse.SUPPRESS, metavar="ID_OR_FOLDER")
        self.option("--device", default=argparse.SUPPRESS, choices=catalog.DEVICES)

    def run_options(self) -> None:
        self.pair_options("--target", "--draft")
        self.number("--window", limits.WINDOW, "auto_window")
        self.number("--max-new-tokens", limits.NEW_TOKENS, default=64)
        self.number("--temperature", limits.TEMPERATURE, default=0.0)
        self.number("--seed", limits.SEED)


def _one_of(name: str, choices: Collection[str], typed: str) -> str:
    if typed not in choices:
        raise DraftlabError("choice", name=name, value=typed[:60], choices=", ".join(choices))
    return typed


def _serve(options: argparse.Namespace, texts: Texts) -> int:
    installing.start(options, texts)
    return serve.main(options, texts)


def parse(arguments: Sequence[str], texts: Texts) -> argparse.Namespace:
    main = _Parser(texts, prog="draftlab", description=texts("cli.command.serve"))
    main.number("--port", _PORT)
    main.option("--host")
    main.option("--classroom", action="store_true")
    main.option("--no-browser", action="store_true")
    main.option("--lesson-only", action="store_true")
    main.address("--take-home")
    main.option("--deck", type=Path, metavar="FILE")
    main.pair_options("--target", "--draft")
    main.set_defaults(command=_serve, **vars(catalog.PairChoice.from_environment()))
    commands = main.add_subparsers(metavar="COMMAND")

    def command(name: str, function: Callable[[argparse.Namespace, Texts], int]) -> _Parser:
        summary = texts(f"cli.command.{name}")
        parser = commands.add_parser(name, texts=texts, help=summary, description=summary)
        main.commands.append(name)
        parser.option("--json", action="store_true")
        parser.set_defaults(command=function, needed=parser.needed)
        return parser

    parser = command("simulate", simulate.main)
    parser.number("--acceptance", limits.ACCEPTANCE, required=True)
    parser.number("--window", limits.WINDOW, required=True)
    parser.number("--draft-cost", limits.DRAFT_COST, default=0.0)
    parser.number("--verify-cost", limits.VERIFY_COST, default=1.0)
    parser.number("--tokens", limits.SIMULATED_TOKENS, default=48)
    parser.number("--seed", limits.SEED, default=0)

    parser = command("run", run.main)
    parser.option("prompt", metavar="PROMPT")
    parser.option("--drafter", choices=DRAFTERS, default="model")
    parser.run_options()
    parser.option("--save", type=Path, metavar="FILE")

    parser = command("eval", evaluate.main)
    parser.option("file", "prompts", type=Path, metavar="FILE")
    parser.option("--drafter", "drafters", choices=[*DRAFTERS, NO_DRAFTER], action="append")
    parser.run_options()
    parser.option("--save", "save_all", type=Path, metavar="FOLDER")

    command("check", check.main).pair_options("--target", "--draft")

    parser = command("record", record.main)
    parser.option("--out", type=Path, default=recordings.FOLDER, metavar="FOLDER")
    parser.option("--only", choices=("default", "large", "drafters"))
    parser.pair_options("--target", "--large-target", "--draft")
    parser.set_defaults(large_target=catalog.LARGE_TARGET)

    parser = command("train", train.main)
    parser.pair_options("--target")
    parser.option("--drafter", "trained_drafter", choices=TRAINED, action="append")
    parser.number("--tokens", limits.TRAINING_TOKENS, "training_tokens", default=1_000_000)
    parser.number("--epochs", limits.EPOCHS)
    parser.option("--further", action="store_true")
    parser.option("--hold-out", type=Path, metavar="FILE")

    parser = command("explain-log", explain_log.main)
    parser.option("file", "log", metavar="FILE")
    parser.number("--window", limits.LOGGED_WINDOW, "logged_window")
    parser.number("--draft-cost", limits.DRAFT_COST, "logged_draft_cost")
    parser.option("--against", "plain_log", metavar="FILE")

    parser = command("measure", measure.main)
    parser.option("url", type=partial(web_address, "URL"), metavar="URL")
    parser.option("--prompts", "measured_prompts", type=Path, metavar="FILE")
    parser.number("--users", limits.MEASURED_USERS, nargs="+", action="extend")
    parser.option("--model", "served_model", metavar="NAME")
    parser.number("--max-new-tokens", limits.NEW_TOKENS, "measured_tokens")
    parser.number("--temperature", limits.TEMPERATURE)
    parser.option("--save", "save_measurement", type=Path, metavar="FILE")
    parser.option("--against", type=Path, metavar="FILE")

    parser = command("deck", deck.main)
    parser.option("file", "deck_to_check", type=Path, nargs="?", metavar="FILE")
    parser.option("--cut", choices=[str(each) for each in CUTS], default=str(CUTS[0]))

    parser = command("grade", grade.main)
    parser.option("path", "submissions", type=Path, metavar="PATH")
    parser.option("--csv", type=Path, metavar="FILE")
    parser.option("--gradebook", type=Path, metavar="FILE")
    parser.option("--gradescope", type=Path, metavar="FILE")
    parser.number("--seconds", limits.GRADING_SECONDS, default=10)

    parser = command("export", export.main)
    parser.option("folder", type=Path, metavar="FOLDER")
    parser.address("--address")
    parser.address("--take-home", default=argparse.SUPPRESS)
    parser.option("--deck", type=Path, default=argparse.SUPPRESS, metavar="FILE")
    parser.option("--with-notes", action="store_true")
    parser.option("--scorm", type=Path, metavar="FILE")
    parser.option("--no-model", action="store_true")
    return main.read(arguments)
