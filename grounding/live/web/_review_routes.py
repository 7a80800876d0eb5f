"""The routes that show and mend a recording under review."""

from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from grounding._errors import InputError
from grounding.live._refusals import NotNow
from grounding.live._review import Review
from grounding.live._rig import locate
from grounding.live._rig_requests import Edit
from grounding.live._session import Session
from grounding.live.web._endpoints import get, post


def review_routes(session: Session) -> list[Route]:
    def review() -> Review:
        if not isinstance(session.rig.eye, Review):
            raise NotNow("the source is not a recording")
        return session.rig.eye

    def sound() -> Response:
        if (path := review().sound()) is None:
            raise HTTPException(404, "this utterance has no sound")
        # Whatever a recording calls its file, a browser must not take it for a page.
        return FileResponse(path, media_type="application/octet-stream")

    def edit(asked: Edit) -> dict[str, Any]:
        reviewed, sight = review(), session.rig.sight()
        changes: dict[str, Any] = {"text": asked.text} if "text" in asked.model_fields_set else {}
        for name in asked.model_fields_set & {"target", "landmark"}:
            changes[name] = locate(getattr(asked, name), sight.scene, given=sight.given).stored
        reviewed.amend(asked.position, changes)
        return _step(session, reviewed)

    return [
        get("review", lambda: _step(session, review())),
        get("review/sound", sound),
        post("review", edit, Edit),
    ]


def _step(session: Session, review: Review) -> dict[str, Any]:
    """The utterance at the present step, with the objects that it names and the answer to it."""
    step, said, sight = review.to_dict(), review.utterance, review.fresh()
    if said is None or sight is None:
        return step | {"utterance": None}

    def id_of(name: str) -> str | None:
        index = getattr(said, name) and getattr(said, name).index_in(sight.scene)
        return None if index is None else sight.scene.objects[index].id

    answer = None
    if said.text:
        with suppress(InputError):  # a text that is refused can still be mended
            answer = session.try_out(sight.scene, said.text).to_dict(explain=True)
    named = {name: id_of(name) for name in ("target", "landmark")}
    return step | {"utterance": said.to_dict(), "answer": answer, **named}
