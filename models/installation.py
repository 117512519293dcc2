"""Whether live mode's packages are installed. No torch is needed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec


@dataclass(frozen=True)
class Obstacle:
    """What stands between this Python and live mode."""

    code: str  # names a sentence in install.toml
    values: Mapping[str, object] = field(default_factory=dict)
    passing: bool = False  # it may go by itself, so a page should look again


def obstacle() -> Obstacle | None:
    return None if all(map(find_spec, ("torch", "transformers"))) else Obstacle("absent")
