"""Choosing the language and the command, and turning failures into one line."""

import io
import locale
import os
import sys
from collections.abc import Sequence

from cli.arguments import parse
from cli.terminal import note
from lesson.texts import FALLBACK, Texts, best_language, texts_for
from sim.errors import DraftlabError


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old console cannot show ✓
    texts = _texts(arguments)
    try:
        options = parse(arguments, texts)
        status: int = options.command(options, texts)
        sys.stdout.flush()
    except DraftlabError as error:
        note(f"draftlab: {texts.error(error)}")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `draftlab simulate | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _texts(arguments: Sequence[str]) -> Texts:
    """The language is needed before parsing, since parsing can fail."""
    words = [part for argument in arguments for part in argument.split("=", 1)]
    asked = [words[i + 1] for i, word in enumerate(words[:-1]) if word == "--lang"]
    system = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not system:
        import ctypes

        system = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return texts_for(best_language([*asked, system]) or FALLBACK)
