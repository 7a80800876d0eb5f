import numpy as np
import pytest

import lux
from lux._colors import hsv_to_rgb, rgb_to_hsv
from lux._context import distinction, including

CUBE = np.random.default_rng(0).integers(0, 256, (20_000, 3), dtype=np.uint8)
NAVY, BLUE, SKY, RED = (0, 0, 110), (20, 70, 220), (130, 190, 250), (220, 20, 20)


@pytest.fixture
def model():
    return lux.load()


def typical(model, description):
    """The mean saturation and value, and the circular mean hue, of a description's region."""
    hsv, weights = rgb_to_hsv(CUBE), model.applicability(description, CUBE)
    hue = np.angle(weights @ np.exp(1j * np.radians(hsv[:, 0])), deg=True) % 360
    saturation, value = np.average(hsv[:, 1:], axis=0, weights=weights)
    return {"hue": hue, "saturation": saturation, "value": value}


@pytest.mark.parametrize(
    ("variant", "label"),
    [
        ("gray", "grey"),
        ("Fuschia", "fuchsia"),
        ("blue green", "blue-green"),
        ("blue/green", "blue-green"),
        ("bluegreen", "blue-green"),
        (" Light-Gray ", "light grey"),
        ("robin’s egg blue", "robin's egg blue"),
        ("sea foam green", "seafoam green"),
        ("blueish green", "bluish green"),
        ("green-ish", "greenish"),
    ],
)
def test_a_spelling_variant_means_its_label(model, variant, label):
    assert (
        model.applicability(variant, CUBE[:200]) == model.applicability(label, CUBE[:200])
    ).all()


@pytest.mark.parametrize(
    "text",
    [
        *("", "the", "light", "very", "very red", "dark one", "red cube", "red brick", "bleu"),
        *("hot coffee", "pretty blue", "man go", "fish", "red and blue", "green dark green"),
        *("red green teal", "blue light", "dark " * 50 + "red"),
    ],
)
def test_other_words_are_not_colour_descriptions(model, text):
    assert not model.knows(text)
    with pytest.raises(lux.InputError, match="not a colour description"):
        model.applicability(text, [RED])


@pytest.mark.parametrize(
    ("less", "more", "dimension"),
    [
        ("dusty turquoise", "turquoise", "saturation"),
        ("greyish orange", "orange", "saturation"),
        ("mauve", "vivid mauve", "saturation"),
        ("dark apricot", "apricot", "value"),
        ("burgundy", "pale burgundy", "value"),
        ("dark reddish brown", "reddish brown", "value"),
        ("very dark reddish brown", "dark reddish brown", "value"),
        ("dark red", "slightly dark red", "value"),
        ("teal", "bluish teal", "hue"),
        ("yellowish olive", "olive", "hue"),
        ("violet", "reddish violet", "hue"),
    ],
)
def test_a_modifier_moves_a_meaning_as_english_says(model, less, more, dimension):
    assert not {less, more} <= set(model.labels)
    assert typical(model, less)[dimension] + 2 < typical(model, more)[dimension]


def test_every_modifier_leaves_every_kind_of_head_true_of_something(model):
    colors = hsv_to_rgb(CUBE[:5000] / 255 * (360, 100, 100))  # the cube has few very dark ones
    for modifier in ("very dark", "very pale", "neon", "dusty", "bluish", "extremely light"):
        for head in ("red", "grey", "navy", "yellow", "brown"):
            assert model.applicability(f"{modifier} {head}", colors).max() > 0.5, (modifier, head)


def test_a_description_depends_on_the_other_colours(model):
    assert model.describe(BLUE, [RED]) == "blue"
    for target, others in ((NAVY, [BLUE, SKY]), (SKY, [BLUE, NAVY]), (BLUE, [NAVY, SKY])):
        true = model.applicability(model.describe(target, others), [target, *others])
        assert true[0] > 0.6
        assert true[1:].max() < true[0] / 2


def test_a_colour_alone_or_among_its_twins_gets_its_likeliest_name(model):
    assert model.describe(RED, []) == model.describe(RED, [RED]) == "red"


def sampled_inclusion(box, hsv):
    """Draw thresholds as the paper defines them; say which draws include each colour."""
    gaps = np.random.default_rng(0).gamma(box.shapes[0], box.scales[0], (100_000, 3, 2))
    lower, upper = box.edges[0, :, 0] - gaps[..., 0], box.edges[0, :, 1] + gaps[..., 1]
    return [((lower < color) & (color < upper)).all(axis=1) for color in hsv]


def test_distinction_is_the_chance_that_one_draw_of_thresholds_separates_two_colours(model):
    box = model._box(model._phrase("teal"))
    hsv = np.array([[185.0, 60, 60], [192, 90, 50]])
    target, other = sampled_inclusion(box, hsv)
    assert distinction(box, hsv[0], hsv[1:]) == pytest.approx((target & ~other).mean(), abs=0.01)


def test_hearing_conditions_the_thresholds_on_including_the_colour(model):
    box = model._box(model._phrase("teal"))
    hsv = np.array([[192.0, 60, 60], [198, 55, 60]])
    heard, later = sampled_inclusion(box, hsv)
    assert including(box, hsv[0]).applicability(hsv)[:, 0] == pytest.approx(
        [1, later[heard].mean()], abs=0.03
    )


@pytest.mark.parametrize("name", ["lux", "paper", "best"])
@pytest.mark.parametrize("description", ["red", "deep scarlet"])
def test_hearing_changes_one_word_in_one_conversation(name, description):
    model, rusty = lux.load(name), [(190, 70, 40)]
    before = model.applicability(description, rusty)
    adapted = model.heard(description, rusty)
    assert before < 0.5
    assert adapted.applicability(description, rusty) > 0.9
    assert lux.load(name).applicability(description, rusty) == before
    assert adapted.applicability("orange", rusty) == model.applicability("orange", rusty)


def test_hearing_reaches_the_speaker_and_other_spellings(model):
    slate, grey = [(100, 115, 140)], model.labels.index("grey")
    adapted = model.heard("gray", slate)
    assert adapted.applicability("grey", slate) == pytest.approx(1)
    assert adapted.posterior(slate)[0, grey] > model.posterior(slate)[0, grey]


def test_one_slip_of_the_tongue_does_not_make_green_red(model):
    assert model.heard("red", (0, 200, 0)).applicability("red", (0, 200, 0)) < 0.01
