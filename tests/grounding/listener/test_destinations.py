"""Destinations on drawn tables. Blocks are 40 px wide, so a neighbour's centre is 48 px away."""

from dataclasses import replace

import numpy as np
import pytest

from grounding import Lexicon
from grounding.parsing import Grammar
from tests.grounding.drawn import table
from tests.grounding.listener.test_languages import speaking

# a and b are red, c is blue, d is green, and e is a large yellow tray.
TABLE = table(
    ("red", 100, 300), ("red", 500, 400), ("blue", 300, 200), ("green", 450, 200),
    ("yellow", 220, 400, 130),
)  # fmt: skip
CALIBRATED = replace(TABLE, table_transform=((0.5, 0, 0), (0, 0.5, 0), (0, 0, 1)))  # 2 px a mm
COLORS = {"rot": "red", "blau": "blue", "grün": "green", "gelb": "yellow"}


def ask(text, scene=CALIBRATED):
    return Lexicon.builtin().resolve(scene, text)


def rows(text):
    """Each line is the moved object, its point, the object that it goes on or "-", and the text."""
    lines = (line.split(maxsplit=4) for line in text.strip().splitlines())
    return [pytest.param(m, (int(x), int(y)), on, said, id=said) for m, x, y, on, said in lines]


def check(answer, moved, point, on):
    assert answer.status == "ok", answer.reason
    (step,) = answer.steps
    assert (step.action, step.object, step.destination.object or "-") == ("put", moved, on)
    assert step.destination.point == pytest.approx(point, abs=16)


@pytest.mark.parametrize(
    "moved, point, on, text",
    rows("""
    d 300 200 c  put the green one on the blue one
    d 300 200 c  put the green one right on top of the blue one
    d 300 200 c  green onto blue
    d 300 200 c  on the blue one put the green one
    d 220 400 e  drop the green one into the yellow one
    d 220 400 e  bring the green one over to the yellow one
    d 100 300 a  put the green one on the left red one
    d 100 300 a  put the green one on the block on the far left
    a 300 200 c  put the red one on the left on the blue one
    a 450 200 d  put the red one left of the blue one on the green one
    a 252 200 -  move the red one on the left to the left of the blue one
    d 252 200 -  move the green one to the left of the blue one
    d 252 200 -  put the green one on the left-hand side of the blue one
    d 348 200 -  set the green one down just to the right of the blue one
    d 348 200 -  put the green one right next to the blue one
    d 348 200 -  push the green one towards the blue one
    d 300 152 -  put the green one right above the blue one
    d 300 152 -  put the green one behind the blue one
    d 300 248 -  put the green one in front of the blue one
    d 300 248 -  the green one should be south of the blue one
    d 252 152 -  put the green one above and to the left of the blue one
    d 300 400 -  put the green one below the blue one and right of the yellow one
    d 200 250 -  put the green one between the blue one and the left red one
    d 310 350 -  put the green one between the two red ones
    d 252 200 -  put the green one in the empty space left of the blue one
    d 348 200 -  put the green one on the table next to the blue one
    d  80  64 -  put the green one in the top left corner
    d 560 416 -  take the green one and drop it in the bottom right corner of the board
    d 320 250 -  move the green one to the middle of the table
    d 450  34 -  put the green one near the top edge
    d  80 200 -  slide the green one all the way to the left
    d 212 200 -  put the green one two blocks left of the blue one
    d 420 200 -  move the green one a bit to the left
    d 390 200 -  move the green one 3 cm towards the blue one
    d 480 200 -  move the green one a bit away from the blue one
    d 400 200 -  move the green one twenty five mm left
    d 252 200 -  put the green one next to the blue one, on its left
    d 181 361 e  put the green one in the top left corner of the yellow one
    d 410 120 -  move the green one two up and one left
    d 450 140 -  move the green one up
    d 450 260 -  move the green one closer to me
    d 550 200 -  move the green one 5 cm to the right
    d 400 200 -  move the green one 2.5cm to the left
    d 450 302 -  move the green one down by two inches
    d 450 175 -  move the green one 1/2 inch up
    d 160 200 -  put the green one 50 mm to the left of the blue one
    d 160 200 -  put the green one to the left of the blue one by 5 cm
    """),
)
def test_a_place_in_english(moved, point, on, text):
    check(ask(text), moved, point, on)


@pytest.mark.parametrize(
    "moved, point, on, text",
    rows("""
    d 300 200 c  leg den grünen auf den blauen
    d 300 200 c  auf den blauen Stein leg den grünen
    d 300 200 c  der grüne kommt auf den blauen
    d 220 400 e  leg den grünen in den gelben hinein
    d 348 200 -  leg den grünen neben den blauen
    d 252 200 -  leg den grünen links neben den blauen
    d 348 200 -  stell den grünen rechts vom blauen hin
    d 300 248 -  leg den grünen vor den blauen
    d 300 152 -  den grünen bitte hinter den blauen legen
    d 310 350 -  leg den grünen zwischen die beiden roten
    d  80  64 -  leg den grünen in die linke obere Ecke
    d 560  64 -  leg den grünen in die Ecke oben rechts
    d 320 250 -  schieb den grünen in die Mitte des Tisches
    d 212 200 -  leg den grünen zwei Felder links vom blauen
    d 420 200 -  schieb den grünen ein bisschen nach links
    d 500 200 -  schieb den grünen 2,5 cm nach rechts
    d 450 300 -  verschiebe den grünen um fünf Zentimeter nach unten
    """),
)
def test_a_place_in_german_needs_no_lesson_in_places(moved, point, on, text):
    check(speaking(Grammar.of("de"), **COLORS).resolve(CALIBRATED, text), moved, point, on)


