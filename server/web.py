"""What the plain routes share: the visitor's language, small JSON bodies and refusals."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from lesson.texts import FALLBACK, Texts, best_language, texts_for
from sim.errors import DraftlabError

Handler = Callable[[Request], Awaitable[Response]]
_LARGEST_BODY = 4096
_BODY_SECONDS = 10
_STATUS = {
    "bad_request": 400,
    "presenter_only": 403,
    "wrong_key": 403,
    "round_closed": 409,
    "class_full": 429,
}


def texts_of(request: Request) -> Texts:
    asked = request.query_params.get("lang", "")
    preferred = request.headers.get("Accept-Language", "").split(",")
    return texts_for(best_language([asked, *preferred]) or FALLBACK)


async def json_body(request: Request) -> dict[str, Any]:
    """The type is required, because another site's page cannot send it without asking first."""
    body = b""
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for piece in request.stream():
                if len(body := body + piece) > _LARGEST_BODY:
                    raise ValueError("too large")
        parsed = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect, TimeoutError) as error:
        raise DraftlabError("bad_request") from error
    is_json = request.headers.get("Content-Type", "").startswith("application/json")
    if not (is_json and isinstance(parsed, dict)):
        raise DraftlabError("bad_request")
    return dict(parsed)


def explained(handler: Handler) -> Handler:
    """Turns a refusal into its sentence, and keeps every answer out of caches."""

    @wraps(handler)
    async def handle(request: Request) -> Response:
        try:
            response = await handler(request)
        except DraftlabError as error:
            known = error.code in _STATUS  # the others name files on the server
            said = texts_of(request).error(error if known else DraftlabError("votes_down"))
            response = JSONResponse({"error": said}, _STATUS.get(error.code, 503))
        response.headers["Cache-Control"] = "no-store"
        return response

    return handle
