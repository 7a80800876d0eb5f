"""The HTTP routes. Each only parses, calls the session and replies."""

import threading
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

import lux
import sensors
from grounding._errors import InputError
from grounding.evaluation import field_picture
from grounding.lexicon import Lexicon
from grounding.live import _requests as wish
from grounding.live._journal import saved
from grounding.live._refusals import NotNow, NotStored
from grounding.live._review import Review
from grounding.live._rig import locate
from grounding.live._session import Session
from grounding.live.web import _views
from grounding.live.web._guards import (
    MAX_BODY_BYTES,
    MAX_SOUND_BYTES,
    Guard,
    TooLarge,
    read_body,
    refusal,
)

_PAGE = Path(__file__).parent / "page"
_FRAME_WAIT_S = 1.0  # how long a page that asks for the next frame is kept waiting
_STATUSES: dict[type[Exception], int] = {
    InputError: 400,
    sensors.InputError: 400,
    lux.InputError: 400,
    ClientDisconnect: 400,
    NotNow: 409,
    TooLarge: 413,
    NotStored: 507,
}


class _After(BaseModel):
    after: int = -1


class _Word(BaseModel):
    word: str


def make_app(session: Session, *, token: str | None = None, out: Path = Path()) -> ASGIApp:
    """The page and its routes. `out` is the folder that Save writes to."""
    api = _Api(session, out)
    rig = session.rig

    def get(path: str, call: Callable[..., Any], query: type[BaseModel] | None = None) -> Route:
        async def endpoint(request: Request) -> Response:
            asked = [query.model_validate(dict(request.query_params))] if query else []
            return _reply(await run_in_threadpool(call, *asked))

        return Route(f"/api/{path}", endpoint)

    def post(path: str, call: Callable[..., Any], body: type[wish.Body] | None = None) -> Route:
        async def endpoint(request: Request) -> Response:
            sent = await read_body(request, MAX_BODY_BYTES)
            asked = [body.model_validate_json(sent or b"{}")] if body else []
            return _reply(await run_in_threadpool(call, *asked))

        return Route(f"/api/{path}", endpoint, methods=["POST"])

    def then_learn(call: Callable[..., Any]) -> Callable[..., Response]:
        """The reply is sent first, and the lesson learned afterwards."""
        return lambda *asked: _reply(call(*asked), BackgroundTask(session.learn))

    async def speech(request: Request) -> Response:
        details = wish.Circumstances.model_validate_json(request.query_params.get("with", "{}"))
        sound = await read_body(request, MAX_SOUND_BYTES)
        return await run_in_threadpool(then_learn(session.say), sound, details)

    async def stop(_: Request) -> Response:
        rig.stop()  # here and now, not in a thread, for which it might have to queue
        return _reply({"robot": rig.robot and rig.robot.to_dict()})

    routes = [
        get("state", lambda: _views.state(session)),
        get("scene", lambda: _views.scene(session)),
        get("descriptions", lambda: _views.described(session)),
        get("frame", api.frame, _After),
        get("conversation", lambda: {"exchanges": session.standing.exchanges}),
        get("lexicon", lambda: _views.words(session)),
        get("field", api.field, _Word),
        get("lexicon.json", lambda: api.download("lexicon")),
        get("setup.json", lambda: api.download("setup")),
        get("speakers", api.speakers),
        get("suggestion", api.suggestion),
        get("review", lambda: _views.reviewed(session, api.review)),
        get("review/sound", api.sound),
        post("utterances", then_learn(lambda said: session.say(said.text, said)), wish.Typed),
        Route("/api/speech", speech, methods=["POST"]),
        post("corrections", then_learn(session.correct), wish.Correction),
        post("undo", then_learn(session.undo)),
        post("reset", then_learn(session.reset), wish.Reset),
        post("study", session.study, wish.Study),
        post("forget", then_learn(api.forget), wish.Forget),
        post("readings", rig.measure, wish.Measure),
        post("setup", rig.change_setup, wish.SetupChange),
        post("calibration", api.calibrate, wish.Calibration),
        post("save", api.save, wish.Save),
        post("step", lambda move: session.step(move.by), wish.Move),
        post("review", api.edit, wish.Edit),
        post("robot", lambda order: rig.command(order.command), wish.RobotCommand),
        Route("/api/stop", stop, methods=["POST"]),
        Route("/", lambda _: FileResponse(_PAGE / "index.html")),
        Mount("/page", StaticFiles(directory=_PAGE)),
    ]
    handlers: dict[Any, Callable[[Request, Any], Awaitable[Response]]] = dict.fromkeys(
        [*_STATUSES, ValidationError, HTTPException], _refuse
    )
    return Guard(Starlette(routes=routes, exception_handlers=handlers), token)


