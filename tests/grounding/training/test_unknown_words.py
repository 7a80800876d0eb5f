from dataclasses import replace

import numpy as np
import pytest

from grounding import Lexicon
from grounding._example import Example
from grounding.lexicon import learn_examples
from grounding.training._calibration import Confidence, with_harmless_unknown
from tests.grounding.drawn import scattered, table

SCENE = table(("red", 100, 240, 60), ("red", 520, 240, 30), ("blue", 320, 240))


def after_hearing(right, wrong):
    """The built-in lexicon, after so many sure answers to utterances with an unknown word."""
    answers = [Confidence(0.9, 0.9)] * right + [Confidence(0.9, 0.1)] * wrong
    return Lexicon(with_harmless_unknown(Lexicon.builtin()._vocabulary, answers))


@pytest.mark.parametrize(
    "right, wrong, status", [(20, 0, "ok"), (10, 10, "ambiguous"), (4, 0, "ambiguous")]
)
def test_unknown_words_are_forgiven_where_many_were_harmless(right, wrong, status):
    assert (
        after_hearing(right, wrong).resolve(SCENE, "the big red wug on the left").status == status
    )


def test_a_short_description_is_never_forgiven_and_the_rate_is_saved(tmp_path):
    after_hearing(20, 0).save(tmp_path / "lexicon.json")
    lexicon = Lexicon.load(tmp_path / "lexicon.json")
    assert lexicon.resolve(SCENE, "the big red wug on the left").status == "ok"
    assert lexicon.resolve(SCENE, "the blue screwdriver").status == "ambiguous"


def test_a_word_whose_sensor_has_no_reading_is_not_dropped():
    rng, lessons = np.random.default_rng(0), []
    for number in range(16):
        grams = rng.permutation([200, 30, 40]).tolist()
        scene, _ = scattered(rng, weight=grams)
        lessons.append(Example(str(number), scene, "the heavy one", target=grams.index(200)))
    lexicon = learn_examples(lessons)
    assert lexicon.resolve(lessons[0].scene, "the heavy one").status == "ok"
    unweighed = replace(SCENE, objects=SCENE.objects[1:])
    answer = lexicon.resolve(unweighed, "the heavy red one")
    assert answer.status != "ok" and "nothing has been weighed" in answer.reason
