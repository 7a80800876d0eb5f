"""The routes for a program that has a camera of its own. Neither reaches the robot."""

import threading
from typing import Any

from grounding._inputs import as_scene
from grounding._sensing import sensed
from grounding.live._inbox import Inbox
from grounding.live._requests import AboutPicture
from grounding.live._session import Session
from grounding.live.web._endpoints import Endpoint, post
from grounding.live.web._replies import Answer, Scene
from sensors import Setup


def picture_routes(session: Session) -> list[Endpoint]:
    one_at_a_time = threading.Lock()  # a large picture takes half a gigabyte to decode

    def resolve(asked: AboutPicture, picture: bytes) -> dict[str, Any]:
        eye = session.rig.eye
        # Another camera's calibration would give wrong millimetres without a word.
        is_its_own = isinstance(eye, Inbox) if asked.use_setup is None else asked.use_setup
        setup = eye.setup if is_its_own else Setup(perceiver=eye.setup.perceiver)
        with one_at_a_time:
            scene = as_scene(picture, setup)
        return session.resolve_apart(scene, asked.text).to_dict(explain=True)

    def show(picture: bytes) -> dict[str, Any]:
        return {"image": session.rig.eye.to_dict()["name"], **sensed(session.show(picture).scene)}

    return [
        post(
            "resolve",
            "Answer a text about the image file in the body. Nothing is stored or moved.",
            resolve,
            bytes,
            Answer,
            query=AboutPicture,
        ),
        post(
            "picture",
            "In a session with no source, make this image file the one that utterances are about.",
            show,
            bytes,
            Scene,
        ),
    ]
