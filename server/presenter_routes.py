"""The presenter's requests outside Streamlit: the key, the count, a show of hands, the export."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from lesson.classroom.polls import polls
from lesson.classroom.vote_export import as_csv
from server import access
from server.room import ROOM
from server.runner import RUNNER
from server.web import Handler, explained, json_body, texts_of
from sim.errors import DraftlabError

MOST_HANDS = 9999


def routes(base: str) -> list[Route]:
    return [
        Route(f"{base}/class/key", explained(_key), methods=["POST", "DELETE"]),
        Route(f"{base}/class/count", presenter_only(_count)),
        Route(f"{base}/class/hands", presenter_only(_hands), methods=["POST"]),
        Route(f"{base}/class/results.csv", presenter_only(_results)),
    ]


def presenter_only(handler: Handler) -> Handler:
    async def guard(request: Request) -> Response:
        if not access.sent_by_the_presenter(request):
            raise DraftlabError("presenter_only")
        return await handler(request)

    return explained(guard)


async def _key(request: Request) -> Response:
    response = JSONResponse({})
    if request.method == "DELETE":
        response.delete_cookie(access.COOKIE)
    elif access.guarded():
        if not access.is_the_key(str((await json_body(request)).get("key"))):
            raise DraftlabError("wrong_key")
        secure = "https" in (request.url.scheme, request.headers.get("X-Forwarded-Proto"))
        value = access.pass_for_the_cookie()
        response.set_cookie(access.COOKIE, value, httponly=True, samesite="strict", secure=secure)
    return response


async def _count(request: Request) -> Response:
    """How many have answered, never what: this is on the projector before the reveal."""
    _, shown = await run_in_threadpool(ROOM.votes.current)
    tallies = await run_in_threadpool(ROOM.votes.tallies, shown.poll) if shown else []
    answered = sum(each.counts.total() for each in tallies if shown and each.number == shown.number)
    return JSONResponse(
        {
            "shown": shown and [shown.id, shown.is_open],
            "answered": answered,
            "phones": ROOM.phones_present,
            "models": RUNNER.state,
        }
    )


async def _hands(request: Request) -> Response:
    body = await json_body(request)
    _, shown = await run_in_threadpool(ROOM.votes.current)
    if not shown or body.get("round") != shown.id:
        raise DraftlabError("round_closed")
    poll, counts = polls()[shown.poll], body.get("counts")
    answers = poll.by_hand or poll.answers
    if not isinstance(counts, list) or len(counts) != len(answers):
        raise DraftlabError("bad_request")
    if not all(type(count) is int and 0 <= count <= MOST_HANDS for count in counts):
        raise DraftlabError("bad_request")
    await run_in_threadpool(
        ROOM.votes.count_hands, shown.id, dict(zip(answers, counts, strict=True))
    )
    return JSONResponse({})


async def _results(request: Request) -> Response:
    content = as_csv(await run_in_threadpool(ROOM.votes.tallies), texts_of(request))
    headers = {"Content-Disposition": 'attachment; filename="draftlab-votes.csv"'}
    return Response(content, headers=headers, media_type="text/csv; charset=utf-8")
