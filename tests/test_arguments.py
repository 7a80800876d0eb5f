"""Paths, arrays and images go wherever a user would pass them; the rest is an InputError."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

import grounding
import lux
import sensors
from grounding import Lexicon, Recording
from sensors import Scene, SceneObject, Setup

RED, BLUE = (45, 55), (115, 65)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A photo of a red and a blue square, a set-up of 2 mm a pixel, and a recording."""
    folder = tmp_path_factory.mktemp("arguments")
    rgb = np.full((120, 160, 3), 200, np.uint8)
    rgb[40:71, 30:61], rgb[50:81, 100:131] = (200, 30, 30), (30, 30, 200)
    Image.fromarray(rgb).save(folder / "photo.png")
    Setup(table_transform=np.diag([2, 2, 1])).save(folder / "setup.json")
    with Recording.create(folder / "notes", setup=folder / "setup.json").writer() as writer:
        scene = writer.add_scene(Image.fromarray(rgb))
        writer.add_utterance(scene, "the red one", target={"point": RED})
    return folder


@pytest.fixture(autouse=True)
def _inside(folder, monkeypatch):
    monkeypatch.chdir(folder)


FORMS = {
    "str": str,
    "Path": Path,
    "bytes": lambda name: Path(name).read_bytes(),
    "array": sensors.read_image,
    "PIL": lambda name: Image.open(name).convert("RGBA"),
    "palette": lambda name: Image.open(name).quantize(),
    "Frame": lambda name: sensors.Frame(sensors.read_image(name)),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_picture_in_any_form_is_resolved_to_millimetres(form):
    picture = FORMS[form]("photo.png")
    answer = Lexicon.builtin().resolve(picture, "the blue one", setup="setup.json")
    assert answer.ranking[0].mm == pytest.approx(np.multiply(BLUE, 2), abs=3)
    assert answer.scene == sensors.perceive(picture, "setup.json")
    assert answer.draw(picture).shape == (120, 160, 3)


def test_a_pil_image_is_turned_upright_as_its_file_is(tmp_path):
    exif = Image.Exif()
    exif[ImageOps.ExifTags.Base.Orientation] = 6
    Image.open("photo.png").save(tmp_path / "turned.png", exif=exif)
    assert sensors.perceive(Image.open(tmp_path / "turned.png")).size == (120, 160)


def test_every_other_function_takes_paths():
    english = Lexicon.builtin()
    taught = english.teach("photo.png", "this is a blicket", np.array(RED))
    assert taught.resolve("photo.png", "the blicket").referents == ["0"]
    assert english.field("red", "photo.png").round().tolist() == [1, 0]
    assert "blue" in english.describe("photo.png")["1"]
    assert taught.most_informative("photo.png", "blicket") in ("0", "1", None)
    assert sensors.draw_stages("photo.png", "setup.json").ndim == 3
    boxed = sensors.from_detections("photo.png", boxes=[(30, 40, 31, 31)], setup="setup.json")
    assert boxed.to_dict()["objects"][0]["mm"] == pytest.approx(np.multiply(RED, 2), abs=3)
    assert grounding.learn("notes", [Path("notes")], setup="setup.json").words["red"].count == 2
    assert grounding.evaluate("notes", setup="setup.json").to_dict()["accuracy"] == 1


def test_an_object_takes_arrays_and_a_colour_model_takes_text():
    given = SceneObject(id=3, centroid=np.array([1, 2]), rgb=[9, 9, 9], extra={"weight": 5})
    assert given == SceneObject(id="3", centroid=(1, 2), rgb=(9, 9, 9), extra={"weight": (5,)})
    assert lux.load().applicability("red", ["#e00000", "blue"]).round().tolist() == [1, 0]


def resolve(*arguments, **keywords):
    return Lexicon.builtin().resolve(*arguments, **keywords)


@pytest.mark.parametrize(
    ("package", "call", "fix"),
    [
        (grounding, lambda: resolve(Scene(), None), "text must be a str"),
        (grounding, lambda: resolve(None, "red"), "expected a picture"),
        (grounding, lambda: resolve("the red one", Scene()), "text must be a str"),
        (grounding, lambda: resolve("gone.png", "red"), "gone.png"),
        (grounding, lambda: resolve(Scene(), "red", after="it"), "an earlier answer"),
        (grounding, lambda: resolve(np.zeros((9, 9, 4), np.uint8), "red"), "fourth channel"),
        (grounding, lambda: resolve(np.zeros((3, 9, 9), np.uint8), "red"), "channels last"),
        (grounding, lambda: resolve(np.zeros((9, 9, 3)), "red"), "0–255"),
        (grounding, lambda: Lexicon.load(None), "expected a path"),
        (grounding, lambda: Lexicon.builtin().belief(3), "word must be a str"),
        (grounding, lambda: Lexicon.builtin().heard("red", None), "rgb"),
        (grounding, lambda: grounding.learn(Scene()), "folder's path"),
        (grounding, lambda: grounding.learn("notes", groups=[len]), "from_function"),
        (grounding, lambda: grounding.learn("notes", setup="photo.png"), "not a set-up"),
        (grounding, lambda: grounding.evaluate("notes", 3), "expected a Lexicon"),
        (sensors, lambda: sensors.perceive("photo.png", (0, 0, 9, 9)), "workspace="),
        (sensors, lambda: sensors.draw("photo.png", "photo.png"), "sensors.perceive"),
        (sensors, lambda: sensors.Tracker().update(Scene(), None), "seconds"),
        (sensors, lambda: Scene().object_at(5), "point"),
        (sensors, lambda: Scene([{"id": "a"}]), "SceneObject"),
        (sensors, lambda: SceneObject(id="a", rgb=(1, 2)), "rgb must be 3 numbers"),
        (sensors, lambda: sensors.Camera(None), "path"),
        (lux, lambda: lux.load(None), "path"),
        (lux, lambda: lux.load().knows(None), "str"),
        (lux, lambda: lux.evaluate(lux.load(), "colours.csv"), "a name"),
    ],
)
def test_anything_else_is_an_input_error_that_names_the_fix(package, call, fix):
    with pytest.raises(package.InputError, match=fix):
        call()
