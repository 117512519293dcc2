"""Reading a server's log as it is uploaded. Only its sums are kept."""

import asyncio

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from lesson.serving import server_log
from lesson.serving.log_summary import SUMMARY_FORMAT
from sim.errors import DraftlabError

# However many logs arrive, one small piece is read at a time, and the event loop then has a
# turn without any. So a class's votes never queue behind them.
_PIECE_BYTES = 32_000
_TURN = asyncio.Lock()


async def read_log(request: Request) -> Response:
    reader = server_log.LogReader()
    try:
        stated = request.headers.get("Content-Length", "")
        server_log.check_size(int(stated) if stated.isdecimal() else 0)
        async for received in request.stream():
            for start in range(0, len(received), _PIECE_BYTES):
                async with _TURN:
                    reader.feed(received[start : start + _PIECE_BYTES])
                    await asyncio.sleep(0.001)
        return JSONResponse({"summary": SUMMARY_FORMAT.dumps(reader.finish())})
    except DraftlabError as error:
        return JSONResponse({"refused": error.code}, 413 if error.code == "file_too_large" else 200)
    except ClientDisconnect:
        return Response(status_code=400)
