import tracemalloc

import numpy as np
import pytest
from PIL import Image

import sensors
from grounding import InputError, Recording
from grounding.recording import _cache

SAID = [{"scene": "s1", "text": "red", "target": {"point": [35, 45]}}]
LEFT, RIGHT = (0, 0, 80, 120), (80, 0, 80, 120)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def looks(monkeypatch):
    """Grows by one each time that a frame is really perceived."""
    calls, perceive = [], sensors.perceive
    monkeypatch.setattr(sensors, "perceive", lambda *a, **k: calls.append(1) or perceive(*a, **k))
    return calls


def sides(scene):
    return sorted("left" if thing.centroid[0] < 80 else "right" for thing in scene.objects)


def shifting(folder, picture, count):
    recording = Recording.create(folder)
    with recording.writer(durable=False) as writer:
        for shift in range(count):
            writer.add_utterance(writer.add_scene(np.roll(picture, shift, axis=1)), "red")
    return recording


def test_a_second_run_skips_the_frames_and_leaves_the_recording_alone(
    by_hand, picture, looks, snapshot
):
    folder = by_hand(utterances=SAID * 2)
    before = snapshot(folder)
    first, second = Recording.open(folder).examples(), Recording.open(folder).examples()
    assert len(looks) == 1
    assert first == second
    assert second[0].scene == sensors.perceive(picture)
    assert snapshot(folder) == before


def test_new_content_settings_or_code_is_perceived_anew(by_hand, picture, looks, monkeypatch):
    recording = Recording.open(by_hand())
    recording.perceive("s1")
    Image.fromarray(picture[:, :80]).save(recording.path / "a.png")
    assert sides(recording.perceive("s1")) == ["left"]
    recording.perceive("s1", sensors.Setup(white=(250, 240, 230)))
    Recording.open(by_hand(workspace=RIGHT)).perceive("s1")
    monkeypatch.setattr(_cache, "_code_version", lambda: "next release")
    recording.perceive("s1")
    assert len(looks) == 5


def test_a_damaged_or_unwritable_cache_only_costs_time(by_hand, cache, monkeypatch):
    recording = Recording.open(by_hand())
    scene = recording.perceive("s1")
    (entry,) = cache.rglob("*.json")
    entry.write_bytes(entry.read_bytes()[:50])
    assert recording.perceive("s1") == scene
    monkeypatch.setenv("GROUNDING_CACHE", str(entry))  # a file, under which nothing can be made
    assert recording.perceive("s1") == scene


def test_each_scene_is_perceived_with_the_set_up_of_its_time(tmp_path, picture):
    recording = Recording.create(tmp_path / "live", setup=sensors.Setup(workspace=LEFT))
    with recording.writer() as writer:
        before = writer.add_scene(picture)
        after = writer.add_scene(picture, setup=sensors.Setup(workspace=RIGHT))
    recording = Recording.open(recording.path)
    assert sides(recording.perceive(before)) == ["left"]
    assert sides(recording.perceive(after)) == ["right"]
    assert sides(recording.perceive(after, sensors.Setup())) == ["left", "right"]


def test_a_missed_target_keeps_its_utterance(by_hand):
    (example,) = Recording.open(by_hand(utterances=SAID, workspace=RIGHT)).examples()
    assert example.target is None
    assert example.utterance.target.point == (35, 45)


@pytest.mark.parametrize(
    ("length", "cause"), [(None, "no such file"), (0, "empty"), (100, "cut off")]
)
def test_a_bad_frame_is_named_with_its_line(by_hand, length, cause):
    frame = by_hand(utterances=SAID) / "a.png"
    frame.unlink() if length is None else frame.write_bytes(frame.read_bytes()[:length])
    with pytest.raises(InputError, match=rf"scenes.jsonl, line 1: a.png: .*{cause}"):
        Recording.open(frame.parent).examples()


def test_a_workspace_outside_the_frame_is_refused(by_hand):
    with pytest.raises(InputError, match=r"line 1: workspace .* outside"):
        Recording.open(by_hand(utterances=SAID, workspace=[0, 0, 500, 500])).examples()


def test_frames_are_not_held_in_memory(tmp_path, monkeypatch):
    noise = np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8)
    recording = shifting(tmp_path / "long", noise, 60)
    monkeypatch.setattr(sensors, "perceive", lambda *_, **__: sensors.Scene())
    recording.perceive("s1")  # imports
    tracemalloc.start()
    recording.examples()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * noise.nbytes
