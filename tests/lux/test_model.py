import colorsys
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lux
from lux._colors import hsv_to_rgb, rgb_to_hsv

COLORS = np.vstack(
    [
        np.random.default_rng(0).integers(0, 256, (200, 3)),
        [[0, 0, 0], [255, 255, 255], [128, 128, 128], [255, 0, 0], [255, 0, 1], [0, 255, 255]],
    ]
).astype(np.uint8)


@pytest.fixture(params=["lux", "paper", "best"])
def model(request):
    return lux.load(request.param)


def test_hsv_agrees_with_the_standard_library_and_converts_back():
    expected = np.array([colorsys.rgb_to_hsv(*(rgb / 255)) for rgb in COLORS]) * (360, 100, 100)
    assert rgb_to_hsv(COLORS) == pytest.approx(expected)
    assert (hsv_to_rgb(expected) == COLORS).all()


@pytest.mark.parametrize(
    "text", ["#008080", "008080", "0,128,128", " 0, 128, 128 ", "rgb(0 128 128)", "teal", "TEAL"]
)
def test_a_colour_is_read_as_hex_numbers_or_a_css_name(text):
    assert lux.parse_color(text) == (0, 128, 128)


@pytest.mark.parametrize(
    "text", ["", "0,128", "0,128,256", "-1,0,0", "#00808", "0.5,0.5,1", "tael"]
)
def test_text_that_is_no_colour_is_refused(text):
    with pytest.raises(lux.InputError, match="is not a colour"):
        lux.parse_color(text)


@pytest.mark.parametrize(
    "rgb",
    [
        [[0, 0]],
        [[0, 0, 256]],
        [[-1, 0, 0]],
        [[0.2, 0.5, 1.0]],
        [[np.nan, 9, 9]],
        "re",
        [[1], []],
    ],
)
def test_arrays_that_are_no_colours_are_refused(rgb):
    with pytest.raises(lux.InputError):
        lux.load().posterior(rgb)


def test_the_posterior_is_availability_times_applicability_normalised(model):
    posterior = model.posterior(COLORS)
    weights = (model.applicabilities(COLORS) + model._parameters.floor) * model.availability
    assert posterior.shape == (len(COLORS), 829)
    assert posterior.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.abs(posterior - weights / weights.sum(axis=1, keepdims=True)).max() < 1e-5


def test_all_labels_at_once_agree_with_each_label_alone(model):
    alone = np.transpose([model.applicability(label, COLORS) for label in model.labels])
    assert np.abs(model.applicabilities(COLORS) - alone).max() < 1e-3


def test_results_keep_the_shape_of_an_image_and_of_no_colours(model):
    image = np.resize(COLORS, (70, 70, 3))  # more than one block
    assert model.applicability("red", image)[-1] == pytest.approx(
        model.applicability("red", image[-1]), abs=1e-5
    )
    assert model.posterior(image).shape == (70, 70, 829)
    assert model.posterior([]).shape == (0, 829)


@pytest.mark.parametrize("name", ["lux", "best"])
@pytest.mark.parametrize(
    ("label", "true", "false"),
    [
        ("red", "#e50000", "green"),
        ("red", "red", "lime"),
        ("green", "#15b01a", "red"),
        ("blue", "#0343df", "orange"),
        ("yellow", "#ffff14", "purple"),
        ("brown", "saddlebrown", "skyblue"),
        ("grey", "gray", "blue"),
        ("light grey", "lightgray", "black"),
        ("silver", "silver", "gold"),
        ("black", "black", "white"),
        ("white", "white", "gray"),
    ],
)
def test_a_word_is_true_of_its_focal_colour_and_false_of_another(name, label, true, false):
    colors = [lux.parse_color(true), lux.parse_color(false)]
    of_focal, of_other = lux.load(name).applicability(label, colors)
    assert of_focal > (0.8 if label in ("brown", "silver") else 0.9)
    assert of_other < 0.1


def test_the_best_model_has_greenish_as_a_ring_around_green():
    yellow_side, green, blue_side = hsv_to_rgb(np.array([[h, 75, 70] for h in (75, 120, 160)]))
    model = lux.load("best")
    true = model.applicability("greenish", [yellow_side, green, blue_side])
    assert true[1] < 0.7 * min(true[0], true[2])


def test_the_best_model_has_both_a_red_and_a_green_melon():
    red, yellow, green = hsv_to_rgb(np.array([[h, 55, 95] for h in (5, 55, 110)]))
    true = lux.load("best").applicability("melon", [red, yellow, green])
    assert true[1] < min(true[0], true[2])


def test_crude_labels_are_understood_but_said_only_on_request(model):
    sickly = (154, 174, 7)
    assert model.applicability("puke green", sickly) > 0.5
    assert "puke green" in dict(model.names(sickly, 10, crude=True))
    assert not any("puke" in label or "shit" in label for label, _ in model.names(sickly, 829))


def test_the_papers_fit_keeps_spreads_that_shrink_with_more_responses():
    model = lux.load("paper")
    common, rare = (model.thresholds(k)["hue"]["upper"]["edge_sd"] for k in ("teal", "kiwi green"))
    assert 0 < common < rare


def test_a_model_survives_saving_and_pickling(model, tmp_path):
    model.save(tmp_path / "copy.npz")
    for copy in (lux.load(tmp_path / "copy.npz"), pickle.loads(pickle.dumps(model))):
        assert copy.labels == model.labels
        assert (copy.posterior(COLORS) == model.posterior(COLORS)).all()
    assert [path.name for path in tmp_path.iterdir()] == ["copy.npz"]
    assert (tmp_path / "copy.npz").stat().st_size < 1_000_000


def test_a_format_1_file_opens():
    model = lux.load(Path(__file__).with_name("format-1.npz"))
    assert model.names((250, 10, 10), 1)[0][0] == "rot"


def test_a_newer_format_is_refused(tmp_path):
    np.savez(tmp_path / "new.npz", format=2)
    with pytest.raises(lux.InputError, match=r"format 2.*upgrade"):
        lux.load(tmp_path / "new.npz")


@pytest.mark.parametrize("kept", [0, 10, 5000])
def test_a_cut_off_file_is_refused(tmp_path, kept):
    path = tmp_path / "cut.npz"
    lux.load().save(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(lux.InputError, match=r"cut\.npz: not a colour model"):
        lux.load(path)


def test_loading_imports_nothing_heavy():
    code = "import lux, sys; lux.load('best').posterior([[1, 2, 3]]); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert modules.isdisjoint({"scipy.special", "matplotlib", "torch", "grounding", "sensors"})
