"""Teaching by pointing and by definition, on tables that the tests lay out."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

import sensors
from grounding import InputError, Lexicon
from grounding.parsing import Grammar, Vocabulary
from sensors import Scene, SceneObject, SensorGroup
from tests.grounding.drawn import PAINTS, table

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format1" / "lexicon.json"
CORNERS = {"cone": 3, "cube": 4, "ball": 40}


@cache
def blocks(text, shift=0):
    """Objects "a", "b", … in a row, from words such as "red cone, small blue cube"."""
    things = [each.split() for each in text.split(",")]
    rgb, masks = np.full((240, 320, 3), 200, np.uint8), np.zeros((len(things), 240, 320), np.uint8)
    for at, (*size, paint, shape) in enumerate(things):
        angles = (np.arange(CORNERS[shape]) + 0.5) * 2 * np.pi / CORNERS[shape]
        corners = np.c_[np.sin(angles), np.cos(angles)] * (12 if size else 26)
        centre = (35 + 62 * at, 50 + (70 * at + 45 * shift) % 150)
        cv2.fillPoly(masks[at], [(corners + centre).astype(np.int32)], 1)
        rgb[masks[at] > 0] = PAINTS[paint]
    scene = sensors.from_detections(rgb, masks=masks > 0)
    ordered = sorted(scene.objects, key=lambda each: each.centroid)
    return replace(scene, objects=[replace(o, id=chr(97 + n)) for n, o in enumerate(ordered)])


def taught(text, *tables, start=None):
    """Said of the first object of each table."""
    lexicon = start or Lexicon.builtin()
    for shift, each in enumerate(tables):
        lexicon = lexicon.teach(blocks(each, shift), text, target="a")
    return lexicon


def chosen(lexicon, scene, text):
    answer = lexicon.resolve(blocks(scene, 7) if isinstance(scene, str) else scene, text)
    return "".join(sorted(answer.referents)) if answer.status == "ok" else answer.status


FIRST = "red cone, red cube, blue cone, green ball"
REDS = (FIRST, "small red ball, blue ball, green cone", "red cube, yellow cube, blue ball")
CARROTS = (FIRST, "small red cone, red ball, green cone", "red cone, red cube, yellow cone", FIRST)
STARTS = {"built-in": Lexicon.builtin, "empty": Lexicon.empty}


@pytest.mark.parametrize("start", STARTS)
def test_one_example_picks_that_object_and_more_find_the_colour(start):
    before = STARTS[start]()
    once = taught("this is a blicket", FIRST, start=before)
    assert chosen(once, blocks(FIRST, 0), "the blicket") == "a"
    assert chosen(once, "red ball, green cone, blue cube", "the blicket") == "ambiguous"
    assert once.words["blicket"].provisional
    assert before.group_of("blicket") is None
    thrice = taught("this is a blicket", *REDS, start=before)
    assert chosen(thrice, "green cone, blue ball, small red cube", "the blicket") == "c"
    assert thrice.belief("blicket")[0].groups == ("hsi",)
    assert [thrice.group_of(word) for word in ("this", "is", "a")] == [None] * 3


@pytest.mark.parametrize("start", ["built-in", "empty"])
def test_a_negative_example_narrows_the_word(start):
    lexicon = taught("this is a blicket", FIRST, start=STARTS[start]())
    assert lexicon.most_informative(blocks(FIRST, 0), "blicket") in ("b", "c")
    lexicon = lexicon.teach(blocks(FIRST, 0), "this is not a blicket", target="b")
    assert "shape" in lexicon.belief("blicket")[0].groups
    assert lexicon.resolve(blocks("red ball, green cone"), "the blicket").referents == ["b"]


def test_a_german_lexicon_of_format_1_takes_lessons_and_definitions():
    lexicon = taught("das ist ein Blicket", FIRST, start=Lexicon.load(FORMAT_1))
    assert chosen(lexicon, blocks(FIRST, 0), "das Blicket") == "a"
    lexicon = lexicon.teach(Scene(), "Dax bedeutet Blicket")
    assert lexicon.belief("dax")[0].groups == lexicon.belief("blicket")[0].groups


def test_a_word_may_span_two_groups():
    lexicon = taught("this is a carrot", *CARROTS)
    assert chosen(lexicon, "red cube, green cone, red cone", "the carrot") == "c"
    assert chosen(lexicon, "red cube, blue ball", "the carrot") in ("none", "ambiguous")
    assert chosen(lexicon, "green cone, blue ball", "the carrot") in ("none", "ambiguous")


def test_a_taught_word_composes():
    lexicon = taught("this is a blicket", *REDS, "small red cone, green cone")
    assert chosen(lexicon, "red cube, red ball, blue ball", "all the blickets") == "ab"
    assert chosen(lexicon, "red cube, red ball, blue ball", "the blicket ball") == "b"
    assert chosen(lexicon, "red cube, blue ball", "the one that is not a blicket") == "b"


def test_words_of_an_unknown_language_that_frame_every_lesson_lose_their_meaning():
    lexicon = taught("zo ki blicket", *REDS, start=Lexicon.empty())
    balls = (
        "blue ball, blue cube, red cone",
        "green ball, red cube",
        "small yellow ball, red cone",
    )
    lexicon = taught("zo ki dax", *balls, start=lexicon)
    groups = [lexicon.group_of(word) for word in ("zo", "ki", "blicket", "dax")]
    assert groups == [None, None, "hsi", "shape"]


@pytest.mark.parametrize("landmark", [None, "b"])
def test_a_relation_is_taught_like_any_word(landmark):
    lexicon = Lexicon.builtin()
    for x, y, gap in ((200, 100, 90), (420, 160, 200), (300, 250, 130)):
        others = ("red", x + 120, y + gap), ("green", x - 130, y + gap + 40)
        scene = table(("red", x, y), ("blue", x, y + gap), *others)
        lexicon = lexicon.teach(scene, "the red one is zorp the blue one", "a", landmark=landmark)
    scene = table(
        ("green", 300, 400), ("green", 310, 110), ("yellow", 300, 250), ("green", 90, 250)
    )
    assert lexicon.group_of("zorp") == "relation"
    assert chosen(lexicon, scene, "the green one zorp the yellow one") == "b"


@pytest.mark.parametrize(
    ("definition", "asked", "expected"),
    [
        ("a dax is a small green cube", "the dax", "b"),
        ("Please call the red ones apples.", "the apple", "d"),
        ("daxes are cubes that are not green", "the dax", "d"),
        ("a small green cube is called a dax", "pick up the dax", "b"),
        ("zorp means left of", "the one zorp the small cube", "a"),
    ],
)
def test_a_definition_teaches(definition, asked, expected):
    scene = blocks("green cube, small green cube, small green ball, red cube")
    assert chosen(Lexicon.builtin().teach(scene, definition), scene, asked) == expected


@pytest.mark.parametrize(
    ("text", "target", "cause"),
    [
        ("this is a blicket", None, "needs a target"),
        ("a cube is red", None, "needs a target"),
        ("this is a blicket", "z", "'z' is not in this scene"),
        ("this is a blicket", (1, 1), "no object at"),
        ("this is a blicket", (1, 2, 3), "id or a point"),
        (" ", "a", "needs some words"),
        ("a dax is a red wug", None, '"wug" is not known'),
        ("a dax is red or blue", None, "cannot define"),
    ],
)
def test_a_lesson_that_cannot_be_learned_says_why(text, target, cause):
    with pytest.raises(InputError, match=cause):
        Lexicon.builtin().teach(blocks(FIRST), text, target)


@pytest.mark.parametrize(
    ("text", "target"),
    [("the cone", "b"), ("the red one", "c"), ("the leftmost one", "d"), ("the purple one", "b"),
     ("the one left of the ball", "a"), ("the one right of the ball", "a"), ("the small one", "c")],
)  # fmt: skip
def test_a_correction_changes_the_next_answer_and_no_other(text, target):
    scene, before = blocks("red cone, yellow cube, blue ball, green cube"), Lexicon.builtin()
    after = before.teach(scene, text, target)
    assert chosen(before, scene, text) != target == chosen(after, scene, text)
    elsewhere = "green cone, blue ball, small red cube"
    assert chosen(after, elsewhere, text) == chosen(before, elsewhere, text)


def test_corrections_on_several_tables_move_a_known_word():
    lexicon = taught("the ball", FIRST, "green cone, red cube", "small blue cone, red cube")
    assert chosen(lexicon, "green cube, yellow cone", "the ball") == "b"


def test_a_frame_may_end_with_its_verb_and_have_no_spaces():
    grammar = Grammar(language="xx", teach={"defines": ["{meaning}を{word}と呼ぶ"]})
    lexicon = taught("赤", *REDS, start=Lexicon(Vocabulary(grammar)))
    lexicon = lexicon.teach(Scene(), "赤をブリケットと呼ぶ。")
    assert chosen(lexicon, "green cone, red cube", "ブリケット") == "b"


def test_a_word_can_be_forgotten():
    lexicon = taught("this is a blicket", *REDS).forget("Blickets").forget("teal")
    assert lexicon.group_of("blicket") is lexicon.group_of("teal") is None
    assert "blicket" not in lexicon.words
    with pytest.raises(InputError, match="'wug' is not a word"):
        lexicon.forget("wug")


def test_teaching_goes_on_after_saving_and_loading(tmp_path):
    lexicon = taught("this is a blicket", FIRST).teach(Scene(), "a dax is a ball that is not green")
    lexicon.save(tmp_path / "saved.json")
    loaded = Lexicon.load(tmp_path / "saved.json")
    assert chosen(loaded, blocks(FIRST, 0), "the blicket") == "a"
    assert chosen(loaded, "green ball, blue ball", "the dax") == "b"
    one, other = (e.teach(blocks(REDS[1]), "a blicket", "a") for e in (lexicon, loaded))
    assert other.words["blicket"].count == 2
    assert other.belief("blicket")[0].probability == pytest.approx(
        one.belief("blicket")[0].probability
    )
    document = json.loads((tmp_path / "saved.json").read_text())
    document["evidence"]["blicket"]["observations"][0]["coordinates"]["hsi"].pop()
    (tmp_path / "saved.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="a lesson of 'blicket'"):
        Lexicon.load(tmp_path / "saved.json")


def test_a_detectors_classes_may_come_to_light_late_and_keep_their_names():
    def scene(*labels):
        things = table(*(("red", 100 * n + 50, 200) for n in range(len(labels)))).objects
        return Scene([replace(o, label=name) for o, name in zip(things, labels, strict=True)])

    lexicon = Lexicon.builtin().teach(scene("mug", "fork"), "this is a wug", "a")
    lexicon = lexicon.teach(scene("pen", "key", "fork"), "this is a dax", "b")
    lexicon = lexicon.teach(scene("pen", "fork"), "the fork", "a")
    asked = ("the wug", "the dax", "the fork")
    answers = [lexicon.resolve(scene("fork", "pen", "key", "mug"), text) for text in asked]
    assert [each.referents for each in answers] == [["d"], ["c"], ["a"]]


@pytest.mark.parametrize("kind", ["linear", "circular", "nominal", "embedding"])
def test_a_word_may_be_about_a_users_own_group(kind):
    rng = np.random.default_rng(0)
    kinds = rng.normal(size=(6, 300))
    measure = {
        "linear": lambda k: [rng.normal(40 if k else 220, 12)],
        "circular": lambda k: [(60 * k + rng.normal(0, 6)) % 360],
        "nominal": lambda k: np.eye(6)[k],
        "embedding": lambda k: kinds[k] + rng.normal(size=300),
    }[kind]

    def scene():
        things = (
            SceneObject(id=str(k), rgb=tuple(rng.uniform(0, 255, 3)), extra={"own": measure(k)})
            for k in rng.permutation([0, *rng.permutation(5)[:4] + 1])
        )
        return Scene(tuple(things))

    lexicon, groups = Lexicon.empty(), [SensorGroup.from_extra("own", [360])] * (kind == "circular")
    for _ in range(3):
        lexicon = lexicon.teach(scene(), "this is a wug", "0", groups=groups)
    assert lexicon.group_of("wug") == "own"
    assert [chosen(lexicon, scene(), "the wug") for _ in range(4)] == ["0"] * 4
