"""Who may talk to a session. It can move a robot, so any web page open beside it may not."""

import hmac
import ipaddress
import re

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grounding._errors import InputError

MAX_BODY_BYTES = 128 << 10  # the longest text, with every character escaped
MAX_FILE_BYTES = 12 << 20  # a minute of 16-bit stereo at 48 kHz, or a phone's photo
_TOKEN = re.compile(r"[A-Za-z0-9._~-]{16,}")  # needs no escaping in an address or a cookie
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[^:\[\]]+))(?::(?P<port>\d+))?")
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class TooLarge(InputError):
    """A request's body is over the limit."""


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def check_binding(host: str, token: str | None) -> None:
    """Refuse to serve other machines without a token that is worth having."""
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError("--token: expected at least 16 letters, digits or any of . _ ~ -")
    if token is None and not is_loopback(host):
        raise InputError(
            f"--host {host} would let other machines see the camera and move the robot: "
            "give a --token, or keep to loopback and use an SSH tunnel"
        )


async def read_body(request: Request, limit: int) -> bytes:
    """The body, counted as it comes, since a chunked one declares no length."""
    refusal = TooLarge(f"the request is larger than the limit of {limit >> 10} KiB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise refusal
    return bytes(body)


def refusal(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status)


class Guard:
    """Middleware that refuses other hosts, other origins and, if there is a token, strangers."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        instead = self._instead(Request(scope))
        await (self._app if instead is None else instead)(scope, receive, send_guarded)

    def _instead(self, request: Request) -> Response | None:
        authority = request.headers.get("host", "").lower()
        host = _HOST.fullmatch(authority)
        # A site that points its own name at 127.0.0.1 still sends that name. Any port will do,
        # since a tunnel has its own. With a token, the token decides.
        if host is None or (self._token is None and not is_loopback(host["v6"] or host["name"])):
            return refusal(403, "this server answers only to localhost or 127.0.0.1")
        origin = request.headers.get("origin")
        opens_page = request.method == "GET" and request.scope["path"] == "/"
        if origin not in (None, f"http://{authority}", f"https://{authority}") or (
            request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and not opens_page
        ):
            return refusal(403, "requests from other web pages are refused")
        if self._token is None:
            return None
        cookie = f"grounding-{host['port'] or 80}"  # browsers share cookies between ports
        if opens_page and self._accepts(request.query_params.get("token")):
            welcome = RedirectResponse("/", 303)  # takes the token out of the address bar
            welcome.set_cookie(cookie, self._token, httponly=True, samesite="lax")
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._accepts(bearer) or self._accepts(request.cookies.get(cookie)):
            return None
        return refusal(401, 'open /?token=… or send "Authorization: Bearer …"')

    def _accepts(self, offered: str | None) -> bool:
        return hmac.compare_digest((offered or "").encode(), (self._token or "").encode())
