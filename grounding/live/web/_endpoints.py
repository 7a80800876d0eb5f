"""Routes made from plain functions: parse, call in a thread, and reply."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from grounding.live._requests import Body
from grounding.live.web._guards import MAX_BODY_BYTES, read_body


def get(path: str, call: Callable[..., Any], query: type[BaseModel] | None = None) -> Route:
    async def endpoint(request: Request) -> Response:
        asked = [query.model_validate(dict(request.query_params))] if query else []
        return reply(await run_in_threadpool(call, *asked))

    return Route(f"/api/{path}", endpoint)


def post(path: str, call: Callable[..., Any], body: type[Body] | None = None) -> Route:
    async def endpoint(request: Request) -> Response:
        sent = await read_body(request, MAX_BODY_BYTES)
        asked = [body.model_validate_json(sent or b"{}")] if body else []
        return reply(await run_in_threadpool(call, *asked))

    return Route(f"/api/{path}", endpoint, methods=["POST"])


def reply(result: Any) -> Response:
    if isinstance(result, Response):
        return result
    return JSONResponse({} if result is None else result)
