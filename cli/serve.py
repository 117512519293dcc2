"""`draftlab`: serve the lesson and open it."""

import errno
import ipaddress
import os
import socket
import threading
import time
import webbrowser
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from cli.loading import pair_choice
from cli.terminal import note
from lesson import ASSETS
from lesson.texts import Texts
from server.take_home import TAKE_HOME, take_home
from sim.errors import DraftlabError

_USUAL_PORTS = range(8501, 8601)


def main(options: Namespace, texts: Texts) -> int:
    if leave_with := options.take_home or take_home():
        os.environ[TAKE_HOME] = leave_with
    if deck := options.deck or os.environ.get("DRAFTLAB_DECK"):
        from server import own_deck  # it imports every screen

        own_deck.read(Path(deck))
        os.environ[own_deck.DECK] = str(Path(deck).resolve())
    listen_on = options.host or ("0.0.0.0" if options.classroom else "localhost")
    port, address = _free_port(listen_on, options.port)
    if not address.is_loopback:
        note(texts("cli.open_to_network", host=listen_on))
    host = "localhost" if address.is_unspecified else listen_on
    url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    if options.classroom:
        os.environ["DRAFTLAB_CLASSROOM"] = "1"
    if options.classroom or options.deck:
        url += "teach"
    if options.lang:
        url += f"?lang={options.lang}"

    def announce() -> None:
        if _answers(host, port):
            with suppress(DraftlabError):  # standard error may be full
                note(texts("cli.serving", url=url))
            if not options.no_browser:
                webbrowser.open(url)

    threading.Thread(target=announce, daemon=True).start()
    os.environ.update(pair_choice(options).as_environment(), DRAFTLAB_LANG=texts.language)
    from streamlit.web import cli

    flags = {"server.address": listen_on, "server.port": port, "logger.hideWelcomeMessage": True}
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    cli.main(["run", str(ASSETS.parent / "app.py"), *arguments], standalone_mode=False)
    return 0


def _free_port(
    host: str, wanted: int | None
) -> tuple[int, ipaddress.IPv4Address | ipaddress.IPv6Address]:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            with socket.create_server((host, port), family=family) as probe:
                return port, ipaddress.ip_address(probe.getsockname()[0])
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                raise DraftlabError("bad_host", host=host) from error
    raise DraftlabError("port_taken", port=wanted or _USUAL_PORTS[0])


def _answers(host: str, port: int) -> bool:
    for _ in range(600):
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            return True
        time.sleep(0.1)
    return False
