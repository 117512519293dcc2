"""Whether live mode's packages are installed, and if not, why. No torch is needed."""

import platform
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

# What pip downloads for live mode, on the platforms that the markers in requirements.txt allow.
_GIGABYTES = {"linux x86_64": 2.8, "linux aarch64": 3.0, "darwin arm64": 0.2, "win32 AMD64": 0.2}
_UNFINISHED = Path(sys.prefix, "live.unfinished")  # scripts/start.py keeps it until pip succeeds


@dataclass(frozen=True)
class Obstacle:
    """What stands between this Python and live mode."""

    code: str  # names a sentence in install.toml
    values: Mapping[str, object] = field(default_factory=dict)
    passing: bool = False  # it may go by itself, so a page should look again


own: Obstacle | None = None  # how this process's own installation stands: see cli/installing.py


def obstacle() -> Obstacle | None:
    if own:
        return own
    if _UNFINISHED.exists():
        return Obstacle("unfinished", passing=True)  # another start may be at work on it
    if all(map(find_spec, ("torch", "transformers"))):
        return None
    return Obstacle("absent" if gigabytes() else "no_wheel")


def gigabytes() -> float | None:
    """The size of the download, or None where torch has no wheel."""
    if sys.version_info >= (3, 15) or re.match(r"Darwin Kernel Version 2[012]", platform.version()):
        return None
    return _GIGABYTES.get(f"{sys.platform} {platform.machine()}")
