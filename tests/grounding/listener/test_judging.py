"""Descriptions are judged against the scene, and a false one is never acted on."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import sensors
from grounding import InputError, Lexicon
from sensors import Scene, SceneObject
from tests.grounding.drawn import PAINTS, table

PURPLE, ORANGE, BROWN, BLACK = (125, 50, 165), (255, 140, 0), (130, 80, 40), (25, 25, 25)


def chosen(scene, text):
    """The id that may be acted on, if any."""
    answer = Lexicon.builtin().resolve(scene, text)
    return answer.referents[0] if answer.status == "ok" else None


def painted(*colors):
    blocks = table(*(("red", 100 + 130 * n, 240) for n in range(len(colors)))).objects
    return Scene([replace(o, rgb=rgb) for o, rgb in zip(blocks, colors, strict=True)], (640, 480))


def outlined(*things):
    """Objects "a", "b", … from (paint, corners)."""
    masks = [cv2.fillPoly(np.zeros((480, 640), np.uint8), [np.int32(c)], 1) > 0 for _, c in things]
    rgb = np.full((480, 640, 3), 200, np.uint8)
    for (paint, _), mask in zip(things, masks, strict=True):
        rgb[mask] = PAINTS[paint]
    found = sensors.from_detections(rgb, masks=np.array(masks))
    objects = [replace(each, id=chr(ord("a") + n)) for n, each in enumerate(found.objects)]
    return replace(found, objects=objects)


def bar(x, y, length, breadth, degrees=0):
    return cv2.boxPoints(((x, y), (length, breadth), degrees))


def disc(x, y, radius):
    return cv2.ellipse2Poly((x, y), (radius, radius), 0, 0, 360, 5)


@pytest.mark.parametrize(
    ("word", "rgb"),
    [
        ("blue", (15, 25, 110)),
        ("blue", (150, 200, 240)),
        ("red", (125, 30, 30)),
        ("green", (15, 60, 25)),
        ("green", (25, 125, 95)),
        ("yellow", (255, 195, 40)),
        ("orange", (255, 165, 0)),
        ("purple", (60, 20, 80)),
        ("orange", (175, 85, 10)),
        ("red", (96, 32, 34)),
    ],
)
def test_the_only_shade_of_a_colour_goes_by_its_basic_name(word, rgb):
    assert chosen(painted((235, 235, 235), rgb, BLACK), f"the {word} one") == "b"


@pytest.mark.parametrize(
    ("word", "rgb"),
    [
        ("blue", PURPLE),
        ("yellow", ORANGE),
        ("red", ORANGE),
        ("orange", BROWN),
        ("yellow", (170, 85, 10)),
        ("yellow", (140, 80, 25)),
        ("green", (20, 70, 130)),
        ("blue", (30, 34, 40)),
        ("red", (245, 140, 190)),
        ("green", (240, 220, 40)),
        ("blue", BLACK),
        ("white", (120, 120, 120)),
    ],
)
def test_a_neighbouring_colour_is_not_acted_on(word, rgb):
    assert chosen(painted(rgb, (20, 150, 150) if word == "red" else PAINTS["red"]), word) is None


def test_two_shades_of_one_colour_get_a_question():
    assert chosen(painted((205, 35, 35), (170, 28, 32), BLACK), "the red one") is None


@pytest.mark.parametrize(
    "text",
    [
        "the green one left of the red one",
        "the green block to the left of the red block",
        "the green one above the red one",
        "the red one that is right of the green one",
        "the green one on the red one",
        "the green one in the bowl",
        "the green one with the same colour as the red one",
    ],
)
def test_a_relation_that_holds_of_nothing_is_not_acted_on(text):
    assert chosen(table(("red", 200, 240), ("green", 420, 240)), text) is None


def test_of_several_in_one_direction_the_adjacent_one_is_meant():
    scene = table(("red", 80, 240), ("red", 300, 240), ("blue", 420, 240), ("red", 330, 60))
    assert chosen(scene, "the one to the left of the blue one") == "b"


def test_two_that_are_equally_placed_get_a_question():
    scene = table(("red", 200, 200), ("red", 200, 280), ("blue", 420, 240))
    assert chosen(scene, "the one to the left of the blue one") is None


BARS = outlined(
    ("red", bar(150, 100, 220, 50, 20)),
    ("blue", bar(450, 100, 120, 12)),
    ("green", bar(150, 330, 70, 66)),
    ("yellow", bar(450, 330, 160, 30, 90)),
)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("the longest one", "a"),
        ("the shortest one", "c"),
        ("the thinnest one", "b"),
        ("the tallest one", "d"),
        ("the widest one", "a"),
        ("the vertical bar", "d"),
        ("the green brick", "c"),
        ("the cube", "c"),
        ("the green ball", None),
        ("the green triangle", None),
    ],
)
def test_lengths_and_shapes(text, meant):
    assert chosen(BARS, text) == meant


def test_a_half_hidden_cube_is_still_a_cube():
    hidden = [(100, 100), (160, 100), (160, 130), (130, 130), (130, 160), (100, 160)]
    scene = outlined(
        ("blue", hidden), ("red", bar(161, 161, 60, 60)), ("green", disc(400, 240, 30))
    )
    assert chosen(scene, "the blue cube") == "a"
    assert chosen(scene, "the green cube") is None


@pytest.mark.parametrize(
    "text", ["the ball in the bowl", "the ball inside the blue one", "the ball on the blue thing"]
)
def test_containment(text):
    balls = [("yellow", disc(x, 240, 18)) for x in (100, 420, 250)]
    assert chosen(outlined(("blue", disc(400, 240, 80)), *balls), text) == "c"


def test_a_denied_container_forbids_nothing():
    balls = [("yellow", disc(x, 240, 18)) for x in (100, 420, 250)]
    scene = outlined(("blue", disc(400, 240, 80)), *balls)
    answer = Lexicon.builtin().resolve(scene, "take all the yellow ones that are not in the bowl")
    assert (answer.status, sorted(answer.referents)) == ("ok", ["b", "d"])


def test_on_top_of_means_resting_on_and_not_merely_higher():
    scene = table(("red", 300, 300), ("blue", 300, 260), ("blue", 300, 80))
    assert chosen(scene, "pick up the blue block on the red block") == "b"
    assert chosen(scene, "pick up the blue block on top of the red block") == "b"


MIXED = outlined(
    ("red", [(60, 140), (140, 140), (100, 60)]),
    ("red", bar(300, 100, 60, 60)),
    ("blue", bar(500, 100, 60, 60)),
    ("green", disc(100, 380, 30)),
    ("yellow", disc(500, 300, 30)),
)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("the other object of the same colour as the cone", "b"),
        ("the one that matches the colour of the triangle", "b"),
        ("the one with the same shape as the green one", "e"),
        ("the cube of a different colour from the cone", "c"),
        ("the green ball or the yellow ball, whichever is closer to me", "d"),
        ("the green ball or the yellow ball, whichever is further right", "e"),
        ("the blue or purple cube", "c"),
        ("the purple ball or the blue cube", "c"),
        ("the purple or pink one", None),
        ("the ball closest to the bottom block", "e"),
    ],
)
def test_comparisons_and_alternatives(text, meant):
    assert chosen(MIXED, text) == meant


def test_a_noun_after_two_colours_is_said_of_both():
    balls = [(paint, disc(x, 100, 30)) for paint, x in (("green", 100), ("blue", 300))]
    scene = outlined(*balls, ("green", bar(300, 300, 60, 60)))
    answer = Lexicon.builtin().resolve(scene, "the green and blue balls")
    assert (answer.status, answer.referents) == ("ok", ["a", "b"])


def test_the_odd_one_out_differs_in_colour_or_in_size():
    reds = [("red", x, 240) for x in (80, 200, 320)]
    assert chosen(table(*reds, ("blue", 440, 240)), "the odd one out") == "d"
    assert chosen(table(("red", 500, 240, 110), *reds), "pick the odd one out") == "a"
    assert chosen(table(*reds), "the odd one out") is None


def test_a_corner_is_taken_as_a_whole():
    scene = table(("red", 60, 400), ("red", 140, 420), ("red", 50, 250), ("red", 500, 100))
    assert chosen(scene, "the bottom left block") == "a"


def test_a_lone_object_without_a_colour_is_no_odd_one():
    assert chosen(Scene([SceneObject(id="a", centroid=(5, 5))]), "the odd one out") is None


def test_a_shade_is_judged_against_the_others_of_its_colour():
    blues = painted((35, 70, 205), (80, 130, 240), PAINTS["red"])
    assert (chosen(blues, "the dark blue one"), chosen(blues, "the light blue one")) == ("a", "b")


def test_a_narrow_name_means_the_nearest_thing():
    greens = painted((130, 190, 50), (25, 110, 50), PAINTS["red"])
    assert chosen(greens, "the lime one") == "a"


def test_a_container_is_what_has_room_for_the_others():
    scene = outlined(
        ("yellow", disc(200, 240, 120)), ("red", disc(200, 280, 20)), ("red", disc(520, 100, 20))
    )
    assert chosen(scene, "the red one in the bowl") == "b"
    assert chosen(scene, "the red one below the yellow one") is None
    assert chosen(painted(PAINTS["red"], PAINTS["blue"]), "the bowl") is None


def test_a_defined_denial_leaves_out_a_dull_member_too():
    scene = painted((150, 35, 40), PAINTS["blue"], PAINTS["green"])
    answer = Lexicon.builtin().teach(scene, "a dax is not red").resolve(scene, "all the daxes")
    assert (answer.status, sorted(answer.referents)) == ("ok", ["b", "c"])


def test_new_words_narrow_no_rest_and_are_not_used_to_name():
    scene, lexicon = (
        painted(*(PAINTS[c] for c in ("red", "green", "yellow"))),
        Lexicon.untaught("es"),
    )
    for id, word in zip("abc", ("rojo", "verde", "amarillo"), strict=True):
        lexicon = lexicon.teach(scene, f"este es {word}", id)
    assert sorted(lexicon.resolve(scene, "no cojas el rojo, coge los demás").referents) == [
        "b",
        "c",
    ]
    assert "#a" in lexicon.resolve(scene, "dame los rojos").question


def test_a_question_of_which_rings_its_options_and_draws_no_move():
    scene = table(("red", 100, 240), ("red", 300, 240), ("blue", 500, 240))
    blank = np.zeros((480, 640, 3), np.uint8)
    asked = Lexicon.builtin().resolve(scene, "put the red one on the blue one")
    assert np.array_equal(asked.draw(blank), sensors.draw(blank, scene, ["a", "b"]))


def test_a_path_is_no_lexicon():
    with pytest.raises(InputError, match=r"Lexicon\.load"):
        Lexicon("lexicon.json")
