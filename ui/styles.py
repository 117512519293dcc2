"""The styles of web/ as one sheet. Each subject is a cascade layer."""

import re
from functools import cache

from lesson import WEB

# A later layer outranks an earlier one, whatever their selectors.
LAYERS = (
    "kit",
    "stage",
    "live",
    "course",
    "theory",
    "serving",
    "story",
    "classroom",
    "grading",
    "host",
)


@cache
def stylesheet() -> str:
    return _layered(dict.fromkeys(LAYERS, "*.css"))


def theme() -> str:
    """The colours alone, for a document to have before anything is painted."""
    return _layered({"kit": "theme.css"})


def _layered(patterns: dict[str, str]) -> str:
    sheet = f"@layer {','.join(LAYERS)};"
    for layer, pattern in patterns.items():
        rules = "".join(file.read_text("utf-8") for file in sorted((WEB / layer).glob(pattern)))
        sheet += f"@layer {layer}{{{rules}}}"
    return " ".join(re.sub(r"/\*.*?\*/", "", sheet, flags=re.DOTALL).split())
