"""Floors on the public corpora. `python -m benchmarks.perception` gives the figures."""

from itertools import islice

import numpy as np
import pytest

from benchmarks.perception import color_ranks, own_f1, perceived
from benchmarks.perception_corpora import Labelled, f1_by_group, photos, shapes, tabletop


@pytest.fixture(scope="module")
def seen(data):
    return perceived(photos(data))


def test_blocks_are_found_in_real_photos(seen):
    assert np.mean(list(own_f1(seen).values())) >= 0.85


def test_their_colours_get_the_labelled_words(seen):
    assert (color_ranks(seen) < 2).mean() >= 0.9


def test_flat_shapes_are_found(data):
    assert own_f1(perceived(islice(shapes(data), 0, None, 12)))["shapes"] >= 0.95


def test_touching_cubes_are_found(data):
    assert own_f1(perceived(tabletop(data)))["tabletop"] >= 0.97


def test_scoring_matches_one_to_one_and_drops_what_is_ignored():
    truth = [{"box": [0, 0, 10, 10]}, {"box": [50, 0, 10, 10]}]
    picture = Labelled("table", None, None, truth, ignore=[[80, 80, 20, 20]])
    found = [[0, 0, 10, 10], [1, 0, 10, 10], [56, 0, 10, 10], [85, 85, 10, 10]]
    assert f1_by_group([(picture, found, [])]) == {"table": 2 * 1 / (3 + 2)}
