"""Serial readings become a sensor group."""

from types import SimpleNamespace

import numpy as np

from grounding import Recording, learn
from grounding.live import replay_as_run
from grounding.live._readings import Readings
from sensors import Scene, SceneObject
from tests.fakes.ports import FakeScale
from tests.fakes.waiting import until
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import LEFT, MIDDLE, RIGHT, at, blicket_table, is_on, picks


def put_on(scale, client, grams):
    scale.grams = grams
    until(lambda: get(client, "state")["sensor"]["reading"].get("weight") == [grams])


def weight_at(client, point):
    (found,) = (each for each in get(client, "scene")["objects"] if is_on(each, point))
    return found["extra"].get("weight")


def test_heavy_is_grounded_in_the_scale_live_and_again_from_the_recording(blickets, tmp_path):
    rng = np.random.default_rng(0)
    with FakeScale() as scale, serving(blickets, sensor=scale.port, record=tmp_path) as client:

        def weigh_table(number):
            heavy, *light = rng.permutation([block.position for block in blicket_table(number)])
            for point, grams in ((heavy, 200), (light[0], 30), (light[1], 40)):
                put_on(scale, client, grams + int(rng.integers(20)))
                post(client, "readings", target=at(point.tolist()))
            return heavy.tolist()

        for number in range(9):
            post(client, "utterances", text="the heavy one", target=at(weigh_table(number)))
            post(client, "step")
        heavy = weigh_table(9)
        assert picks(post(client, "utterances", text="the heavy one"), heavy)
        groups = {each["word"]: each["group"] for each in get(client, "lexicon")["words"]}
    assert groups["heavy"] == "weight"
    recording = Recording.open(tmp_path)
    assert learn(recording).words["heavy"].group == "weight"
    assert not any(each.changed for each in replay_as_run(recording))


def test_a_reading_goes_to_the_object_that_is_measured_held_or_talked_about(twins, tmp_path):
    with FakeScale() as scale, serving(twins, sensor=scale.port, record=tmp_path) as client:
        put_on(scale, client, 50)
        post(client, "readings", target=at(LEFT))
        put_on(scale, client, 210)
        post(client, "utterances", text="a light one", target=at(LEFT))
        assert weight_at(client, LEFT) == [50]  # it has left the scale, and keeps its own weight
        post(client, "utterances", text="a heavy one", target=at(RIGHT))
        assert weight_at(client, RIGHT) == [210]

        post(client, "readings", target=at(MIDDLE), hold=True)
        put_on(scale, client, 75)
        post(client, "readings", target=None)
        put_on(scale, client, 0)
        assert weight_at(client, MIDDLE) == [75]

        scale.mute = True
        until(lambda: not get(client, "state")["sensor"]["reading"])
        assert client.post("/api/readings", json={"target": at(LEFT)}).status_code == 409
    scene = Recording.open(tmp_path).examples()[1].scene
    assert scene.object_at(RIGHT).extra == {"weight": (210,)}
    assert scene.object_at(MIDDLE).extra == {}


def test_the_simulator_has_a_scale_and_new_scenes():
    with serving("sim") as client:
        first = get(client, "scene")["objects"]
        post(client, "step")
        second = get(client, "scene")["objects"]
        suggestion = get(client, "suggestion")
    assert {tuple(each["box"]) for each in first}.isdisjoint(tuple(each["box"]) for each in second)
    assert sorted(each["extra"]["weight"][0] > 100 for each in second) == [False] * 3 + [True] * 2
    assert suggestion["object"] in [each["id"] for each in second]


def test_an_empty_pan_gives_no_weight_and_undo_takes_a_lessons_weight_back(twins):
    with FakeScale() as scale, serving(twins, sensor=scale.port) as client:
        for grams in 0, 0.2, -0.3:
            put_on(scale, client, grams)
            assert post(client, "readings", target=at(LEFT))["extra"] == {}
        asked = post(client, "utterances", text="the light one")
        post(client, "corrections", utterance=asked["id"], target=at(RIGHT))
        assert weight_at(client, LEFT) is weight_at(client, RIGHT) is None

        for grams in 80, 90:
            put_on(scale, client, grams)
            post(client, "utterances", text="a heavy one", target=at(MIDDLE))
        post(client, "undo")
        assert weight_at(client, MIDDLE) == [80]
        post(client, "undo")
        assert weight_at(client, MIDDLE) is None


def view(*ids):
    return Scene(tuple(SceneObject(id=each) for each in ids))


def scale_that_says(**reading):
    return Readings(SimpleNamespace(reading=lambda: reading))


def test_weighing_goes_on_after_a_held_object_has_left_the_view():
    readings = scale_that_says(weight=(50.0,))
    readings.measure("1", hold=True)
    readings.keep_up(view("1", "2"), 0)
    readings.keep_up(view("2"), 2)  # behind a hand
    assert readings.to_dict() == {"held": "1", "lost": []}
    readings.keep_up(view("2"), 4)
    assert readings.to_dict() == {"held": None, "lost": ["1"]}
    assert readings.due("2") == {"weight": (50.0,)}


def test_weights_that_go_with_a_gap_in_the_stream_are_listed_until_the_next_weighing():
    readings = scale_that_says(weight=(50.0,))
    for each in "12":
        readings.measure(each)
    readings.keep_up(view("1", "2"), 0)
    readings.keep_up(view("3", "4"), 5)
    assert readings.to_dict()["lost"] == ["1", "2"]
    readings.measure("3")
    assert readings.to_dict()["lost"] == []


def test_zero_is_a_true_value_of_a_sensor_that_is_no_scale():
    assert scale_that_says(magnetism=(0.0,)).measure("1") == {"magnetism": (0.0,)}
