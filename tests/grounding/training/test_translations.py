"""Colour words start from the meanings of their English translations."""

from dataclasses import replace

import numpy as np
import pytest

from grounding import InputError, Lexicon
from grounding._example import Example
from grounding.lexicon import learn_examples
from grounding.parsing import Grammar
from sensors import Scene, SceneObject

RED, YELLOW, NAVY, SKY = (210, 25, 25), (250, 240, 90), (10, 20, 80), (130, 190, 250)
PURPLE, BLUE = (140, 30, 170), (30, 60, 220)


def patches(*colors):
    return Scene([SceneObject(id=str(n), rgb=rgb) for n, rgb in enumerate(colors)])


def chosen(lexicon, text, *colors):
    return colors[int(lexicon.resolve(patches(*colors), text).ranking[0].id)]


def lessons(text, target, *others, count=3):
    rng = np.random.default_rng(0)
    shades = np.clip(rng.normal([target, *others], 8, (count, 1 + len(others), 3)), 0, 255)
    return [
        Example(f"{text}{n}", patches(*map(tuple, each)), text, target=0)
        for n, each in enumerate(shades.astype(int).tolist())
    ]


@pytest.fixture(scope="module")
def mandarin():
    return learn_examples(lessons("红色", RED, BLUE), language="zh")


@pytest.mark.parametrize(
    ("text", "meant"), [("藏青色", NAVY), ("天藍色的", SKY), ("浅蓝", SKY), ("香蕉", YELLOW)]
)
def test_a_listed_word_that_nobody_said_is_understood(mandarin, text, meant):
    assert chosen(mandarin, text, RED, YELLOW, NAVY, SKY) == meant


def test_a_translation_outlasts_saving(mandarin, tmp_path):
    mandarin.save(tmp_path / "zh.json")
    assert chosen(Lexicon.load(tmp_path / "zh.json"), "藏青色", RED, NAVY, SKY) == NAVY


def test_the_name_of_a_thing_is_no_colour_where_more_is_measured():
    table = Scene(
        [
            SceneObject(id="a", centroid=(100, 240), rgb=RED),
            SceneObject(id="b", centroid=(400, 240), rgb=YELLOW),
        ],
        (640, 480),
    )
    lexicon = learn_examples([Example("s", table, "红色", target=0)], language="zh")
    assert lexicon.resolve(table, "黄色").referents == ["b"]
    assert lexicon.resolve(table, "香蕉").unknown == ["香蕉"]


def test_speakers_overrule_a_translation():
    assert chosen(learn_examples(lessons("红", RED, BLUE), language="zh"), "青", SKY, PURPLE) == SKY
    said = lessons("青", PURPLE, SKY, count=30) + lessons("红", RED, SKY, count=30)
    assert chosen(learn_examples(said, language="zh"), "青", SKY, PURPLE) == PURPLE


def test_learning_from_scratch_translates_nothing():
    lexicon = learn_examples(lessons("红色", RED, BLUE), language="zh", from_scratch=True)
    assert lexicon.resolve(patches(RED, YELLOW), "黄").unknown == ["黄"]


def test_a_translation_must_be_an_english_colour_word():
    grammar = Grammar(language="fr", colors={"words": {"cube": ["dé"]}})
    said = [replace(each, text="dé") for each in lessons("", RED, BLUE)]
    with pytest.raises(InputError, match="'cube' must be English colour"):
        learn_examples(said, language=grammar)


def test_each_of_two_denials_keeps_the_word_that_they_share(mandarin):
    assert chosen(mandarin, "不是深蓝不是浅蓝", NAVY, SKY, YELLOW) == YELLOW


@pytest.mark.filterwarnings("error")
def test_a_listed_word_may_be_heard_in_denials_alone():
    said = lessons("红色", RED, BLUE) + lessons("不是蓝色", RED, BLUE)
    assert chosen(learn_examples(said, language="zh"), "蓝色", RED, BLUE) == BLUE
