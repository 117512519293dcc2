"""A relay on loopback in front of a server, as a network that a test can cut."""

import socket
import threading
from contextlib import contextmanager, suppress


class Relay:
    def __init__(self, listener, upstream):
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        self._listener, self._upstream, self._sockets = listener, upstream, []
        self._refusing, self._flowing = False, threading.Event()
        self._flowing.set()

    def cut(self):
        """Connections break, and new ones fail."""
        self._refusing = True
        while self._sockets:
            with suppress(OSError), self._sockets.pop() as each:
                each.shutdown(socket.SHUT_RDWR)

    def stall(self):
        """Nothing gets through, and neither end is told."""
        self._flowing.clear()

    def mend(self):
        self._refusing = False
        self._flowing.set()

    def accept(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                if self._refusing:
                    client.close()
                    continue
                server = socket.create_connection(("127.0.0.1", self._upstream))
                self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self._flowing.wait()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)


@contextmanager
def relayed(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        relay = Relay(listener, server.port)
        threading.Thread(target=relay.accept, daemon=True).start()
        yield relay
        relay.mend()
        relay.cut()
