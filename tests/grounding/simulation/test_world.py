import colorsys
import json
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from grounding.recording import Recording
from grounding.simulation import (
    ENGLISH,
    RELATIONS,
    SHAPES,
    Block,
    Language,
    Look,
    is_true,
    lessons,
    render,
    requests,
    to_examples,
)

ATTRIBUTES = {"small", "large", "red", "blue", "green", "yellow", *SHAPES}
HEADINGS = {"above": (0, -1), "below": (0, 1), "left of": (-1, 0), "right of": (1, 0)}


def parts(text):
    """The attributes before the relation, the relation, and the attributes after it."""
    relation = next((each for each in RELATIONS if each in text), None)
    first, second = text.split(relation) if relation else (text, "")
    return set(first.split()) & ATTRIBUTES, relation, set(second.split()) & ATTRIBUTES


def lies(relation, block, landmark):
    dx, dy = np.subtract(block.position, landmark.position)
    x, y = HEADINGS[relation]
    return dx * x + dy * y > abs(dx * y - dy * x)


def fitting(text, blocks):
    first, relation, second = parts(text)
    landmarks = [block for block in blocks if second <= set(block.words)]
    return [
        index
        for index, block in enumerate(blocks)
        if first <= set(block.words)
        and (relation is None or any(lies(relation, block, other) for other in landmarks))
    ]


def test_a_seed_fixes_the_talk_and_the_pixels():
    first, again, other = (lessons(3, seed=seed, look=Look.random) for seed in (1, 1, 2))
    assert first == again != other
    assert np.array_equal(first[0].view().rgb, again[0].view().rgb)


def test_every_remark_is_true_of_the_block_in_mind():
    for episode in lessons(200):
        assert 1 <= len(episode.blocks) <= 3
        for said in episode.sayings:
            assert said.target in fitting(said.text, episode.blocks)


@pytest.mark.parametrize("kind", ["plain", "relational", "twins"])
def test_a_request_fits_its_target_alone(kind):
    for episode in requests(100, kind, look=Look.random, blocks=5):
        (said,) = episode.sayings
        assert fitting(said.text, episode.blocks) == [said.target]


def test_twins_cannot_be_told_apart_without_both_the_direction_and_the_landmark():
    nearest, outermost = [], []
    for episode in requests(100, "twins"):
        (said,), blocks = episode.sayings, episode.blocks
        target, landmark = blocks[said.target], blocks[said.landmark]
        twins = [block for block in blocks if block.words == target.words]
        assert len(twins) == 3
        heading = HEADINGS[parts(said.text)[1]]
        nearest.append(min(twins, key=lambda b: math.dist(b.position, landmark.position)) is target)
        outermost.append(max(twins, key=lambda b: np.dot(b.position, heading)) is target)
    assert np.mean(nearest) < 0.6
    assert not any(outermost)


def test_above_means_higher_in_the_picture():
    high, low = (Block("small", "red", "cube", (100, y)) for y in (50, 200))
    assert [word for word in RELATIONS if is_true(word, high, low)] == ["above"]
    assert [word for word in RELATIONS if is_true(word, low, high)] == ["below"]
    assert not any(is_true(word, high, high) for word in RELATIONS)


def test_an_invented_language_replaces_the_content_words_and_optionally_the_rest():
    english = {word for text in (*ENGLISH.content_words, *ENGLISH.fillers) for word in text.split()}

    def spoken(language):
        episodes = lessons(60, language=language) + requests(20, "twins", language=language)
        return {word for each in episodes for said in each.sayings for word in said.text.split()}

    assert len(Language.invented(3).content_words) == 14
    assert spoken(Language.invented(3)) & english == set(ENGLISH.fillers)
    assert not spoken(Language.invented(3, fillers=True)) & english


def test_ten_blocks_are_whole_and_apart_in_any_look():
    for episode in lessons(15, 0, look=Look.random, blocks=10):
        view = episode.view()
        assert not view.labels[[0, -1]].any() and not view.labels[:, [0, -1]].any()
        for block, mask in zip(episode.blocks, view.masks, strict=True):
            assert math.dist(np.argwhere(mask).mean(axis=0)[::-1], block.position) < 1
        for (x, y, w, h), (u, v, s, t) in combinations([each["box"] for each in view.truth()], 2):
            assert x + w < u or u + s < x or y + h < v or v + t < y


@pytest.mark.parametrize("shape", SHAPES)
def test_a_large_block_covers_the_square_of_the_size_ratio(shape):
    blocks = [Block("small", "red", shape, (150, 240)), Block("large", "red", shape, (450, 240))]
    small, large = render(blocks, Look(size_ratio=2)).masks.sum(axis=(1, 2))
    assert large / small == pytest.approx(4, rel=0.05)


def test_a_solid_is_shaded_in_one_hue_and_casts_a_shadow():
    ball, still = [Block("large", "green", "sphere", (320, 240))], Look(noise=0)
    view, empty = render(ball, still), render([], still)
    hues, _, values = np.transpose([colorsys.rgb_to_hsv(*p) for p in view.rgb[view.masks[0]] / 255])
    assert 90 < 360 * np.quantile(hues, 0.05) < 360 * np.quantile(hues, 0.95) < 150
    assert np.quantile(values, 0.9) > 1.2 * np.quantile(values, 0.1)

    def darkened(view):
        return (view.rgb[..., 0] < 0.85 * empty.rgb[..., 0])[view.labels == 0].sum()

    assert darkened(view) > 500 > darkened(render(ball, replace(still, flat=True)))


def test_the_noise_has_the_deviation_asked_for():
    clean, noisy = (render([], Look(noise=noise)).rgb.astype(float) for noise in (0, 5))
    assert (noisy - clean).std() == pytest.approx(5, rel=0.03)


def test_a_block_moved_off_the_table_is_not_drawn():
    assert not render([Block("large", "red", "cube", (-500, 240))]).labels.any()


def test_examples_point_at_the_block_meant_unless_targets_are_withheld():
    episodes = requests(3, "relational")
    for episode, example in zip(episodes, to_examples(episodes), strict=True):
        meant = episode.blocks[episode.sayings[0].target]
        assert math.dist(example.scene.objects[example.target].centroid, meant.position) < 4
    for example in to_examples(episodes, targets=False):
        assert example.target is example.landmark is example.utterance.target is None


def test_simulate_writes_a_marked_recording_whose_requests_have_targets(cli, tmp_path):
    out = tmp_path / "blocks"
    assert cli("simulate", "-o", out, "--scenes", 3, "--requests", 1, "--invented").code == 0
    header = json.loads((out / "recording.json").read_text())
    assert header["simulated"] and header["language"] == "und" and len(header["glossary"]) == 14
    pointed = [said.target is not None for said in Recording.open(out).utterances]
    assert pointed == [False] * 12 + [True] * 3


def test_simulate_leaves_a_folder_that_is_in_use_alone(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    result = cli("simulate", "-o", tmp_path)
    assert result.code == 2 and "exists already" in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
