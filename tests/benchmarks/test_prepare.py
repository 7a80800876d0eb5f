import gzip
import json
import shutil

import pytest
from PIL import Image

from benchmarks.prepare import _pictures
from benchmarks.prepare.__main__ import CORPORA, main
from benchmarks.prepare._files import LABELS, pinned_commits, read_lines, write_lines
from benchmarks.prepare._git import Clones, GitError
from grounding import Recording
from tests.benchmarks.repositories import commit, contents, git

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("git"), reason="needs git")]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Every corpus, made by cloning small repositories that have changed since their commits."""
    root = tmp_path_factory.mktemp("prepare")
    commits = {}
    for name, files in contents(json.loads((LABELS / "tabletop.json").read_bytes())).items():
        commits[name] = commit(root / "host" / name, files)
        commit(root / "host" / name, dict.fromkeys(files, "changed"))
    blob = git(root / "host/someone/photos", "rev-parse", "HEAD~:a.png")
    del commits["someone/photos"]
    assert commits.keys() == pinned_commits().keys()
    for kind in "photos", "things", "requests":
        row = {"file": "desk/a.jpg", "repo": "someone/photos", "blob": blob, "scale": 0.5}
        write_lines(root / f"labels/{kind}.jsonl", [row])
    clones = Clones(root / "clones", commits, root / "scratch", host=(root / "host").as_uri())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_pictures, "LABELS", root / "labels")
        for make in CORPORA.values():
            make(clones, root / "out")
    return root / "out"


def first(folder):
    Recording.open(folder)
    return tuple(read_lines(folder / f"{name}.jsonl")[0] for name in ("scenes", "utterances"))


def test_pentomino_is_cleaned_renumbered_and_without_held_out_speakers(made):
    scene, said = first(made / "pentomino")
    assert (said["text"], said["target"]) == ("das rote Kreuz", {"object": "7"})
    assert (scene["objects"][0]["rgb"], scene["objects"][0]["extra"]["skew"]) == (
        [200, 10, 0],
        [-1, 0],
    )
    assert list(Recording.open(made / "pentomino").scenes) == ["r1-p1-4", "r2-p2-5"]


def test_tabletop_names_one_cube_by_point_and_by_id(made):
    (_, pointed), (scene, named) = first(made / "tabletop"), first(made / "tabletop-objects")
    cube = scene["objects"][int(named["target"]["object"])]
    assert (cube["centroid"], cube["rgb"]) == (pointed["target"]["point"], [10, 200, 30])
    assert (named["text"], named["human_accuracy"]) == ("the far cube", 0.67)


def test_colour_games_keep_the_speakers_words_and_the_listeners_order(made):
    scene, said = first(made / "colors-in-context/dev")
    assert (said["scene"], said["text"]) == ("b/1", "green. dark")
    assert [each["rgb"] for each in scene["objects"]] == [[255, 0, 0], [0, 128, 0], [0, 0, 255]]
    scene, said = first(made / "colors-mandarin/dev")
    assert (said["speaker"], said["text"], said["target"]) == ("g3", "红", {"object": "2"})
    assert scene["objects"][2]["rgb"] == [255, 0, 0]


def test_a_move_is_seen_from_above(made):
    scene, said = first(made / "moves/dev")
    assert (said["target"], said["destination"]) == ({"object": "b1"}, {"point": [368, 224]})
    assert scene["objects"][1]["extra"]["mark"].index(1) == 21


def test_a_sentence_gets_the_picture_whose_panels_are_in_its_order(made):
    scene, _ = first(made / "shapes")
    assert scene["truth"] == [{"box": [160, 20, 30, 30], "shape": "square", "color": "blue"}]
    assert Image.open(made / "shapes" / scene["image"]).getpixel((175, 35)) == (0, 153, 255)


def test_clips_and_photos_are_chosen_scaled_and_cut_out(made):
    assert [clip.name for clip in (made / "digits").iterdir()] == ["1_george_29.wav"]
    assert Image.open(made / "photos/desk/a.jpg").size == (40, 30)
    assert (made / "photos/requests.jsonl").is_file()
    assert Image.open(made / "things/desk/a.jpg").size == (20, 15)
    car = Image.open(made / "kinds/car/1-0.webp").convert("RGB")
    assert (car.size, car.getpixel((70, 35))) == ((150, 75), pytest.approx((255, 0, 0), abs=5))


def test_the_survey_is_split_as_in_the_paper(made):
    dev, test = (
        gzip.decompress((made / f"munroe/{split}.csv.gz").read_bytes()).decode().split()
        for split in ("dev", "test")
    )
    assert dev == ["label,r,g,b", "melon,255,0,0", "fuchsia,255,0,0"]
    assert test[1:3] == ["melon,0,255,255", "melon,255,255,255"]
    assert len(list((made / "munroe/release-sample/data").iterdir())) == 4


def test_the_command_uses_a_clone_that_is_there_and_says_if_it_differs(tmp_path, capsys):
    commit(tmp_path / "Jakobovski+free-spoken-digit-dataset", {"recordings/1_a_0.wav": "one"})
    assert main([str(tmp_path), str(tmp_path / "out"), "digits"]) == 0
    assert (tmp_path / "out/digits/1_a_0.wav").read_text() == "one"
    assert "lacks the commit" in capsys.readouterr().err


def test_a_failed_clone_leaves_nothing(tmp_path):
    with pytest.raises(GitError, match=r"a\+b"):
        Clones(tmp_path / "clones", {}, tmp_path, host=tmp_path.as_uri())["a/b"]
    assert not any((tmp_path / "clones").iterdir())
