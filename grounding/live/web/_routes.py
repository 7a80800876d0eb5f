"""The HTTP routes. Each only parses, calls the session and replies."""

import threading
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

import lux
import sensors
from grounding._errors import InputError
from grounding.charts import field_picture
from grounding.lexicon import Lexicon
from grounding.live import _requests as wish
from grounding.live._journal import saved
from grounding.live._refusals import NotNow, NotStored
from grounding.live._review import Review
from grounding.live._session import Session
from grounding.live.web import _replies as gives
from grounding.live.web import _views
from grounding.live.web._belief_routes import belief_routes
from grounding.live.web._device_routes import device_routes
from grounding.live.web._endpoints import Endpoint, get, post
from grounding.live.web._guards import Guard, TooLarge, refusal
from grounding.live.web._openapi import openapi
from grounding.live.web._picture_routes import picture_routes
from grounding.live.web._review_routes import review_routes
from grounding.live.web._rig_replies import State

_PAGE = Path(__file__).parent / "page"
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_JSON = "application/json"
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


class _Find(BaseModel):
    find: str = Field("", max_length=200)
    wait: bool = True  # for the significance tests


class _With(BaseModel):
    details: str = Field("{}", alias="with", description="JSON: an utterance's keys but `text`.")


class _PageFiles(StaticFiles):
    """The system's MIME registry may call a script text/plain, which browsers refuse to run."""

    def file_response(self, full_path: Any, *arguments: Any, **keywords: Any) -> Response:
        response = super().file_response(full_path, *arguments, **keywords)
        if media_type := _MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["content-type"] = media_type
        return response


class _Word(BaseModel):
    word: str


def make_app(session: Session, *, token: str | None = None, out: Path = Path()) -> ASGIApp:
    """The page and its routes. `out` is the folder that Save writes to."""
    described = endpoints(session, out, needs_token=token is not None)
    routes = [
        *(each.route for each in described),
        Route("/", lambda _: FileResponse(_PAGE / "index.html", media_type=_MEDIA_TYPES[".html"])),
        Mount("/page", _PageFiles(directory=_PAGE)),
    ]
    handlers: dict[Any, Callable[[Request, Any], Awaitable[Response]]] = dict.fromkeys(
        [*_STATUSES, ValidationError, HTTPException], _refuse
    )
    return Guard(Starlette(routes=routes, exception_handlers=handlers), token)


def endpoints(session: Session, out: Path, *, needs_token: bool) -> list[Endpoint]:
    """Every route but the page's own files."""
    api = _Api(session, out)

    def description() -> Response:
        return JSONResponse(openapi(every, needs_token=needs_token))

    every = [
        Endpoint("GET", "/openapi.json", "This description.", description, _JSON),
        *_looking(session, api),
        *_talking(session, api),
        *picture_routes(session),
        *belief_routes(session),
        *device_routes(session.rig),
        *review_routes(session),
    ]
    return every


def _looking(session: Session, api: "_Api") -> list[Endpoint]:
    def words(asked: _Find) -> dict[str, Any]:
        return _views.words(session, asked.find, asked.wait)

    def exchanges() -> dict[str, Any]:
        return {"exchanges": session.standing.exchanges}

    return [
        get("state", "The devices and the settings.", lambda: _views.state(session), State),
        get("scene", "The objects in view.", lambda: _views.scene(session), gives.Scene),
        get(
            "descriptions",
            "The objects, each with what the robot would call it.",
            lambda: _views.described(session),
            gives.Descriptions,
        ),
        get(
            "frame",
            "The next picture, with its outlines.",
            api.frame,
            gives.Frame,
            query=_After,
            statuses={204: "No new picture came within a second."},
        ),
        get("conversation", "The last utterances and answers.", exchanges, gives.Exchanges),
        get("lexicon", "The word table of the lessons.", words, gives.Words, query=_Find),
        get(
            "field",
            "A picture of a word's field.",
            api.field,
            "image/png",
            query=_Word,
            statuses={404: "The word has no field."},
        ),
        get("lexicon.json", "The lexicon's file.", lambda: api.download("lexicon"), _JSON),
        get("setup.json", "The set-up's file.", lambda: api.download("setup"), _JSON),
        get("speakers", "The recording's speakers.", api.speakers, gives.Speakers),
        get("suggestion", "A true sentence, in the simulator.", api.suggestion, gives.Suggestion),
    ]


def _talking(session: Session, api: "_Api") -> list[Endpoint]:
    def typed(said: wish.Typed) -> dict[str, Any]:
        return session.say(said.text, said)

    def spoken(asked: _With, sound: bytes) -> dict[str, Any]:
        return session.say(sound, wish.Circumstances.model_validate_json(asked.details))

    return [
        post("utterances", "Ask or teach. The robot may move.", typed, wish.Typed, gives.Exchange),
        post("speech", "The same, by a sound file.", spoken, bytes, gives.Exchange, query=_With),
        post(
            "corrections", "Say what was meant.", session.correct, wish.Correction, gives.Exchange
        ),
        post("undo", "Take back the last lesson.", session.undo, None, gives.LessonChange),
        post("redo", "Restore what undo took back.", session.redo, None, gives.LessonChange),
        post("dismiss", "Drop the open question.", session.dismiss),
        post("reset", "Begin again with the next participant.", session.reset, wish.Reset),
        post("study", "Change the study's settings.", session.study, wish.Study),
        post("forget", "Remove a speaker's data.", api.forget, wish.Forget, gives.Removal),
        post("save", "Write a file on the server.", api.save, wish.Save, gives.Saved),
        post("step", "Go to another picture.", lambda move: session.step(move.by), wish.Move),
    ]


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
        return Response(saved(self._savable(what)), media_type=_JSON, headers=headers)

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

    def _savable(self, what: str) -> Lexicon | sensors.Setup:
        return self._session.learn().lexicon if what == "lexicon" else self._rig.eye.setup