@pytest.mark.parametrize(
    "moved, point, on, text",
    rows("""
    d 252 200 -  緑を青の左に置いて
    d 300 200 c  緑のブロックを青のブロックの上に置いて
    d 252 200 -  青の左に緑を置いて
    d 260 280 -  緑を青と黄の間に置いて
    d 550 200 -  緑を右に5センチ動かして
    """),
)
def test_a_landmark_may_come_first_and_the_place_before_the_referent(moved, point, on, text):
    grammar = Grammar.model_validate({
        "language": "xx",
        "classes": {"and": ["と"], "between": ["間"]},
        "script": {"unspaced": True},
        "order": {"landmark_first": True, "verb_last": True},
        "cues": {
            "put": ["置いて", "動かして"], "thing": ["ブロック"], "attributive": ["の"],
            "case": ["を"], "toward": ["に"],
        },
        "places": {
            "words": {"to": ["に"], "on": ["上"], "left": ["左"], "right": ["右"]},
            "millimetres": {"センチ": 10},
        },
    })  # fmt: skip
    lexicon = speaking(grammar, 緑="green", 青="blue", 黄="yellow")
    check(lexicon.resolve(CALIBRATED, text), moved, point, on)


def test_the_same_words_describe_after_a_verb_of_picking():
    answer = ask("pick the red one to the left of the blue one")
    assert [(step.action, step.object) for step in answer.steps] == [("pick", "a")]


@pytest.mark.parametrize("landmark", ["a red one", "any red one", "one of the red ones"])
def test_an_indefinite_landmark_needs_no_question(landmark):
    assert ask(f"put the green one on {landmark}").steps[0].destination.object in ("a", "b")


def test_the_landmark_is_no_part_of_everything():
    steps = ask("put everything in the yellow one").steps
    assert {(step.object, step.destination.object) for step in steps} == {(o, "e") for o in "abcd"}


def test_your_left_is_the_listeners():
    answer = Lexicon.builtin().resolve(TABLE, "move green a bit to your left", listener="opposite")
    check(answer, "d", (480, 200), "-")


@pytest.mark.parametrize(
    "status, reason, text",
    [
        ("ambiguous", "where", "put the green one on the red one"),
        ("ambiguous", "where", "put the green one next to the block"),
        ("ambiguous", "where", "put the green one not on the blue one"),
        ("ambiguous", "where", "put the green one on the left or right of the blue one"),
        ("ambiguous", "where", "put the green one left and right of the blue one"),
        ("ambiguous", "where", "put the green one on the other side of the blue one"),
        ("ambiguous", "where", "put the green one in the same row as the blue one"),
        ("ambiguous", "where", "put the green one 2 cm from the left edge"),
        ("none", "purple", "put the green one next to the purple one"),
        ("none", "green", "put the green one on the green one"),
        ("none", "saucer", "put the green one on the saucer"),
        ("none", "not calibrated", "move the green one 5 cm to the right"),
        ("none", "outside", "move the green one nine blocks to the right"),
        ("none", "too big", "put the yellow one in the blue one"),
        ("none", "no free place", "put the yellow one between the blue one and the green one"),
    ],
)
def test_a_place_that_is_doubtful_or_cannot_be_had_is_not_ok(status, reason, text):
    answer = ask(text, TABLE)
    assert (answer.status, answer.steps) == (status, [])
    assert reason in answer.reason


def test_a_landmark_that_is_walled_in_has_no_free_place_beside_it():
    wall = [("yellow", 300 + x, 200 + y, 100) for x in (-75, 75) for y in (-75, 0, 75)]
    scene = table(("blue", 300, 200), ("green", 560, 420), *wall, *[
        ("yellow", 300, y, 100) for y in (125, 275)
    ])  # fmt: skip
    answer = ask("put the green one next to the blue one", scene)
    assert (answer.status, answer.steps) == ("none", [])


@pytest.mark.parametrize("place", ["next to the blue one", "left of the blue one", "in a corner"])
def test_several_objects_get_free_places_inside_the_workspace(place):
    rng, done = np.random.default_rng(0), 0
    for _ in range(8):
        cells = rng.permutation(48)[:14]
        paints = ["blue", "red", "red", *["yellow"] * 11]
        things = zip(paints, cells % 8 * 70 + 70, cells // 8 * 70 + 60, strict=True)
        scene = replace(table(*things), workspace=(30, 20, 580, 440))
        answer = ask(f"put both red ones {place}", scene)
        places = {each.id: each.centroid for each in scene.objects}
        for step in answer.steps:
            del places[step.object]
            x, y = point = step.destination.point
            assert abs(np.subtract(list(places.values()), point)).max(axis=1).min() > 38
            assert 50 <= x <= 590
            assert 40 <= y <= 440
            places[step.object] = point
        done += len(answer.steps) == 2
    assert done >= 4
