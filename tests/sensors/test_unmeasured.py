import json
from math import inf, nan

import numpy as np
import pytest

from grounding import Lexicon
from sensors import Scene, SceneObject

BLUE = SceneObject(id="blue", centroid=(400, 200), area=900, rgb=(30, 50, 220))


def measurements(bad):
    return {
        "centroid": (10, bad),
        "box": (0, 0, bad, 5),
        "area": bad,
        "rgb": (bad,) * 3,
        "raw_rgb": (1, 2, bad),
        "shape": (bad, 1),
        "outline": np.array([(0, 0), (bad, 1), (2, 2)]),
    }


@pytest.mark.parametrize("bad", [nan, inf, -inf])
def test_a_measurement_that_is_not_finite_is_unknown(bad):
    thing = SceneObject(id="a", **measurements(bad), extra={"weight": (bad,), "heat": (20.0,)})
    assert thing == SceneObject(id="a", extra={"heat": (20.0,)})


@pytest.mark.parametrize("color", ["red", "green", "yellow"])
def test_an_unknown_colour_is_not_acted_on(color):
    scene = Scene((SceneObject(id="a", centroid=(99, 200), rgb=(nan,) * 3), BLUE))
    assert Lexicon.builtin().resolve(scene, f"the {color} one").status != "ok"


def test_an_answer_about_unmeasured_objects_is_json():
    scene = Scene((SceneObject(id="a", **measurements(nan)), BLUE))
    answer = Lexicon.builtin().resolve(scene, "the big red one on the left").to_dict(explain=True)
    ranking = json.loads(json.dumps(answer, allow_nan=False))["ranking"]
    assert {each["id"]: each["centroid"] for each in ranking} == {"a": None, "blue": [400, 200]}
