"""The address that phones can reach, and its QR code."""

import re
from functools import lru_cache
from html import escape
from urllib.parse import urlsplit

from ui.drawing import current_texts, here
from ui.kit import prose, url
from ui.kit.prose import paragraph, tag

_THIS_MACHINE = re.compile(r"localhost|127\..*|::1")


def to_join(*, with_choices: bool = False) -> str:
    host = here().host
    return _card([] if host.in_browser else host.addresses(), "join", with_choices)


def to_take_home() -> str:
    host = here().host
    return _card([host.take_home] if host.take_home else host.addresses(), "", host.in_browser)


def _card(reachable: list[str], path: str, with_choices: bool) -> str:
    if not reachable:
        return tag("div", paragraph("teach.no_phones"), css="invitation none")
    options = {str(index): urlsplit(each).hostname or "" for index, each in enumerate(reachable)}
    # A choice of network says nothing about an address that was given for taking home.
    chosen = "0" if here().host.take_home and not path else url.one_of("network", options) or "0"
    address, texts = reachable[int(chosen)] + path, current_texts()
    code = tag("img", src=_qr_code(address), alt=texts("teach.qr"))
    short = escape(address.removeprefix("http://").rstrip("/"))
    written = tag("p", short.replace("/", "/<wbr>"), css="address", translate="no")
    extras = []
    if with_choices and len(options) > 1:
        extras.append(prose.pills("network", options, chosen, texts("teach.network")))
    if with_choices and _THIS_MACHINE.fullmatch(options[chosen]):
        extras.append(paragraph("teach.only_here", "aside"))
    return tag("div", code, written, *extras, css="invitation")


@lru_cache(maxsize=16)
def _qr_code(address: str) -> str:
    import segno  # it is slow to import in a browser, and only the projector needs it

    return str(segno.make(address, error="m", micro=False).png_data_uri(scale=1, border=3))