def _reply(result: Any, afterwards: BackgroundTask | None = None) -> Response:
    if isinstance(result, Response):
        return result
    return JSONResponse({} if result is None else result, background=afterwards)


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, ValidationError):
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "the request"
        return refusal(400, f"{where}: {problem['msg'].removeprefix('Value error, ')}")
    status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
    return refusal(status, str(error))


class _Api:
    """The routes that take more than one call."""

    def __init__(self, session: Session, out: Path) -> None:
        self._session, self._rig, self._out = session, session.rig, out
        self._saving = threading.Lock()

    @property
    def review(self) -> Review:
        if not isinstance(self._rig.eye, Review):
            raise NotNow("the source is not a recording")
        return self._rig.eye

    def frame(self, asked: _After) -> Response | dict[str, Any]:
        sight = self._rig.eye.look(asked.after, _FRAME_WAIT_S)
        if sight is None or sight.index == asked.after:
            return Response(status_code=204)
        return _views.frame(self._rig.measured(sight))

    def field(self, asked: _Word) -> Response:
        knowledge = self._session.knowledge
        png = field_picture(knowledge.lexicon, asked.word, knowledge.scenes)
        if png is None:
            raise HTTPException(404, "this word has no field")
        return Response(png, media_type="image/png")

    def download(self, what: str) -> Response:
        headers = {"content-disposition": f'attachment; filename="{what}.json"'}
        return Response(saved(self._savable(what)), media_type="application/json", headers=headers)

    def save(self, asked: wish.Save) -> dict[str, Any]:
        """The name is chosen here, so that no client can write over anything."""
        with self._saving:
            paths = (self._out / f"{asked.what}-{number}.json" for number in count(1))
            path = next(each for each in paths if not each.exists())
            self._savable(asked.what).save(path)
        return {"path": str(path.resolve())}

    def speakers(self) -> dict[str, Any]:
        eye = self._rig.eye
        recording = self._session.journal.recording or getattr(eye, "recording", None)
        names = {said.speaker for said in recording.utterances} if recording else set()
        return {"speakers": sorted(filter(None, names))}

    def forget(self, asked: wish.Forget) -> dict[str, Any]:
        eye = self._rig.eye
        if isinstance(eye, Review) and self._session.journal.recording is None:
            return asdict(eye.forget(asked.speaker))
        return self._session.forget(asked.speaker)

    def suggestion(self) -> dict[str, Any]:
        if self._rig.table is None:
            raise NotNow("only the simulator knows what is true of its scene")
        return self._rig.table.suggestion(self._rig.sight().scene)

    def sound(self) -> Response:
        if (path := self.review.sound()) is None:
            raise HTTPException(404, "this utterance has no sound")
        # Whatever a recording calls its file, a browser must not take it for a page.
        return FileResponse(path, media_type="application/octet-stream")

    def calibrate(self, asked: wish.Calibration) -> dict[str, Any]:
        fit = self._rig.calibrate(asked)
        return fit.to_dict() | {"summary": fit.summary}

    def edit(self, asked: wish.Edit) -> dict[str, Any]:
        review, sight = self.review, self._rig.sight()
        changes: dict[str, Any] = {"text": asked.text} if "text" in asked.model_fields_set else {}
        for name in asked.model_fields_set & {"target", "landmark"}:
            changes[name] = locate(getattr(asked, name), sight.scene, given=sight.given).stored
        review.amend(asked.position, changes)
        return _views.reviewed(self._session, review)

    def _savable(self, what: str) -> Lexicon | sensors.Setup:
        return self._session.learn().lexicon if what == "lexicon" else self._rig.eye.setup
