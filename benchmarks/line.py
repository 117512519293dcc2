"""A slow line in front of a server on loopback. Chromium's own throttling leaves workers out."""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PIECE_BYTES = 16_384


class Line:
    """All connections share its speed, and a new one waits a round trip as TCP's handshake does."""

    port = 0

    def __init__(self, upstream: int, bits_a_second: float, round_trip: float) -> None:
        self._upstream, self._speed, self._round_trip = upstream, bits_a_second / 8, round_trip
        self._free_at = 0.0
        self.delivered = Counter[str]()  # bytes by path since `settle`, headers included

    def settle(self) -> None:
        time.sleep(max(self._free_at - time.monotonic(), 0) + 0.5)
        self.delivered = Counter()

    async def carry(self, asking: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        await asyncio.sleep(self._round_trip)
        answering, server = await asyncio.open_connection("127.0.0.1", self._upstream)
        paths: list[str] = []  # a browser sends a connection's next request only after the answer
        asks = asyncio.create_task(self._send_up(asking, server, paths))
        with suppress(OSError, asyncio.CancelledError):
            while not asks.done() and (piece := await answering.read(_PIECE_BYTES)):
                self._free_at = max(self._free_at, time.monotonic()) + len(piece) / self._speed
                # A little ahead, so that waking late does not leave the line idle.
                await asyncio.sleep(self._free_at - time.monotonic() - 0.002)
                client.write(piece)
                self.delivered[paths[-1]] += len(piece)
                await client.drain()
        client.close()

    async def _send_up(
        self, asking: asyncio.StreamReader, server: asyncio.StreamWriter, paths: list[str]
    ) -> None:
        with suppress(OSError):
            while request := await asking.read(_PIECE_BYTES):
                paths.append(request.split()[1].decode())
                await asyncio.sleep(self._round_trip)
                server.write(request)
        server.close()


@contextmanager
def slow_line(upstream: int, bits_a_second: float, round_trip: float) -> Iterator[Line]:
    line = Line(upstream, bits_a_second, round_trip)
    listening, over = threading.Event(), threading.Event()

    async def serve() -> None:
        server = await asyncio.start_server(line.carry, "127.0.0.1", 0)
        line.port = server.sockets[0].getsockname()[1]
        listening.set()
        await asyncio.to_thread(over.wait)
        server.close()

    threading.Thread(target=asyncio.run, args=(serve(),), daemon=True).start()
    listening.wait()
    try:
        yield line
    finally:
        over.set()
