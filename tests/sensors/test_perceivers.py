"""Choosing a perceiver, and what `things` does around its models. No model runs here."""

import errno
import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import sensors
from grounding import InputError as CommandError
from grounding import Recording
from grounding.cli import app
from sensors import InputError, Setup
from sensors.things import _models, _naming, nouns
from sensors.things._detector import queries
from sensors.things._models import DETECTOR, ENCODER
from sensors.things._selection import Detections, whole_objects
from sensors.things._text import SHIPPED, file_name

OWN = """
import pathlib, sensors

def find(rgb):
    print("a detector's chatter")
    with pathlib.Path("calls").open("a") as calls:
        calls.write(".")
    boxes = [(20, 20, 30, 30), (100, 20, 30, 30)]
    return sensors.from_detections(rgb, boxes=boxes, labels=["stapler", "{second}"])
"""


def table():
    rgb = np.full((120, 160, 3), 200, np.uint8)
    rgb[20:50, 20:50] = rgb[20:50, 100:130] = 200, 30, 30
    return rgb


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path / "cache"))
    (tmp_path / "mine.py").write_text(OWN.format(second="mug"))
    Image.fromarray(table()).save("table.png")
    yield tmp_path
    sys.modules.pop("mine", None)


def run(*arguments):
    result = CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False)
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_users_function_finds_the_objects_and_its_labels_are_words(folder):
    (answer,) = run("resolve", "table.png", "the mug", "--perceiver", "mine:find")
    assert (answer["status"], answer["ranking"][0]["box"]) == ("ok", [100, 20, 30, 30])
    (seen,) = run("sense", "table.png", "--perceiver", "mine:find", "--workspace", "0,0,80,120")
    assert [each["label"] for each in seen["objects"]] == ["stapler"]


def test_a_replay_pays_once_until_the_function_changes(folder):
    (folder / "recording.json").write_text('{"format": 1}')
    (folder / "scenes.jsonl").write_text('{"id": "s", "image": "table.png"}\n')
    (folder / "utterances.jsonl").write_text('{"scene": "s", "text": "the mug"}\n')
    replay = "replay", ".", "--perceiver", "mine:find"
    assert [run(*replay)[0]["status"] for _ in range(2)] == ["ok", "ok"]
    assert (folder / "calls").read_text() == "."
    (folder / "mine.py").write_text(OWN.format(second="hammer"))
    del sys.modules["mine"]
    assert run(*replay)[0]["status"] == "none"

    for label in ("mug", "key"):  # what a closure holds cannot be seen, so it is never cached
        found = sensors.from_detections(table(), boxes=[(20, 20, 30, 30)], labels=[label])
        setup = Setup(perceiver=lambda rgb, found=found: found)
        assert Recording.open(folder).perceive("s", setup).objects[0].label == label


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("thing", "expected regions or things"),
        ("absent:find", "No module named 'absent'"),
        ("mine:pathlib", "no function"),
        ("numpy:sum", "not a Scene"),
        ("json:loads", "raised TypeError"),
    ],
)
def test_a_bad_perceiver_is_named(folder, name, message):
    with pytest.raises((InputError, CommandError), match=message):
        run("sense", "table.png", "--perceiver", name)


def test_an_import_stores_a_built_in_perceiver_and_refuses_a_function(folder):
    run("import", "table.png", "-o", "kept", "--perceiver", "things")
    recording = Recording.open("kept")
    assert Setup.load(recording.file(recording.header.setup)).perceiver == "things"
    with pytest.raises(CommandError, match="never names code"):
        run("import", "table.png", "-o", "other", "--perceiver", "mine:find")


def test_a_file_names_only_a_built_in_perceiver(tmp_path):
    path = tmp_path / "setup.json"
    Setup(perceiver="things").save(path)
    assert Setup.load(path).perceiver == "things"
    Setup(perceiver=sensors.perceive).save(path)
    assert Setup.load(path) == Setup()
    path.write_text('{"format": 1, "perceiver": "mine:find"}')
    with pytest.raises(InputError, match="expected regions or things"):
        Setup.load(path)


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r'pip install ".\[vision\]"'):
        DETECTOR.load("OwlViTForObjectDetection")


