"""Settings in the URL. A bad value falls back to the default, with a short notice."""

from collections.abc import Collection

import streamlit as st

from sim.errors import DraftlabError
from sim.limits import SEED, Limit
from ui.kit import prose
from ui.kit.language import current_texts

_IGNORED = "ignored_url_values"
_SERIAL_NUMBERS = Limit(1, 1_000_000, whole=True)


def number(name: str, limit: Limit, default: float) -> float:
    if name not in st.query_params:
        return default
    try:
        return limit.read(name, st.query_params[name])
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
    value = st.query_params.get(name)
    if value is not None and value not in choices:
        ignore(name)
        return None
    return value


def reserve_notices() -> None:
    """One fixed place for them: an element that came and went would remount all below it."""
    st.session_state[_IGNORED] = (st.empty(), {})


def ignore(name: str) -> None:
    place, ignored = st.session_state[_IGNORED]
    ignored[name] = f"{name}={st.query_params[name][:40]}"
    text = current_texts()("site.bad_url", count=len(ignored), values=", ".join(ignored.values()))
    with place:
        prose.show(prose.notice(text))
