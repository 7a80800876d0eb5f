"""Nouns that need no training: a detector's labels, and the objects' pictures.

No model runs here. An object's embedding is made from the shipped one of a noun, as the picture
of a perfect example would have it.
"""

import numpy as np
import pytest

from grounding import Lexicon
from grounding.parsing import read_terms
from sensors import Scene, SceneObject, things
from sensors.things import _naming
from sensors.things._models import ENCODER

RGB = {"red": (200, 30, 30), "blue": (30, 60, 200), "yellow": (240, 220, 40)}
RGB |= {"orange": (250, 140, 20), "black": (20, 20, 20)}
ROW = "red mug", "black scissors", "blue mug", "yellow banana", "orange orange", "blue bowl"


def table(by, row=ROW):
    objects = []
    for at, said in enumerate(row):
        color, noun = said.split(maxsplit=1)
        known = {"label": noun}
        if by == "picture":
            hue = _naming._colors(ENCODER.name)[things.COLORS.index(color)]
            look = (
                _naming._embedding(ENCODER.name, noun) + hue - _naming._colors(ENCODER.name).mean(0)
            )
            known = {"appearance": look, "appearance_model": ENCODER.name}
        x = 60 + 100 * at
        place = {"centroid": (x, 240), "box": (x - 30, 210, 60, 60), "area": 3000}
        objects.append(SceneObject(id=said, rgb=RGB[color], **place, **known))
    return Scene(objects, (640, 480))


@pytest.mark.parametrize("by", ["label", "picture"])
class TestEitherSource:
    @pytest.mark.parametrize(
        ("text", "meant"),
        [
            ("can you give me the scissors", ["black scissors"]),
            ("the banana", ["yellow banana"]),
            ("pass me the orange", ["orange orange"]),
            ("the blue mug", ["blue mug"]),
            ("the mug left of the scissors", ["red mug"]),
            ("the red cup", ["red mug"]),
            ("the tool", ["black scissors"]),
            ("all the fruit", ["orange orange", "yellow banana"]),
            ("pick up the mugs", ["blue mug", "red mug"]),
        ],
    )
    def test_a_name_composes(self, by, text, meant):
        answer = Lexicon.builtin().resolve(table(by), text)
        assert (answer.status, sorted(answer.referents)) == ("ok", meant)

    def test_a_name_is_a_destination(self, by):
        (step,) = Lexicon.builtin().resolve(table(by), "put the banana in the bowl").steps
        assert (step.action, step.object) == ("put", "yellow banana")
        assert step.destination.object == "blue bowl"

    @pytest.mark.parametrize("absent", ["hammer", "lemon", "box", "can", "yellow mug"])
    def test_what_is_not_there_is_none(self, by, absent):
        assert Lexicon.builtin().resolve(table(by), f"give me the {absent}").status == "none"

    def test_descriptions_and_questions_use_names(self, by):
        lexicon, scene = Lexicon.builtin(), table(by)
        said = lexicon.describe(scene)
        assert (said["black scissors"], said["red mug"]) == ("the scissors", "the red mug")
        assert lexicon.resolve(scene, "the mug").question == "the red mug or the blue mug?"

    @pytest.mark.parametrize("text", ["the blue mug", "the mug right of the scissors"])
    def test_pointing_at_an_answer_does_not_replace_its_nouns(self, by, text):
        taught = Lexicon.builtin().teach(table(by), text, "blue mug")
        assert taught.group_of("mug") is None and taught.group_of("scissors") is None

    def test_a_taught_meaning_wins(self, by):
        scene = table(by)
        taught = Lexicon.builtin().teach(scene, "this is a mug", "black scissors")
        assert taught.resolve(scene, "the mug").ranking[0].id == "black scissors"


def test_a_label_is_a_word_in_any_language_and_spelling():
    scene = table("label", ["red Kaffee_Tasse", "red Schere"])
    answer = Lexicon.empty("de").resolve(scene, "kaffee tasse")
    assert (answer.status, answer.referents) == ("ok", ["red Kaffee_Tasse"])


def test_a_detectors_general_class_stands_for_its_kinds():
    scene = table("label", ["red cup", "red sports ball"])
    assert Lexicon.builtin().resolve(scene, "the mug").referents == ["red cup"]
    assert Lexicon.builtin().resolve(scene, "the ball").referents == ["red sports ball"]


def test_a_file_cannot_choose_the_model_that_is_loaded():
    thing = SceneObject(id="1", appearance=np.ones(768), appearance_model="someone/else")
    assert Lexicon.builtin().resolve(Scene([thing]), "the goblet").unknown == ["goblet"]


@pytest.mark.parametrize(
    "marked",
    [
        "can you hand me the red [can]",
        "the orange [mug] left of the [orange]",
        "the orange one",
        "the one that is orange",
        "the lime green [cup]",
        "the [lighter] and the lighter blue one",
        "the [mug] can stay in the [box]",
        "the [tomato soup can] standing by the [can of soup]",
        "give me the [goblet] quickly",
        "the shiny one",
        "the empty [bowl] and the broken [mug]",
        "the [starfish] on the left hand side of the table",
        "pick the [pick] up",
        "watch out for the [watch]",
        "robot , put the [plate] on the [robot]",
        "the [mustard] and the rest",
        "a [piece of fruit]",
    ],
)
def test_which_words_are_names(marked):
    vocabulary = Lexicon.builtin()._in(table("picture"))
    terms = read_terms(vocabulary, marked.replace("[", "").replace("]", ""))
    assert " ".join(f"[{t.text}]" if t.is_name else t.text for t in terms) == marked
