import math
from pathlib import Path

import numpy as np
import pytest

from grounding import Lexicon
from grounding._example import Example
from grounding.lexicon import BUILTIN_FILE, learn_examples
from grounding.listener import FEATURES, _features
from tests.grounding.drawn import scattered, table

LEARNED = Path(__file__).parents[2] / "fixtures" / "format1" / "lexicon.json"
SCENE = table(("red", 120, 240), ("blue", 320, 240, 60), ("red", 520, 200), weight=[20, 30, 190])


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (BUILTIN_FILE, "the red one"),
        (BUILTIN_FILE, "the small red one left of the biggest one"),
        (LEARNED, "der rote links von dem blauen"),
    ],
)
def test_the_explanation_adds_up_to_the_probabilities(file, text):
    answer = Lexicon.load(file).resolve(SCENE, text)
    shown = answer.calculation.to_dict()
    odds = {
        name: sum(math.exp(each["scores"][name]) for each in shown["readings"]) for name in "abc"
    }
    exists = shown["fit"] ** 2 / (shown["fit"] ** 2 + shown["none_threshold"] ** 2)
    assert "(conversation)" not in [each["words"] for each in shown["summands"]]
    for each in answer.ranking:
        score = sum(s["weight"] * s["values"][each.id] for s in shown["summands"])
        assert score == pytest.approx(shown["readings"][0]["scores"][each.id], abs=0.005)
        share = (1 - shown["lapse"]) * odds[each.id] / sum(odds.values()) + shown["lapse"] / 3
        assert each.probability == pytest.approx(exists * share, abs=0.001)


def test_a_new_feature_is_trained_stored_and_explained(tmp_path):
    def lowness(claim):
        return claim.situation.pixels[:, 1] / 100

    rng = np.random.default_rng(0)
    examples = []
    for number in range(40):
        scene = table(*(("red", *each.centroid) for each in scattered(rng)[0].objects))
        lowest = int(np.argmax([each.centroid[1] for each in scene.objects]))
        examples.append(Example(str(number), scene, "the red one", lowest))
    _features.feature(0)(lowness)
    try:
        learn_examples(examples).save(tmp_path / "words.json")
        scene = table(("red", 320, 60), ("red", 320, 420))
        answer = Lexicon.load(tmp_path / "words.json").resolve(scene, "the red one")
    finally:
        FEATURES.pop()
    assert answer.ranking[0].id == "b"
    assert next(s.weight for s in answer.calculation.summands if s.feature == "lowness") > 0.5
