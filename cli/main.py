"""Choosing the language and the command, and turning failures into one line."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from cli.arguments import parse
from cli.language import preferences
from cli.terminal import note
from lesson.texts import FALLBACK, best_language, texts_for
from models.installation import obstacle
from sim.errors import DraftlabError


def run(arguments: Sequence[str]) -> int:
    # A closed stream is None. Input and output get the null device the wrong way round, so that
    # using them fails like any bad file. Progress is just dropped.
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old console cannot show ✓
    texts = texts_for(best_language(preferences(arguments)) or FALLBACK)
    try:
        options = parse(arguments, texts)
        return int(options.command(options, texts))
    except DraftlabError as error:
        why = error.code == "no_torch" and obstacle()
        line = texts(f"install.{why.code}", **why.values) if why else texts.error(error)
        with suppress(DraftlabError):  # standard error may be full too
            note(f"draftlab: {line}")
        return 2
    except KeyboardInterrupt:
        return 130
