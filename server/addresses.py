"""The addresses at which phones can reach this server."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil

from server import access

_VIRTUAL = ("docker", "veth", "br-", "virbr", "vbox", "vmnet", "vethernet", "tun", "utun", "wg")


def lesson_addresses(page: str, listening_on: str) -> list[str]:
    """Where others find the lesson, likeliest first, given the address of the presenter's page."""
    parts = urlsplit(page)
    folder = parts.path.rstrip("/").rpartition("/")[0]
    as_opened = [f"{parts.scheme}://{parts.netloc}{folder}/"]
    if not access.is_loopback(parts.hostname or "localhost"):  # by name, or through a proxy
        return as_opened
    if access.is_loopback(listening_on):
        return as_opened if access.guarded() else []
    hosts = _own_addresses() if listening_on in ("", "0.0.0.0", "::") else [listening_on]
    bracketed = (f"[{host}]" if ":" in host else host for host in hosts)
    return [f"http://{host}:{parts.port or 80}{folder}/" for host in bracketed] or as_opened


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
