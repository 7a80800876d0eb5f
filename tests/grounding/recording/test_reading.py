import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grounding import InputError, Recording
from grounding._check import check_recording
from grounding.recording import MAX_NESTING, MAX_OBJECTS, MAX_TEXT_CHARACTERS

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format1" / "recording"
SAID = {"scene": "s1", "text": "red"}
GIVEN = {"id": "s1", "objects": [{"id": "a"}]}


def test_a_format_1_recording_opens_with_all_that_it_says():
    recording = Recording.open(FORMAT_1)
    remark, reply, given_objects, spoken = recording.examples()

    assert (recording.language, recording.listener) == ("de", "opposite")
    assert {g.name: g.periods for g in recording.groups} == {"heading": (360,), "weight": (None,)}
    assert (remark.text, remark.speaker, remark.target) == ("oh, da ist ein Würfel", "p1", None)
    assert remark.utterance.model_extra == {"mood": "unknown key"}
    assert reply.utterance.reply_to == "u1"
    assert reply.scene.objects[reply.target].centroid == pytest.approx((35, 45), abs=2)
    assert (given_objects.target, given_objects.landmark) == (0, 1)
    assert given_objects.scene.objects[0].box == (360, 410, 50, 52)
    assert given_objects.scene.objects[1].rgb is None
    assert (spoken.text, spoken.audio.name) == ("", "u4.wav")
    assert [thing.extra for thing in spoken.scene.objects] == [{"weight": (7,)}]
    assert recording.scenes["s1"].truth[0]["color"] == "red"
    assert recording.events[0].model_extra == {"detail": "unknown key"}
    assert check_recording(FORMAT_1) == []


@pytest.mark.parametrize(("name", "count"), [("pentomino", 805), ("tabletop-objects", 1000)])
def test_every_target_of_a_public_corpus_is_found(data, name, count):
    examples = Recording.open(data / name).examples()
    assert sum(example.target is not None for example in examples) == count


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"scene": "s1", "text": "red"', "broken JSON"),
        ('{"scene": "s1", "text": "red"},', "no comma"),
        ("[1, 2]", "expected a JSON object"),
        ({"scene": "s9", "text": "red"}, 'unknown scene "s9"'),
        ({"text": "red"}, '"scene" is missing'),
        ({"scene": "s1"}, 'needs "text" or "audio"'),
        ('{"scene": "s1", "text": "red", "text": "blue"}', '"text" is given twice'),
        ('{"scene": "s1", "text": "red", "Text": "blue"}', '"text" is given twice'),
        (SAID | {"target": {"point": [1]}}, r"target.point\[1\]"),
        (SAID | {"target": {"point": [1, float("nan")]}}, "finite"),
        (SAID | {"target": {"x": 1, "y": 2}}, "point"),
        (SAID | {"target": {"object": "b"}}, 'target "b" is no object'),
        (SAID | {"targets": [{"object": "a"}, {"object": "b"}]}, 'target "b" is no object'),
        (SAID | {"destination": {"object": "b"}}, 'destination "b" is no object'),
        (SAID | {"destination": [1, 2]}, "destination"),
        (SAID | {"id": "u1"}, "already on line 1"),
        (SAID | {"text": "x" * (MAX_TEXT_CHARACTERS + 1)}, "at most 10000"),
        (SAID | {"x": json.loads("[" * (MAX_NESTING + 1) + "]" * (MAX_NESTING + 1))}, "nested"),
        pytest.param("[" * 200_000, "nested", id="bottomless"),
    ],
)
def test_a_bad_utterance_is_refused_with_its_line_and_cause(by_hand, line, cause):
    folder = by_hand([GIVEN], [SAID | {"id": "u1"}, "", line, SAID])
    with pytest.raises(InputError, match=rf"utterances.jsonl, line 3: .*{cause}"):
        Recording.open(folder)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"id": "s1", "objects": []}, "already on line 1"),
        ({"id": "s2"}, 'needs "image" or "objects"'),
        ({"id": "s2", "objects": [{"id": 1}, {"id": "1"}]}, "two objects"),
        ({"id": "s2", "objects": [{"id": 1, "rgb": [0, 0, 256]}]}, "0 to 255"),
        ({"id": "s2", "objects": [{"id": 1, "box": [0, 0, -1, 1]}]}, "negative"),
        ({"id": "s2", "objects": [{"id": 1, "extra": {"heading": [1, 2]}}]}, "2 values here, 1"),
        ({"id": "s2", "objects": [], "truth": [{"box": [1, 2]}]}, r"truth\[0\].box"),
        ({"id": "s2", "objects": [{"id": 1, "extra": {"area": [1]}}]}, "built-in"),
        ({"id": "s2", "objects": [{"id": i} for i in range(MAX_OBJECTS + 1)]}, "limit of 1000"),
    ],
)
def test_a_bad_scene_is_refused_with_its_line_and_cause(by_hand, line, cause):
    folder = by_hand([GIVEN, line], groups={"heading": {"periods": [360]}})
    with pytest.raises(InputError, match=rf"scenes.jsonl, line 2: .*{cause}"):
        Recording.open(folder)


def test_a_perceived_id_is_no_target(by_hand):
    with pytest.raises(InputError, match="as a point"):
        Recording.open(by_hand(utterances=[SAID | {"target": {"object": "0"}}]))


def test_a_newer_format_is_refused_before_its_keys_are_judged(by_hand):
    with pytest.raises(InputError, match=r"recording.json: format 2 is newer"):
        Recording.open(by_hand(format=2, listener={"new": "kind"}))


