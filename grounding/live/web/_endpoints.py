"""Routes made from plain functions and the types that they take and give.

Each parses, calls in a thread, checks and replies. /openapi.json is made from the same types.
"""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from grounding._errors import InputError
from grounding.live._requests import Body
from grounding.live.web._guards import MAX_BODY_BYTES, MAX_FILE_BYTES, read_body
from grounding.live.web._replies import Empty, Reply


class UndescribedReply(RuntimeWarning):
    """A reply does not fit its type. It is sent all the same, since the robot may have moved."""


@dataclass(frozen=True)
class Endpoint:
    """`call` gets the query, if there is one, and then the body, if there is one."""

    method: str
    path: str
    summary: str
    call: Callable[..., Any]
    gives: type[Reply] | str  # or the media type of a file
    query: type[BaseModel] | None = None
    body: type[Body] | type[bytes] | None = None
    statuses: Mapping[int, str] | None = None  # besides those that any route may give
    at_once: bool = False  # not in a thread, for which it might have to queue

    @property
    def route(self) -> Route:
        return Route(self.path, self._respond, methods=[self.method])

    async def _respond(self, request: Request) -> Response:
        asked: list[Any] = []
        if self.method == "POST" and not self.at_once:
            sent = await read_body(request, self.limit)
            is_form = request.headers.get("content-type", "").startswith("multipart/")
            if self.body is bytes and is_form:
                raise InputError(
                    "send the file itself as the body (curl --data-binary), not a form"
                )
            if self.body is not None:
                body = self.body
                asked = [
                    body.model_validate_json(sent or b"{}") if issubclass(body, Body) else sent
                ]
        if self.query is not None:
            asked.insert(0, self.query.model_validate(dict(request.query_params)))
        return self._reply(asked) if self.at_once else await run_in_threadpool(self._reply, asked)

    @property
    def limit(self) -> int:
        return MAX_FILE_BYTES if self.body is bytes else MAX_BODY_BYTES

    def _reply(self, asked: list[Any]) -> Response:
        result = self.call(*asked)
        if isinstance(result, Response):
            return result
        reply = JSONResponse({} if result is None else result)
        assert not isinstance(self.gives, str)
        try:
            self.gives.model_validate_json(bytes(reply.body))
        except ValidationError as error:
            warnings.warn(f"{self.path}: {error}", UndescribedReply, stacklevel=1)
        return reply


def get(
    path: str, summary: str, call: Callable[..., Any], gives: type[Reply] | str, **more: Any
) -> Endpoint:
    return Endpoint("GET", f"/api/{path}", summary, call, gives, **more)


def post(
    path: str,
    summary: str,
    call: Callable[..., Any],
    body: type[Body] | type[bytes] | None = None,
    gives: type[Reply] = Empty,
    **more: Any,
) -> Endpoint:
    return Endpoint("POST", f"/api/{path}", summary, call, gives, body=body, **more)
