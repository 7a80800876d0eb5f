"""The `things` perceiver with its real models. One test, so that only one worker loads them."""

import json
from importlib.util import find_spec
from time import monotonic, sleep

import cv2
import numpy as np
import pytest
import skimage.data

import sensors
from grounding import Lexicon
from sensors.things import Follower
from sensors.things._models import ENCODER

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not find_spec("transformers"), reason="needs the vision extra"),
]
SETUP = sensors.Setup(perceiver="things")


def table(cup_at=30):
    """Photos that come with scikit-image, laid on a table beside a drawn ball."""
    rgb = np.full((480, 640, 3), 205, np.uint8)
    cup = cv2.resize(skimage.data.coffee()[:, 70:490], (200, 190), interpolation=cv2.INTER_AREA)
    inside = cv2.ellipse(np.zeros((190, 200), np.uint8), (100, 100), (95, 88), 0, 0, 360, 1, -1) > 0
    rgb[60:250, cup_at : cup_at + 200][inside] = cup[inside]
    y, x = np.mgrid[:480, :640]
    shade = np.clip(1.15 - np.hypot(x - 480, y - 330) / 130, 0.3, 1)[..., None]
    ball = np.hypot(x - 500, y - 350) < 55
    rgb[ball] = (shade * (40, 80, 235))[ball]
    return rgb


def test_everyday_things_are_found_named_taught_and_followed(tmp_path):
    follower, lexicon = Follower(), Lexicon.builtin()

    def settled(rgb):
        deadline = monotonic() + 900
        while (scene := follower.see(rgb, SETUP)).is_partial and monotonic() < deadline:
            sleep(0.2)
        return scene

    scene = settled(table())
    cup, ball = scene.objects
    assert cup.box == pytest.approx((35, 70, 190, 176), abs=15)
    assert ball.area == pytest.approx(np.pi * 55**2, rel=0.1)
    assert all(np.isfinite(group.measure(scene)[0]).any() for group in sensors.GROUPS.values())

    for text, meant in (("the cup", cup), ("the espresso", cup), ("the blue ball", ball)):
        answer = lexicon.resolve(scene, f"give me {text}")
        assert (answer.status, answer.referents) == ("ok", [meant.id])
    for absent in ("banana", "stethoscope"):
        assert lexicon.resolve(scene, f"give me the {absent}").status == "none"

    lexicon.teach(scene, "this is my widget", cup.id).save(tmp_path / "words.json")
    stored = json.loads((tmp_path / "words.json").read_text())
    assert stored["groups"]["appearance"]["model"] == ENCODER.default

    moved = table(cup_at=200)
    assert follower.see(moved, SETUP).objects == (ball,)
    later = settled(moved)
    assert later.object_at((500, 350)).appearance is ball.appearance
    answer = Lexicon.load(tmp_path / "words.json").resolve(later, "my widget")
    assert answer.ranking[0].id == later.objects[0].id
    assert later.objects[0].box[0] == pytest.approx(205, abs=15)
