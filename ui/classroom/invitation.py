"""The address that phones can reach, and its QR code."""

import ipaddress
import socket
from functools import lru_cache
from html import escape
from urllib.parse import urlsplit

import psutil
import segno
import streamlit as st

from server import access
from ui.kit import prose, url
from ui.kit.language import current_texts
from ui.kit.prose import paragraph, tag

_VIRTUAL = ("docker", "veth", "br-", "virbr", "vbox", "vmnet", "vethernet", "tun", "utun", "wg")


def lesson_addresses(page: str, listening_on: str) -> list[str]:
    """Where others find the lesson, likeliest first, given the address of the presenter's page."""
    parts = urlsplit(page)
    folder = parts.path.rstrip("/").rpartition("/")[0]
    if not access.is_loopback(parts.hostname or "localhost"):  # by name, or through a proxy
        return [f"{parts.scheme}://{parts.netloc}{folder}/"]
    if access.is_loopback(listening_on):
        return []
    hosts = _own_addresses() if listening_on in ("", "0.0.0.0", "::") else [listening_on]
    bracketed = (f"[{host}]" if ":" in host else host for host in hosts)
    return [f"http://{host}:{parts.port or 80}{folder}/" for host in bracketed]


def card(path: str, *, with_choices: bool = False) -> str:
    page = st.context.url or ""
    addresses = lesson_addresses(page, st.get_option("server.address") or "")
    if not addresses and not access.guarded():
        return tag("div", paragraph("teach.no_phones"), css="invitation none")
    reachable = addresses or [page.rstrip("/").rpartition("/")[0] + "/"]
    options = {str(index): urlsplit(each).hostname or "" for index, each in enumerate(reachable)}
    chosen = url.one_of("network", options) or "0"
    address, texts = reachable[int(chosen)] + path, current_texts()
    code = tag("img", src=_qr_code(address), alt=texts("teach.qr"))
    written = tag(
        "p", escape(address.removeprefix("http://").rstrip("/")), css="address", translate="no"
    )
    extras = []
    if with_choices and len(options) > 1:
        extras.append(prose.pills("network", options, chosen, texts("teach.network")))
    if with_choices and not addresses:
        extras.append(paragraph("teach.only_here", "aside"))
    return tag("div", code, written, *extras, css="invitation")


@lru_cache(maxsize=16)
def _qr_code(address: str) -> str:
    return str(segno.make(address, error="m", micro=False).png_data_uri(scale=1, border=3))


def _own_addresses() -> list[str]:
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(_VIRTUAL), address.is_link_local, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
        if not (address := ipaddress.ip_address(entry.address)).is_loopback
    ]
    return [address for *_, address in sorted(found)][:4]
