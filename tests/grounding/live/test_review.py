"""A recording as the source."""

import json

import cv2
import numpy as np

from grounding import Recording
from grounding.live import replay_as_run
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import LEFT, MIDDLE, at, picks


def test_a_target_clicked_on_a_hollow_shape_is_stored_as_a_point_on_it(tmp_path):
    picture = np.full((480, 640, 3), 200, np.uint8)
    u = np.array([(200, 150), (200, 300), (340, 300), (340, 150)])
    cv2.polylines(picture, [u], False, (200, 30, 30), 30)
    with Recording.create(tmp_path).writer() as writer:
        writer.add_scene(picture)
    with serving(tmp_path) as client:
        (thing,) = get(client, "scene")["objects"]
        post(client, "review", position=0, text="the red U")
        post(client, "review", position=0, target={"object": thing["id"]})
    (said,) = Recording.open(tmp_path).utterances
    x, y = map(round, said.target.point)
    assert said.text == "the red U"
    assert tuple(picture[y, x]) == (200, 30, 30)


def test_given_objects_with_no_picture_are_drawn_and_named_by_id(tmp_path):
    patches = [{"id": "a", "rgb": [200, 20, 20]}, {"id": "b", "rgb": [20, 40, 200]}]
    (tmp_path / "recording.json").write_text('{"format": 1}')
    (tmp_path / "scenes.jsonl").write_text(json.dumps({"id": "s", "objects": patches}) + "\n")
    (tmp_path / "utterances.jsonl").write_text(
        '{"scene": "s", "text": "red", "speaker": "p1"}\n'
        '{"scene": "s", "text": "bleu", "mood": 3, "speaker": "p2"}\n'
    )
    with serving(tmp_path) as client:
        assert [len(each["outline"]) for each in get(client, "frame")["objects"]] == [4, 4]
        post(client, "step", by=5)
        assert client.post("/api/review", json={"position": 0, "text": "x"}).status_code == 409
        step = post(client, "review", position=1, text="blue", target={"object": "b"})
        assert step["answer"]["ranking"][0]["id"] == step["target"] == "b"
        post(client, "forget", speaker="p1")
        assert get(client, "review")["steps"] == 1
    (said,) = Recording.open(tmp_path).utterances
    assert (said.text, said.target.object, said.model_extra) == ("blue", "b", {"mood": 3})


def test_editing_a_live_recording_leaves_its_replay_as_it_ran(twins, tmp_path):
    with serving(twins, record=tmp_path) as client:
        answer = post(client, "utterances", text="the red one")
    with serving(tmp_path) as client:
        post(client, "review", position=0, text="the blue one", target=at(MIDDLE))
    recording = Recording.open(tmp_path)
    (again,) = replay_as_run(recording)
    assert recording.utterances[0].text == "the blue one"
    assert again.resolution.to_dict()["ranking"] == answer["ranking"]


def test_a_reply_is_answered_within_its_request_and_can_be_mended_or_deleted(twins, tmp_path):
    with Recording.create(tmp_path).writer() as writer:
        scene = writer.add_scene(twins / "0.png")
        request = writer.add_utterance(scene, "the red cube")
        writer.add_utterance(scene, "the top one", reply_to=request.id, condition="a")
    with serving(tmp_path) as client:
        post(client, "step")
        step = post(client, "review", position=1, speaker="p7", condition="")
        assert step["narrows"] == ["the red cube"]
        assert picks(step["answer"], LEFT)  # the blue sphere is higher, but was not asked for
        mended = Recording.open(tmp_path).utterances[1]
        assert (mended.speaker, mended.condition) == ("p7", None)
        assert client.post("/api/review/delete", json={"position": 0}).status_code == 409
        assert post(client, "review/delete", position=1)["steps"] == 1
    assert [said.text for said in Recording.open(tmp_path).utterances] == ["the red cube"]
