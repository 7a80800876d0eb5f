import json
import shutil
import unicodedata
from contextlib import suppress

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grounding import InputError
from grounding.importing import Options
from grounding.importing._boxes import read_boxes
from grounding.importing._pictures import Pictures
from grounding.recording import Writer

RED, BLUE = (200, 30, 30), (30, 60, 200)


def test_photos_and_a_table_become_a_recording(imported, photos, saved):
    (photos / "._10.png").write_text("left by macOS")
    table = saved("talk.csv", "image,text,speaker,x,y\n10.png,the blue one,p1,115,80\n")
    recording = imported(photos, "--transcript", table, "--language", "de")
    (example,) = recording.examples()
    assert list(recording.scenes) == ["002", "10", "Würfel"]
    assert (
        recording.file(recording.scenes["10"].image).read_bytes()
        == (photos / "10.png").read_bytes()
    )
    assert (recording.language, example.scene_id, example.speaker) == ("de", "10", "p1")
    assert example.scene.objects[example.target].centroid == pytest.approx((115, 80), abs=2)


@pytest.mark.parametrize(
    ("name", "scene"),
    [
        ("würfel.jpg", "Würfel"),
        (unicodedata.normalize("NFD", "Würfel"), "Würfel"),
        ("C:\\Users\\amy\\pictures\\10.png", "10"),
        ("2", "002"),
    ],
)
def test_an_image_is_found_as_people_name_it(photos, name, scene):
    assert Pictures(photos).find(name) == scene


def test_a_name_is_never_matched_with_another_folders_image(photos):
    for day in "day1", "day2":
        (photos / day).mkdir()
        shutil.copy(photos / "10.png", photos / day / "a.png")
    shutil.copy(photos / "10.png", photos / "day1" / "b.png")
    pictures = Pictures(photos)
    assert pictures.find("day2\\a") == "day2/a"
    with pytest.raises(InputError, match=r"could be .*day1.* or .*day2"):
        pictures.find("a.png")
    for elsewhere in "day2/b.png", "day2/10.png":
        with pytest.raises(InputError, match="no image"):
            pictures.find(elsewhere)


def test_subtitles_do_not_say_which_photo_they_are_about(refused, photos, saved):
    subtitles = saved("talk.srt", "1\n00:00:01,000 --> 00:00:02,000\nthe red one\n")
    assert "has a time but names no image" in refused(photos, "--transcript", subtitles)


def test_numbered_frames_are_matched_by_time(imported, refused, photos, saved):
    table = saved("talk.csv", "time,text\n2.1,second\n0,first\n")
    assert "--fps" in refused(photos, "--transcript", table)
    recording = imported(photos, "--transcript", table, "--fps", 0.5)
    assert [said.scene for said in recording.utterances] == ["10", "002"]


