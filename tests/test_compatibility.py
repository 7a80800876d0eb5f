"""Files that release 0.1.0 wrote mean what they meant to it. See `write.py` beside them."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from grounding import Lexicon, Recording
from grounding.robot import RobotSettings
from sensors import Setup

RELEASE = Path(__file__).parent / "fixtures" / "release-0.1.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_text(encoding="utf-8"))
FIELD_TOLERANCE = 0.03  # of applicability


@cache
def scene(scene_id):
    return Recording.open(RELEASE / "objects").perceive(scene_id)


def holds(found, expected):
    """Whether all of `expected` is there. A later release may add keys."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


@pytest.fixture(
    scope="module",
    params=[(name, way) for name in EXPECTED["lexicons"] for way in ("opened", "saved again")],
    ids=", ".join,
)
def stored(request, tmp_path_factory):
    """A lexicon, and what the release gave with it."""
    name, way = request.param
    path = RELEASE / f"{name}.json"
    if way == "saved again":
        old, path = Lexicon.load(path), tmp_path_factory.mktemp("again") / path.name
        old.save(path)
    return Lexicon.load(path), EXPECTED["lexicons"][name]


def test_a_lexicon_keeps_its_word_table(stored):
    lexicon, expected = stored
    assert lexicon.language == expected["language"]
    assert holds([row.to_dict() for row in lexicon.words.values()], expected["words"])
    grounded = {word: group for word, group in expected["groups"].items() if group}
    assert {word: lexicon.group_of(word) for word in grounded} == grounded


def test_each_word_keeps_its_field(stored):
    lexicon, expected = stored
    for word, fields in expected["fields"].items():
        for scene_id, values in fields.items():
            found = lexicon.field(word, scene(scene_id))
            np.testing.assert_allclose(found, values, atol=FIELD_TOLERANCE, err_msg=word)


def test_plain_requests_keep_their_first_object(stored):
    lexicon, expected = stored
    for request in expected["requests"]:
        seen, listener = scene(request["scene"]), expected["listener"]
        answer = lexicon.resolve(seen, request["text"], listener=listener)
        assert answer.ranking[0].id == request["first"], request


def test_stored_objects_keep_their_measurements():
    for scene_id, expected in EXPECTED["objects"].items():
        assert holds(scene(scene_id).to_dict(), expected)


@pytest.mark.parametrize("name", EXPECTED["recordings"])
def test_a_recording_keeps_its_utterances_and_its_sure_answers(name, cli):
    recording, expected = Recording.open(RELEASE / name), EXPECTED["recordings"][name]
    assert holds([each.to_dict() for each in recording.utterances], expected["utterances"])
    assert [[each.target, each.landmark] for each in recording.examples()] == expected["targets"]
    answers = cli("replay", RELEASE / name, "--json").lines
    for number, centroid in expected["sure"].items():
        assert answers[int(number)]["ranking"][0]["centroid"] == pytest.approx(centroid, abs=3)


def test_a_setup_keeps_its_values():
    setup = Setup.load(RELEASE / "setup.json")
    assert holds(setup.to_dict(), EXPECTED["setup"]["values"])
    assert setup.empty_table.mean((0, 1)).tolist() == EXPECTED["setup"]["empty_table"]


def test_robot_settings_keep_their_values_and_moves():
    settings = RobotSettings.load(RELEASE / "robot.toml")
    assert holds(settings.model_dump(), EXPECTED["robot"]["values"])
    assert list(settings.gcode(120, 45.5)) == EXPECTED["robot"]["gcode"]
