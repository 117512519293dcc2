"""Settings in the URL. A bad value falls back to the default, with a short notice."""

from collections.abc import Collection

from sim.errors import DraftlabError
from sim.limits import SEED, Limit
from ui.drawing import here

_SERIAL_NUMBERS = Limit(1, 1_000_000, whole=True)


def number(name: str, limit: Limit, default: float) -> float:
    if name not in here().host.query:
        return default
    try:
        return limit.read(name, here().host.query[name])
    except DraftlabError:
        ignore(name)
        return default


def serial_number(name: str) -> int:
    """Which of a series of generated cases this is."""
    return int(number(name, _SERIAL_NUMBERS, 1))


def next_serial_number(current: int) -> int:
    return current % int(_SERIAL_NUMBERS.high) + 1


def seed(default: int) -> tuple[int, int]:
    """This seed, and the one for "another"."""
    current = int(number("seed", SEED, default))
    return current, (current + 1) % (int(SEED.high) + 1)


def one_of(name: str, choices: Collection[str]) -> str | None:
    value = here().host.query.get(name)
    if value is not None and value not in choices:
        ignore(name)
        return None
    return value


def ignore(name: str) -> None:
    here().ignored[name] = f"{name}={here().host.query[name][:40]}"