def test_sound_files_are_copied_in(imported, photos, saved, tmp_path):
    soundfile.write(tmp_path / "one.wav", np.sin(np.arange(4000) / 3) / 2, 8000)
    recording = imported(photos, "--transcript", saved("talk.csv", "image,audio\n10,ONE.wav\n"))
    assert recording.examples()[0].audio.read_bytes() == (tmp_path / "one.wav").read_bytes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("image,text\n10,a\nwurfel.JPG,b\n", 'did you mean "Würfel.JPG"'),
        ("image,text\n10,a\n,b\n", "line 3: name the image"),
        ("image,text,id\n10,a,1\n10,b,1\n", 'line 3: the id "1" is given twice'),
        ("image,text,target\n10,a,4\n", 'line 2: the target "4" is no point'),
        ("image,audio\n10,absent.wav\n", "line 2: "),
        ("image,text\n", "nothing is said"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_left(refused, photos, saved, text, message):
    assert message in refused(photos, "--transcript", saved("talk.csv", text))


def test_a_row_with_no_text_is_left_out_with_a_warning(cli, photos, saved, tmp_path):
    table = saved("talk.csv", "image,text\n10,red\n2,\n")
    outcome = cli("import", photos, "--transcript", table, "-o", tmp_path / "out", "--json")
    assert outcome.lines[0]["utterances"] == 1
    assert "line 3: no text" in outcome.err


@pytest.mark.parametrize(
    ("point", "warning"), [("(35, 45)", ""), ("900 45", "outside"), ("0.2;0.4", "from 0 to 1")]
)
def test_a_point_that_is_not_in_pixels_gets_a_warning(cli, photos, saved, tmp_path, point, warning):
    table = saved("talk.tsv", f"image\ttext\ttarget\n10\tred\t{point}\n")
    outcome = cli("import", photos, "--transcript", table, "-o", tmp_path / "out", "--json")
    assert outcome.lines[0]["targets"] == 1
    assert ("line 2" in outcome.err) == bool(warning)
    assert warning in outcome.err


def test_bad_pictures_and_workspaces_are_found_at_import(refused, photos):
    assert "outside the 160×120 frame" in refused(photos, "--workspace", "0,0,200,200")
    (photos / "10.png").write_bytes((photos / "10.png").read_bytes()[:100])
    assert "10.png: the image is cut off" in refused(photos)


def test_an_existing_folder_is_not_overwritten(cli, photos):
    outcome = cli("import", photos, "-o", photos)
    assert (outcome.code, len(list(photos.iterdir()))) == (2, 3)


def test_ctrl_c_leaves_nothing(cli, photos, saved, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    table = saved("talk.csv", "image,text\n10,red\n")
    monkeypatch.setattr(Writer, "add_utterance", interrupt)
    assert cli("import", photos, "--transcript", table, "-o", tmp_path / "out").code != 0
    assert set(tmp_path.iterdir()) == {photos, table}


def coco(image=(), **changes):
    triangle = [[100, 65, 129, 65, 129, 94]]
    annotations = [
        {"id": 7, "image_id": 1, "category_id": 3, "bbox": [20, 30, 30, 30], **changes},
        {"id": 8, "image_id": 1, "bbox": [100, 65, 30, 30], "segmentation": triangle},
        {"id": 9, "image_id": 1, "bbox": [0, 0, 160, 120], "iscrowd": 1, "segmentation": {}},
    ]
    images = [{"id": 1, "file_name": "train/10.png", "width": 160, "height": 120, **dict(image)}]
    categories = [{"id": 3, "name": "cube"}]
    return json.dumps({"images": images, "annotations": annotations, "categories": categories})


def test_coco_boxes_and_polygons_are_measured_and_can_be_targets(imported, photos, saved):
    table = saved("talk.csv", "image,text,target\n10,the blue one,8\n")
    recording = imported(photos, "--boxes", saved("coco.json", coco()), "--transcript", table)
    (example,) = recording.examples()
    square, triangle = example.scene.objects
    assert (square.id, square.box, example.target) == ("7", (20, 30, 30, 30), 1)
    assert (square.raw_rgb, triangle.raw_rgb) == (pytest.approx(RED), pytest.approx(BLUE))
    assert triangle.area == pytest.approx(450, rel=0.1)
    assert recording.scenes["10"].objects[0].label == "cube"
    assert recording.scenes["002"].objects is None


def test_a_detectors_result_list_is_read_and_filtered(imported, photos, saved):
    results = [{"image_id": 2, "bbox": [20, 30, 30, 30], "score": score} for score in (0.1, 0.9)]
    recording = imported(
        photos, "--boxes", saved("a.json", json.dumps(results)), "--min-score", 0.5
    )
    assert [thing.id for thing in recording.perceive("002").objects] == ["2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (coco(bbox=[0.1, 0.2, 0.2, 0.2]), "annotation 7: the box"),
        (coco(bbox=[400, 30, 30, 30]), "outside the 160×120 image"),
        (coco(image_id=2), 'no image has the id "2"'),
        (coco({"width": 120, "height": 160}), "EXIF"),
        (coco({"file_name": "other.png"}), "boxes for no image"),
        ('{"images": []}', "not COCO JSON"),
    ],
    ids=range(6),
)
def test_boxes_that_do_not_fit_are_refused(refused, photos, saved, text, message):
    assert message in refused(photos, "--boxes", saved("coco.json", text))


def test_yolo_boxes_are_centres_and_sizes_in_shares_of_the_image(imported, photos, saved):
    saved("labels/classes.txt", "ball\r\ncube\r\n")
    lines = "\ufeff1 0.21875 0.375 0.1875 0.25 0.9\r\n\r\n0 0.625 0.55 0.8 0.55 0.8 0.775\r\n"
    recording = imported(photos, "--boxes", saved("labels/10.txt", lines).parent)
    square, triangle = recording.scenes["10"].objects
    assert (square.box, square.label, square.score) == ((20, 30, 30, 30), "cube", 0.9)
    assert (triangle.id, triangle.raw_rgb) == ("2", pytest.approx(BLUE))
    assert recording.scenes["002"].objects == ()


def test_yolo_in_pixels_is_refused(refused, photos, saved):
    assert "10.txt, line 1" in refused(photos, "--boxes", saved("10.txt", "0 35 45 30 30"))


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(["0", "0.5", "1", "0,25", "-3", "nan", "x", "\n"]), max_size=12))
def test_any_yolo_text_gives_boxes_near_the_image_or_a_message(photos, saved, words):
    with suppress(InputError):
        boxes = read_boxes(saved("10.txt", " ".join(words)), Pictures(photos), Options(), print)
        assert all(-1 <= value <= 1 for each in boxes["10"].found for value in each.box or ())
