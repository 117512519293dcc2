"""The address that a class is left with, where the instructor has chosen one."""

import os
from contextlib import suppress
from urllib.parse import urlsplit

from sim.errors import DraftlabError

TAKE_HOME = "DRAFTLAB_TAKE_HOME"
_LONGEST = 200  # a longer one makes a QR code that cannot be read from the back of a room


def take_home() -> str | None:
    typed = os.environ.get(TAKE_HOME)
    return web_address(TAKE_HOME, typed) if typed else None


def web_address(name: str, typed: str) -> str:
    address = typed.strip()
    with suppress(ValueError):
        parts = urlsplit(address)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if is_whole and address.isprintable() and " " not in address and len(address) <= _LONGEST:
            return address
    raise DraftlabError("bad_address", name=name, value=typed[:60], limit=_LONGEST)
