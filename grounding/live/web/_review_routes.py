"""The routes that show and mend a recording under review."""

from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from grounding._errors import InputError
from grounding.listener import Resolution
from grounding.live._refusals import NotNow
from grounding.live._requests import Pointer
from grounding.live._review import Review
from grounding.live._rig import locate
from grounding.live._rig_requests import Deletion, Edit
from grounding.live._session import Session
from grounding.live.web._endpoints import Endpoint, get, post
from grounding.live.web._rig_replies import ReviewStep
from grounding.recording import Utterance
from sensors import Scene


def review_routes(session: Session) -> list[Endpoint]:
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

        def stored(pointer: Pointer | None) -> dict[str, Any] | None:
            return locate(pointer, sight.scene, given=sight.given).stored

        changes = asked.model_dump(include={"text", "speaker", "condition"}, exclude_unset=True)
        for name in asked.model_fields_set & {"target", "landmark", "destination"}:
            changes[name] = stored(getattr(asked, name))
        if "targets" in asked.model_fields_set:
            changes["targets"] = asked.targets and [stored(each) for each in asked.targets]
        # One replaces the other, or the two could disagree.
        if asked.target and "targets" not in changes and _has(reviewed.utterance, "targets"):
            changes["targets"] = None
        if asked.targets is not None and "target" not in changes:
            changes["target"] = stored(asked.targets[0]) if len(asked.targets) == 1 else None
        for name in {"targets", "destination"} & changes.keys():
            if changes[name] is None and not _has(reviewed.utterance, name):
                del changes[name]
        reviewed.amend(asked.position, changes)
        return _step(session, reviewed)

    def delete(asked: Deletion) -> dict[str, Any]:
        review().delete(asked.position)
        session.rig.readings.forget()
        return _step(session, review())

    return [
        get(
            "review", "The recording's present step.", lambda: _step(session, review()), ReviewStep
        ),
        get(
            "review/sound",
            "The sound of that step.",
            sound,
            "application/octet-stream",
            statuses={404: "It has no sound."},
        ),
        post("review", "Mend the utterance at this step.", edit, Edit, ReviewStep),
        post("review/delete", "Delete the utterance at this step.", delete, Deletion, ReviewStep),
    ]


def _has(said: Utterance | None, key: str) -> bool:
    return getattr(said, key, None) is not None


def _step(session: Session, review: Review) -> dict[str, Any]:
    """The utterance at the present step, with the objects that it names and the answer to it."""
    step, sight, thread = review.present()
    step["frame"] = sight and sight.index  # the picture whose objects the ids below name
    if not thread or sight is None:
        return step | {"utterance": None}
    *requests, said = thread

    meant = said.meant_in(sight.scene)

    def id_of(index: int | None) -> str | None:
        return None if index is None else sight.scene.objects[index].id

    answer = None
    if said.text:
        with suppress(InputError):  # a text that is refused can still be mended
            answer = _answer(session, review, sight.scene, thread).to_dict(explain=True)
    return step | {
        "utterance": said.to_dict(),
        "narrows": [each.text for each in requests],
        "answer": answer,
        **{name: id_of(meant[name]) for name in ("target", "landmark")},
        "targets": [id_of(index) for index in meant["targets"]],
        "destination": meant["destination"],
    }


def _answer(session: Session, review: Review, scene: Scene, thread: list[Utterance]) -> Resolution:
    """A reply chooses among what its request left open."""
    first, *replies = (each.text for each in thread if each.text)
    answer = session.try_out(scene, first)
    for reply in replies:
        lexicon, listener = session.knowledge.lexicon, review.recording.listener
        answer = lexicon.resolve(scene, reply, listener=listener, narrowing=answer)
    return answer
