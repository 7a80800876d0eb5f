"""Kinds that look alike, told apart by the scenes that they share."""

import numpy as np
import pytest

from grounding.association._cells import cells_over

KINDS, VIEWS, SCENES = 6, 4, 150


def seen(rng, repeats):
    """Four objects a scene. Kinds 0 and 1 differ less than two views of either do."""
    looks = 3 * rng.normal(size=(KINDS, 1, 64)) + rng.normal(size=(KINDS, VIEWS, 64))
    looks[1] = looks[0] + 0.4 * rng.normal(size=(VIEWS, 64))
    kinds = np.concatenate([rng.choice(KINDS, 4, replace=repeats) for _ in range(SCENES)])
    points = looks[kinds, rng.integers(VIEWS, size=len(kinds))]
    return kinds, (points + rng.normal(0, 0.1, points.shape)).astype(np.float32)


def classes_of(points, scenes):
    """Objects × classes."""
    cells = cells_over(points, "embedding", np.random.default_rng(0), scenes)
    return cells.shares(points) @ cells.classes > 0.5


@pytest.mark.parametrize("kind", [0, 1])
def test_a_look_alike_is_a_class_if_no_scene_has_two_of_it(kind):
    kinds, points = seen(np.random.default_rng(0), repeats=False)

    def best_overlap(scenes):
        classes, members = classes_of(points, scenes).T, kinds == kind
        return ((classes & members).sum(axis=1) / (classes | members).sum(axis=1)).max()

    assert best_overlap(np.arange(SCENES).repeat(4)) > 0.9
    assert best_overlap(None) < 0.6


def test_scenes_that_repeat_kinds_add_no_class():
    _, points = seen(np.random.default_rng(0), repeats=True)
    assert classes_of(points, np.arange(SCENES).repeat(4)).shape == classes_of(points, None).shape
