"""A session as JSON, for the page and for other programs."""

import base64
import math
from dataclasses import replace
from itertools import islice
from typing import Any

import cv2
import numpy as np

import lux
from grounding._sensing import sensed
from grounding.lexicon import Lexicon
from grounding.live._session import Session
from grounding.live._sight import Sight
from grounding.live.web._belief_routes import believed
from grounding.live.web._device_routes import rig_state
from sensors import SceneObject

_LONGEST_SIDE = 1280  # pixels of the picture sent to the page; coordinates stay those of the frame
_JPEG_QUALITY = 80
_OUTLINE_TOLERANCE = 0.7  # pixels
_MOST_FOUND = 50  # words
_SWATCH = 120  # pixels that an object with no place is given, in a row of such


def state(session: Session) -> dict[str, Any]:
    """The devices and the settings. It never waits."""
    journal, standing = session.journal, session.standing
    recording = journal.recording
    return {
        **rig_state(session.rig),
        "recording": recording
        and {
            "path": str(recording.path),
            "utterances": len(recording.utterances),
            "blank": journal.blank,
            "problem": journal.problem,
        },
        "instance": session.instance,
        "speaker": session.settings.speaker,
        "condition": session.settings.condition,
        "current": standing.current,
        "question": standing.question,
        "frozen": standing.frozen,
        "lessons": standing.lessons,
        "undo": standing.undo,
        "redo": standing.redo,
        "learning": session.learning,
        "hearing": session.hearing.mode,
        "revisions": {"conversation": standing.revision, "lexicon": session.knowledge.revision},
    }


def scene(session: Session) -> dict[str, Any]:
    """What `grounding sense` gives."""
    return {"image": session.rig.eye.to_dict()["name"], **sensed(session.rig.sight().scene)}


def described(session: Session) -> dict[str, Any]:
    """The objects, each with what the robot would call it."""
    seen = session.rig.sight().scene
    names = session.describe(seen)
    objects = sensed(seen)["objects"]
    return {"objects": [each | {"description": names.get(each["id"])} for each in objects]}


def words(session: Session, find: str = "", wait: bool = True) -> dict[str, Any]:
    """What `grounding learn` gives of the lessons, and what was known."""
    knowledge = session.learn() if wait else session.knowledge
    lexicon, start = knowledge.lexicon, session.start
    heard = {
        word: row
        for word, row in lexicon.words.items()
        if row != start.words.get(word)
        # Taught in an earlier session, and still without a meaning.
        or not (word in Lexicon.builtin().words or lexicon.group_of(word))
    }
    return {
        "revision": knowledge.revision,
        "language": lexicon.language,
        "words": [
            row.to_dict()
            | {"field": lexicon.group_of(word), "known": start.group_of(word)}
            | believed(lexicon, word)
            for word, row in heard.items()
        ],
        "known": [
            {"word": word, "field": group}
            for word in start.words
            if word not in heard and (group := lexicon.group_of(word))
        ],
        "found": _found(lexicon, find.strip().lower()),
    }


def _found(lexicon: Lexicon, text: str) -> list[dict[str, str]]:
    """The words with a meaning that contain the text, the closest first."""
    names = {text, *lexicon.words, *lux.load().labels} if text else set()
    matches = sorted((word for word in names if text in word), key=lambda w: (len(w), w))
    meant = ((word, group) for word in matches if (group := lexicon.group_of(word)))
    return [{"word": word, "field": group} for word, group in islice(meant, _MOST_FOUND)]


def frame(sight: Sight) -> dict[str, Any]:
    """A picture together with its own outlines, so that the two are never out of step."""
    objects = [_drawable(each, place) for place, each in enumerate(sight.scene.objects)]
    outlines = [_outline(each) for each in objects]
    if sight.rgb is not None:
        size: tuple[int, ...] = sight.rgb.shape[1::-1]
    else:
        reach = np.vstack([*outlines, [[_SWATCH, _SWATCH]]]).max(axis=0) + _SWATCH / 4
        size = sight.scene.size or tuple(reach.astype(int).tolist())
    return {
        "index": sight.index,
        "size": size,
        "jpeg": None if sight.rgb is None else _jpeg(sight.rgb),
        "workspace": sight.scene.workspace,
        "objects": [
            {
                "id": each.id,
                "outline": outline.round().astype(int).tolist(),
                "rgb": each.rgb,
                "extra": {name: values for name, values in each.extra.items() if len(values) == 1},
            }
            for each, outline in zip(objects, outlines, strict=True)
        ],
    }


def _drawable(thing: SceneObject, place: int) -> SceneObject:
    """A detector may give an object no extent, or no place at all."""
    if thing.outline is not None or thing.box is not None:
        return thing
    if thing.centroid is None:
        return replace(thing, box=(_SWATCH * (0.25 + 1.25 * place), _SWATCH / 4, _SWATCH, _SWATCH))
    side = math.sqrt(thing.area or _SWATCH**2 / 25)
    return replace(
        thing, box=(thing.centroid[0] - side / 2, thing.centroid[1] - side / 2, side, side)
    )


def _outline(thing: SceneObject) -> np.ndarray:
    assert thing.polygon is not None
    return cv2.approxPolyDP(thing.polygon, _OUTLINE_TOLERANCE, closed=True).reshape(-1, 2)


def _jpeg(rgb: np.ndarray) -> str:
    if (scale := _LONGEST_SIDE / max(rgb.shape)) < 1:
        rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    _, jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    return base64.b64encode(jpeg.tobytes()).decode("ascii")
