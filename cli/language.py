"""The user's languages. scripts/start.py imports this before anything is installed."""

import locale
import os
import sys
from collections.abc import Sequence


def preferences(arguments: Sequence[str]) -> list[str]:
    """`--lang`, then the system's. It is needed before parsing, since parsing can fail."""
    words = [part for argument in arguments for part in argument.split("=", 1)]
    asked = [words[i + 1] for i, word in enumerate(words[:-1]) if word == "--lang"]
    system = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not system:
        import ctypes

        system = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return [*asked, system]
