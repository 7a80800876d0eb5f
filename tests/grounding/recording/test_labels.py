import json

import numpy as np
import pytest

import sensors
from grounding import Recording
from grounding.recording._lines import encode
from grounding.recording._objects import scene_fields


def reopened(folder, line):
    (folder / "recording.json").write_text('{"format": 1}')
    (folder / "scenes.jsonl").write_bytes(line)
    (folder / "utterances.jsonl").write_text("")
    return Recording.open(folder).perceive("s")


def test_a_detectors_classes_survive_a_recording(tmp_path):
    rgb = np.full((60, 80, 3), 200, np.uint8)
    scene = sensors.from_detections(rgb, boxes=[(5, 5, 9, 9), (40, 5, 9, 9)], labels=["mug", None])
    again = reopened(tmp_path, encode({"id": "s", **scene_fields(scene)}))
    assert [each.label for each in again.objects] == ["mug", None]
    assert again.to_dict()["objects"][0]["label"] == "mug"


@pytest.mark.parametrize("own", [["a", "b"], {"class": 3}, " "])
def test_a_files_own_use_of_the_keys_is_passed_over(tmp_path, own):
    line = {"id": "s", "objects": [{"id": "1", "label": own, "appearance": own}]}
    (thing,) = reopened(tmp_path, json.dumps(line).encode() + b"\n").objects
    assert thing.label is None and thing.appearance is None


def test_labels_must_match_the_objects():
    with pytest.raises(sensors.InputError, match="one for each object"):
        sensors.from_detections(np.zeros((9, 9, 3), np.uint8), boxes=[(1, 1, 4, 4)], labels="a")
