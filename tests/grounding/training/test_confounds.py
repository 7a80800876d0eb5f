"""Words that go with a group and are not about it, and words that are about two."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks._talk import PAINTS, crowded, painted, scene_of, under_lamps
from grounding._example import Example
from grounding.cli._learn import print_associations
from grounding.lexicon import learn_examples

SMALL, BIG = 900.0, 3600.0  # pixels


def grounded(lexicon):
    return {word: row.group for word, row in lexicon.words.items() if row.group}


def pointed(rng, text, paint=None, area=None):
    """A lesson about the first of four objects, the only one with that paint or that area."""
    paints = rng.choice(list(PAINTS)[2:], 4).tolist()
    paints[0] = paint or paints[0]
    areas = rng.normal([area or SMALL, SMALL, SMALL, SMALL], 80).tolist()
    return Example(text, scene_of(rng, 4, rgb=painted(rng, paints), area=areas), text, 0)


def two_lessons(rng, blickets, daxes, **dax):
    return [
        *(pointed(rng, "this is a blicket", paint="belo") for _ in range(blickets)),
        *(pointed(rng, "this is a dax", **dax) for _ in range(daxes)),
    ]


def test_a_speakers_filler_is_not_grounded_in_that_speakers_lamp():
    lexicon = learn_examples(under_lamps(np.random.default_rng(0), 40), from_scratch=True)
    assert grounded(lexicon) == dict.fromkeys(PAINTS, "hsi")


@pytest.mark.parametrize("counts", [(6, 6), (14, 6), (25, 25)])
@pytest.mark.parametrize(("dax", "group"), [({"area": BIG}, "area"), ({"paint": "ruza"}, "hsi")])
def test_the_frame_of_two_lessons_means_nothing(counts, dax, group):
    taught = two_lessons(np.random.default_rng(0), *counts, **dax)
    lexicon = learn_examples(taught, from_scratch=True)
    assert grounded(lexicon) == {"blicket": "hsi", "dax": group}
    assert [lexicon.group_of(word) for word in ("this", "is", "a")] == [None] * 3
    assert [len(sense.fields) for sense in lexicon._vocabulary.attributes.values()] == [1, 1]


def test_the_table_says_why_a_significant_word_has_no_group(capsys):
    rng = np.random.default_rng(0)
    taught = [pointed(rng, "the belo" + " sort" * (n % 3 > 0), paint="belo") for n in range(30)]
    taught += [pointed(rng, "a ruza", paint="ruza") for _ in range(30)]
    lexicon = learn_examples(taught)
    assert lexicon.words["the"].to_dict()["reason"] == "a closed-class word"
    for row in lexicon.words.values():
        assert bool(row.reason) == (row.group is None and min(row.q.values()) <= 0.05)
    print_associations(lexicon)
    assert "closed-class" in capsys.readouterr().out


@pytest.mark.parametrize("targets", [True, False])
def test_a_word_may_be_about_two_groups(targets):
    rng = np.random.default_rng(0)

    def lesson(number):
        paints, areas = rng.choice(list(PAINTS)[:4], 3), rng.choice([SMALL, SMALL, BIG], 3)
        if number % 4 == 0:
            paints[0], areas[0] = "ruza", BIG
        scene = scene_of(rng, 3, rgb=painted(rng, paints), area=rng.normal(areas, 80).tolist())
        return Example(str(number), scene, "karot" if number % 4 == 0 else paints[0], 0)

    taught = [lesson(number) for number in range(60 if targets else 300)]
    lexicon = learn_examples(taught, from_scratch=True, targets=targets)
    scene = scene_of(rng, 3, rgb=painted(rng, ["ruza", "ruza", "belo"]), area=[BIG, SMALL, BIG])
    both, *halves = lexicon.field("karot", scene)
    assert both > 0.4 and max(halves) < both / 4
    assert len(lexicon._vocabulary.attributes["belo"].fields) == 1


def test_six_lessons_show_both_of_a_words_groups():
    rng = np.random.default_rng(0)
    taught = [pointed(rng, "this is a karot", paint="ruza", area=BIG) for _ in range(6)]
    sense = learn_examples(taught)._vocabulary.attributes["karot"]
    assert {field.group for field in sense.fields} == {"hsi", "area"}


@pytest.mark.slow
def test_crowded_scenes_are_thinned_and_still_teach_relations():
    rng = np.random.default_rng(0)
    lexicon = learn_examples(crowded(rng, scenes=6, objects=300), from_scratch=True)
    assert PAINTS.keys() <= grounded(lexicon).keys()
    scene = scene_of(rng, 3, rgb=painted(rng, ["ruza", "belo", "ruza"]), area=[200.0] * 3)
    row = (replace(each, centroid=(280 + 40 * at, 240)) for at, each in enumerate(scene.objects))
    scene = replace(scene, objects=tuple(row))
    texts = (f"the ruza one {side} the belo one" for side in ("sinis", "dexo"))
    assert [lexicon.resolve(scene, text).ranking[0].id for text in texts] == ["0", "2"]
