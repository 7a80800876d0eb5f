"""Boxes as CVAT, Label Studio, Roboflow and Ultralytics write them."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pycocotools import mask as coco

from grounding.importing._pictures import Pictures

RED, SQUARE = (200, 30, 30), (20, 30, 30, 30)
BOX = "0.21875 0.375 0.1875 0.25"
OUTLINE = "0.125 0.25 0.30625 0.25 0.30625 0.49167 0.125 0.49167"
RUNS = [20 * 120 + 30, *[30, 90] * 29, 30, 60 + 110 * 120]  # down each column in turn


def data_set(**annotation):
    images = [{"id": 1, "file_name": "10.png"}]
    return json.dumps({"images": images, "annotations": [{"image_id": 1, **annotation}]})


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_mask_is_an_object_with_or_without_a_box(imported, photos, saved, is_packed):
    runs = {"size": [120, 160], "counts": RUNS}
    if is_packed:
        runs["counts"] = coco.frPyObjects(runs, 120, 160)["counts"].decode()
    text = data_set(segmentation=runs, iscrowd=int(not is_packed))
    (square,) = imported(photos, "--boxes", saved("a.json", text)).perceive("10").objects
    assert (square.box, square.area, square.raw_rgb) == (SQUARE, 900, pytest.approx(RED))


@pytest.mark.parametrize(
    "runs",
    [
        {"size": [160, 120], "counts": RUNS},
        {"size": [120, 160], "counts": [5, 5]},
        {"size": [120, 160], "counts": "55"},
        {"size": [120, 160], "counts": "oooo0oooo0"},
        {"size": [120, 160]},
    ],
)
def test_a_mask_that_does_not_fit_is_refused(refused, photos, saved, runs):
    assert "the mask" in refused(photos, "--boxes", saved("a.json", data_set(segmentation=runs)))


def test_a_rotated_box_turns_clockwise(imported, photos, saved):
    picture = Image.new("RGB", (160, 120), "silver")
    ImageDraw.Draw(picture).line([(50, 30), (110, 90)], RED, width=12)
    picture.save(photos / "10.png")
    text = data_set(bbox=[40, 55, 80, 10], attributes={"occluded": False, "rotation": 45})
    (bar,) = imported(photos, "--boxes", saved("a.json", text)).perceive("10").objects
    assert bar.raw_rgb == pytest.approx(RED, abs=10)


def test_results_whose_ids_count_the_images_need_their_data_set(imported, refused, photos, saved):
    shutil.copy(photos / "10.png", photos / "1.png")
    results = saved("a.json", json.dumps([{"image_id": id, "bbox": SQUARE} for id in (0, 1)]))
    assert "--coco-images" in refused(photos, "--boxes", results)
    images = [{"id": 0, "file_name": "1.png"}, {"id": 1, "file_name": "002.png"}]
    named = saved("set.json", json.dumps({"images": images}))
    scenes = imported(photos, "--boxes", results, "--coco-images", named).scenes
    assert [id for id, scene in scenes.items() if scene.objects] == ["1", "002"]


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("IMG 1.png", "images/3fa91c07-IMG_1.png"),
        ("IMG_1.png", "3fa91c07__IMG_1"),
        ("IMG 1.png", "/data/local-files/?d=day%201/IMG%201.png"),
        ("IMG_1.png", "IMG_1_png.rf.0123456789abcdef0123456789abcdef.jpg"),
        ("3fa91c07-IMG_1.png", "IMG_1.png"),
    ],
)
def test_a_photo_is_found_under_the_name_that_an_upload_gave_it(photos, file, name):
    shutil.copy(photos / "10.png", photos / file)
    assert Pictures(photos).find(name) == file.removesuffix(".png")


def test_photos_of_different_days_are_not_taken_for_uploads(photos):
    shutil.copy(photos / "10.png", photos / "20260304-a.png")
    assert not Pictures(photos).has("20260305-a.png")


@pytest.mark.parametrize(
    ("line", "score", "description"),
    [
        (f"{BOX} 0.9 1", 0.9, ""),
        (f"{BOX} 17", None, ""),
        (f"{OUTLINE} 0.9 3", 0.9, ""),
        (OUTLINE, None, ""),
        (f"{BOX} 0.2 0.4", None, "kpt_shape: [1, 2]"),
        (f"{BOX} 0.2 0.4 0.3 0.9 1", 0.9, "kpt_shape: [1, 3]"),
        (f"{BOX} 0.2 0.4 0.15 0.3", None, ""),
        (f"{BOX} 0.2 0.4 2 0 0 0", None, ""),
        (f"{BOX} 0.2 0.4 2", None, ""),
        (f"{BOX} 0.2 0.4 0.98 0.15 0.3 0.99 0.9", 0.9, ""),
    ],
)
def test_each_kind_of_yolo_line_gives_the_object(imported, photos, saved, line, score, description):
    saved("data.yaml", f"{description}\nnames:\n  0: ball\n  1: no\n")
    recording = imported(photos, "--boxes", saved("labels/10.txt", f"1 {line}\n").parent)
    (square,) = recording.scenes["10"].objects
    assert np.allclose(square.box, SQUARE, atol=1)
    assert (square.label, square.model_extra.get("score")) == ("no", score)


@pytest.mark.parametrize(
    ("name", "text"),
    [("set.yml", "names: [ball, cube]"), ("obj.names", "ball\ncube"), ("classes.txt", "\ncube")],
)
def test_class_names_are_found_above_the_labels(imported, photos, saved, name, text):
    saved(name, text)
    recording = imported(photos, "--boxes", saved("labels/10.txt", f"1 {BOX}").parent)
    assert recording.perceive("10").objects[0].label == "cube"
