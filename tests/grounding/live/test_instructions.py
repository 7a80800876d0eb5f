"""Correcting the objects and the destination of a request, and the simulated arm."""

import numpy as np
import pytest

from grounding import Recording
from grounding.live import replay_as_run
from grounding.live._table import BLOCKS
from grounding.robot import RobotSettings
from grounding.simulation import arrange
from tests.fakes.controllers import FakeGrbl
from tests.fakes.waiting import until
from tests.grounding.live.scripted import order, take_orders
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import LEFT, MIDDLE, RIGHT, at
from tests.grounding.robot.driving import SETUP

FREE = [320, 420]


def meant(folder):
    """What the recording's only utterance is marked with: the x of each object, and the place."""
    (example,) = Recording.open(folder).examples()
    indices = example.targets or [example.target] * (example.target is not None)
    return [round(example.scene.objects[i].centroid[0]) for i in indices], example.destination


def test_corrections_add_up_and_are_undone_redone_and_restored(stills, tmp_path):
    both = [LEFT[0], RIGHT[0]]
    with serving(stills, record=tmp_path) as client:
        id_ = post(client, "utterances", text="the blue one")["id"]
        post(client, "corrections", utterance=id_, destination=at(FREE))
        assert meant(tmp_path) == ([MIDDLE[0]], tuple(FREE))  # which confirms the answer's object
        for _ in range(2):
            post(client, "corrections", utterance=id_, targets=[at(LEFT), at(RIGHT)])
        assert meant(tmp_path) == (both, tuple(FREE))
        post(client, "undo")
        assert meant(tmp_path) == ([MIDDLE[0]], tuple(FREE))
        post(client, "undo")
        assert meant(tmp_path) == ([], None)
        post(client, "redo")
        shown = post(client, "redo") and get(client, "conversation")["exchanges"][-1]["meant"]
        assert meant(tmp_path) == (both, tuple(FREE))
    with serving(stills, record=tmp_path) as client:
        assert get(client, "conversation")["exchanges"][-1]["meant"] == shown
    assert not any(each.changed for each in replay_as_run(Recording.open(tmp_path)))


def test_a_correction_to_no_objects_marks_a_wrong_ok_and_a_bad_one_changes_nothing(
    stills, tmp_path, cli
):
    with serving(stills, record=tmp_path) as client:
        id_ = post(client, "utterances", text="the blue one")["id"]
        for body, status in [
            ({}, 400),
            ({"target": at(LEFT), "targets": []}, 400),
            ({"targets": [at(LEFT), at(FREE)]}, 409),
            ({"destination": {"object": "absent"}}, 409),
        ]:
            reply = client.post("/api/corrections", json={"utterance": id_, **body})
            assert (reply.status_code, meant(tmp_path)) == (status, ([], None))
        assert post(client, "corrections", utterance=id_, targets=[])["lesson"] == "noted"
        assert get(client, "state")["lessons"] == 0
    assert cli("evaluate", tmp_path, "--json").lines[0]["wrong_ok"] == 1


def test_a_review_marks_several_targets_and_a_destination(stills, tmp_path):
    with Recording.create(tmp_path).writer() as writer:
        scene = writer.add_scene(objects=Recording.open(stills).perceive("s1"))
        writer.add_utterance(scene, "put both there", target=at(MIDDLE))
    with serving(tmp_path) as client:
        marks = {"targets": [at(LEFT), at(RIGHT)], "destination": at(FREE)}
        step = post(client, "review", position=0, **marks)
        assert (step["target"], len(step["targets"]), step["destination"]) == (None, 2, FREE)
        assert meant(tmp_path) == ([LEFT[0], RIGHT[0]], tuple(FREE))
        post(client, "review", position=0, target=at(MIDDLE), destination=None)
    assert meant(tmp_path) == ([MIDDLE[0]], None)


@pytest.mark.slow
def test_the_simulated_arm_stacks_and_a_stop_puts_the_block_back(monkeypatch):
    take_orders(monkeypatch)
    blocks = arrange(np.random.default_rng([0, 0]), count=BLOCKS)
    base = next(each for each in blocks if each.shape == "cube")
    top = next(each for each in blocks if each.color != base.color)
    put = order(["put", top.position, base.position])

    def is_at(client, place, within):
        objects = get(client, "scene")["objects"]
        places = [each["centroid"] for each in objects if each["color"] == color]
        return any(np.abs(np.subtract(each, place)).max() < within for each in places)

    with serving("sim") as client:
        objects = get(client, "scene")["objects"]
        color = min(objects, key=lambda o: np.hypot(*np.subtract(o["centroid"], top.position)))[
            "color"
        ]
        monkeypatch.setattr("grounding.live._table._CARRY_S", 600)
        post(client, "utterances", text=put)
        post(client, "stop")
        assert is_at(client, top.position, 3)
        monkeypatch.setattr("grounding.live._table._CARRY_S", 0.3)
        assert post(client, "utterances", text=put)["action"]["outcome"] == "started"
        assert not is_at(client, top.position, 3)
        assert is_at(client, np.subtract(base.position, (0, 35)), 25)


@pytest.mark.slow
def test_a_sessions_robot_looks_at_the_source_again_between_two_steps(twins):
    limits = {"x": (0, 320), "y": (0, 240)}
    settings = RobotSettings(limits=limits, look_delay=0.01, max_frame_age=30, reply_timeout=30)
    with (
        FakeGrbl() as board,
        serving(twins, robot=board.port, robot_settings=settings, setup=SETUP) as client,
    ):
        until(lambda: get(client, "state")["robot"]["can_arm"])
        post(client, "robot", command="arm")
        assert post(client, "utterances", text="both red ones")["action"]["step_count"] == 2
        until(lambda: get(client, "state")["robot"]["last"]["outcome"] == "done")
    assert np.round(sorted(board.moves)).tolist() == [[65, 115], [250, 80]]