def test_what_is_no_recording_says_so(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        Recording.open(tmp_path / "absent")
    with pytest.raises(InputError, match="not a recording"):
        Recording.open(tmp_path)


def test_a_recording_edited_on_windows_reads_like_a_clean_one(by_hand):
    folder = by_hand(language="EN", listener="Opposite ")
    (folder / "frames").mkdir()
    (folder / "a.png").rename(folder / "frames" / "a.png")
    (folder / "scenes.jsonl").write_bytes(b'\xef\xbb\xbf{"id": 1, "Image": "frames\\\\a.png"}\r\n')
    (folder / "utterances.jsonl").write_bytes(
        b'\xef\xbb\xbf\r\n{"scene": 1.0, "TEXT": "red", "Target": {"Point": [35, 45]}}'
    )
    recording = Recording.open(folder)
    (example,) = recording.examples()
    assert (recording.language, example.listener, example.text) == ("en", "opposite", "red")
    assert example.target is not None


def test_another_encoding_is_named(by_hand):
    folder = by_hand()
    (folder / "utterances.jsonl").write_bytes('{"scene": "s1", "text": "grün"}'.encode("cp1252"))
    with pytest.raises(InputError, match="line 1: not UTF-8"):
        Recording.open(folder)


def test_a_line_cut_anywhere_loses_that_line_alone(by_hand, caplog):
    folder = by_hand([GIVEN], [SAID])
    file = folder / "utterances.jsonl"
    whole = file.read_bytes()
    last = SAID | {"text": 'grün 红 "\\ \x01', "time": -1.5e-7, "ok": True, "x": [None, {}]}
    line = json.dumps(last, ensure_ascii=False).encode()
    for length in range(1, len(line)):
        for padding in b"", b"\0" * 9:
            file.write_bytes(whole + line[:length] + padding)
            assert len(Recording.open(folder).utterances) == 1
    assert "line 2: the last line is cut off" in caplog.text


def test_a_mistyped_last_line_is_not_taken_for_a_cut_one(by_hand):
    folder = by_hand()
    (folder / "utterances.jsonl").write_text('{"scene": "s1" "text": "red"}')
    with pytest.raises(InputError, match="line 1: broken JSON"):
        Recording.open(folder)


@pytest.mark.parametrize("path", ["../a.png", "x/../../a.png", "/a.png", "C:\\a.png", "..\\a.png"])
def test_a_path_cannot_name_a_place_outside_the_folder(by_hand, path):
    for changes in (
        {"scenes": [{"id": "s1", "image": path}]},
        {"scenes": [{"id": "s1", "image": "a.png", "setup": path}]},
        {"utterances": [{"scene": "s1", "audio": path}]},
        {"setup": path},
    ):
        with pytest.raises(InputError, match="inside the recording's folder"):
            Recording.open(by_hand(**changes))


@pytest.mark.parametrize("name", ["a.png", "a.wav", "utterances.jsonl"])
def test_a_link_cannot_lead_outside_the_folder(by_hand, tmp_path, name):
    folder = by_hand(utterances=[SAID | {"audio": "a.wav"}])
    (folder / "a.wav").touch()
    (folder / name).rename(tmp_path / name)
    (folder / name).symlink_to(tmp_path / name)
    with pytest.raises(InputError, match="outside the recording's folder"):
        Recording.open(folder).examples()


def test_the_fingerprint_follows_the_frames(by_hand):
    folder = by_hand(utterances=[SAID])
    before = Recording.open(folder).fingerprint()
    assert Recording.open(by_hand(utterances=[SAID])).fingerprint() == before
    (folder / "a.png").write_bytes(b"other")
    assert Recording.open(folder).fingerprint() != before


SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=120,
    suppress_health_check=list(HealthCheck),
)
NUMBERS = st.integers() | st.floats()
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.text(max_size=5) | st.lists(NUMBERS, max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=4,
)
PLACES = [
    *(("header", key) for key in ("format", "language", "workspace", "groups", "setup")),
    *(("scene", key) for key in ("id", "image", "size", "workspace", "objects", "readings")),
    *(("object", key) for key in ("centroid", "box", "area", "rgb", "outline", "extra")),
    *(("said", key) for key in ("scene", "text", "audio", "time", "target", "other")),
    ("target", "point"),
]


@SEEDED
@given(st.sampled_from(PLACES), VALUES)
def test_any_value_under_any_key_is_read_or_refused_and_check_agrees(by_hand, place, value):
    parts = {"header": {}, "object": {"id": "a", "centroid": [5, 5]}, "target": {"point": [5, 5]}}
    parts["scene"] = {"id": "s1", "objects": [parts["object"]]}
    parts["said"] = SAID | {"target": parts["target"]}
    parts[place[0]][place[1]] = value
    folder = by_hand([parts["scene"]], [parts["said"]], **parts["header"])
    errors = [str(problem) for problem in check_recording(folder) if problem.error]
    try:
        examples = Recording.open(folder).examples()
    except InputError:
        assert errors
    else:
        json.dumps(examples[0].scene.to_dict(), allow_nan=False)


@SEEDED
@given(st.integers(0, 60), st.binary(min_size=1, max_size=4))
def test_damage_to_one_line_never_changes_the_line_before(by_hand, position, damage):
    folder = by_hand([GIVEN], [SAID])
    line = json.dumps(SAID | {"target": {"object": "a"}}).encode()
    with (folder / "utterances.jsonl").open("ab") as file:
        file.write(line[:position] + damage + line[position + 1 :])
    assert all(problem.line > 1 for problem in check_recording(folder))
    with suppress(InputError):
        assert Recording.open(folder).utterances[0].to_dict() == SAID