@pytest.mark.parametrize(
    ("error", "fix"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "is full; free 815 MB, or set HF_HOME"),
        (ConnectionError("refused"), "refused.*try again, or set GROUNDING_ENCODER to a folder"),
    ],
)
def test_a_download_is_announced_and_its_failure_names_the_fix(monkeypatch, caplog, error, fix):
    def download(*arguments):
        raise error

    hub = SimpleNamespace(
        try_to_load_from_cache=lambda *arguments: None,
        hf_hub_download=download,
        constants=SimpleNamespace(HF_HUB_CACHE="models"),
    )
    monkeypatch.setattr(_models, "library", lambda name: hub)
    with pytest.raises(InputError, match=fix):
        ENCODER.folder()
    assert "Downloading google/siglip-base-patch16-224 (815 MB)" in caplog.text


def test_a_folder_is_known_by_its_weights_and_must_be_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("GROUNDING_ENCODER", str(tmp_path))
    with pytest.raises(InputError, match=r"lacks config\.json"):
        ENCODER.folder()
    for name in ("config.json", "model.safetensors", *ENCODER.files):
        (tmp_path / name).write_text("{}")
    assert ENCODER.name.startswith("siglip-") and str(tmp_path) not in ENCODER.name


def test_the_shipped_embeddings_are_those_of_the_listed_nouns():
    wanted = (DETECTOR, queries()), (ENCODER, _naming.texts()), (ENCODER, _naming.color_texts())
    assert {path.name for path in SHIPPED.glob("nouns-*")} == {file_name(*each) for each in wanted}
    under_food = np.array(nouns().names)[nouns().kinds_of("food")]
    assert {"banana", "tangerine"} <= set(under_food) and "hammer" not in under_food


def kept(rgb, *found):
    boxes, scores, holders = map(np.array, zip(*found, strict=True))
    return whole_objects(rgb, Detections(boxes, scores, holders), np.zeros((0, 4)), 100)


def test_doubles_parts_and_groups_are_dropped():
    objects = kept(
        table(),
        ((18, 18, 34, 34), 0.5, False),
        ((20, 20, 34, 34), 0.4, False),  # the same again
        ((25, 25, 12, 12), 0.3, False),  # a part of it
        ((98, 18, 34, 34), 0.4, False),
        ((18, 18, 114, 34), 0.12, False),  # both together
    )
    assert [(each.corner, each.mask.sum()) for each in objects] == [
        ((18, 18), 900),
        ((98, 18), 900),
    ]


def test_a_strong_box_around_two_regions_is_their_group():
    boxes = np.array([(18, 18, 114, 34), (18, 18, 34, 34), (98, 18, 34, 34)])
    found = Detections(boxes, np.array([0.3, 0.25, 0.25]), np.zeros(3, bool))
    assert [each.mask.sum() for each in whole_objects(table(), found, boxes[1:], 100)] == [900, 900]


def test_a_thing_in_a_bowl_is_kept_and_cut_out_of_it():
    rgb = table()
    rgb[60:110, 40:100], rgb[75:95, 60:80] = (30, 30, 200), (240, 220, 40)
    thing, bowl = kept(rgb, ((38, 58, 64, 54), 0.4, True), ((58, 73, 24, 24), 0.3, False))
    assert (thing.mask.sum(), bowl.mask.sum()) == (400, 3000 - 400)


def test_any_boxes_in_any_picture_give_masks_that_can_be_measured():
    rng = np.random.default_rng(0)
    for height, width in ((5, 5), (6, 90), (40, 40), (40, 40)):
        rgb = rng.integers(0, rng.choice([1, 256]), (height, width, 3), np.uint8)
        corners = rng.integers(0, (width, height), (12, 2))
        sides = rng.integers(0, (width, height) - corners + 1)
        found = zip(np.hstack([corners, sides]), rng.random(12), rng.random(12) < 0.3, strict=True)
        assert all(each.mask.any() for each in kept(rgb, *found))
