from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import lux
from lux import _bayesian, _joint, _training
from lux._baselines import GaussianModel, HistogramModel
from lux._boxes import Boxes
from lux._colors import hsv_to_rgb, rgb_to_hsv
from lux._evaluation import score
from lux._responses import Responses

# A language of three hue words, and the mean of each one's two thresholds.
HUES = {"rot": (-30, 30), "grün": (80, 160), "青": (190, 270)}


def speak(count, seed):
    """Speakers who draw thresholds, then say a word that is true, or else "egal"."""
    rng = np.random.default_rng(seed)
    rgb = hsv_to_rgb(rng.uniform((0, 30, 30), (360, 100, 100), (count, 3)))
    hue, said = rgb_to_hsv(rgb)[:, 0], np.full(count, len(HUES))
    for index, (lower, upper) in enumerate(HUES.values()):
        start, end = lower + 12 - rng.gamma(4, 3, count), upper - 12 + rng.gamma(4, 3, count)
        said[((hue - start) % 360 < end - start) & (rng.random(count) < 0.8)] = index
    return Responses((*HUES, "egal"), said, rgb)


def write(responses, path):
    rows = (
        f"{responses.labels[k]},#{bytes(rgb).hex()}"
        for k, rgb in zip(responses.said, responses.rgb, strict=True)
    )
    path.write_text("\n".join(["label,hex", *rows]), encoding="utf-8")
    return path


@pytest.fixture(autouse=True)
def short_fits(monkeypatch):
    monkeypatch.setattr(_joint, "_STEPS", 60)
    monkeypatch.setattr(_joint, "_GRID", (72, 10, 10))
    monkeypatch.setattr(_bayesian, "_BURN_IN", 10)
    monkeypatch.setattr(_bayesian, "_KEPT", 3)
    monkeypatch.setattr(_training, "_EPOCHS", 8)
    monkeypatch.setattr(_training, "_LEAST_STEPS", 1)


@pytest.mark.parametrize("method", ["lux", "paper", "best"])
def test_a_fit_recovers_the_speakers_boundaries_in_any_language(method, tmp_path):
    reported = []
    table = write(speak(6000, 0), tmp_path / "farben.csv")
    model = lux.fit(table, method, progress=lambda *state: reported.append(state))
    for word, (lower, upper) in HUES.items():
        hues = np.array([lower - 15, lower + 15, upper - 15, upper + 15]) % 360
        true = model.applicability(word, hsv_to_rgb(np.array([[hue, 65, 65] for hue in hues])))
        assert true == pytest.approx([0, 1, 1, 0], abs=0.25), word
    assert reported[-1] == (100, 100)
    assert reported == sorted(reported)


@pytest.mark.parametrize("method", ["lux", "paper", "best"])
def test_one_response_a_label_is_enough_to_fit(method, tmp_path, monkeypatch):
    monkeypatch.setattr(_bayesian, "_BURN_IN", 1)
    (tmp_path / "few.csv").write_text("label,hex\nrot,#ff0000\nschwarz,#000000\n-,#ffffff", "utf-8")
    model = lux.fit(tmp_path / "few.csv", method)
    assert model.describe((250, 5, 5), [(0, 0, 0)]) == "rot"


def test_the_papers_fit_is_the_same_on_any_number_of_threads(tmp_path, monkeypatch):
    monkeypatch.setattr(_bayesian, "_BURN_IN", 1)
    monkeypatch.setattr(_bayesian, "_KEPT", 1)
    table = write(speak(300, 0), tmp_path / "farben.csv")
    one, two, other = (lux.fit(table, "paper", jobs=j, seed=s) for j, s in ((1, 5), (2, 5), (1, 6)))
    assert one.thresholds("rot") == two.thresholds("rot") != other.thresholds("rot")
    assert "rot" in one.unconverged  # chains this short have not met


def test_modifiers_are_learned_where_they_follow_the_colour(tmp_path):
    rng = np.random.default_rng(0)
    hues, values = {"rouge": 0, "vert": 120, "bleu": 230, "violet": 290}, {"": 70, " foncé": 30}
    centres = {c + m: (h, 80, v) for c, h in hues.items() for m, v in values.items()}
    del centres["violet foncé"]
    hsv = np.repeat(list(centres.values()), 100, axis=0) + rng.uniform(-12, 12, (700, 3))
    responses = Responses(tuple(centres), np.repeat(np.arange(7), 100), hsv_to_rgb(hsv))
    model = lux.fit(write(responses, tmp_path / "couleurs.csv"))
    colors = hsv_to_rgb(np.array([[290, 80, 30], [290, 80, 85], [120, 80, 30]]))
    assert model.applicability("violet foncé", colors) == pytest.approx([1, 0, 0], abs=0.3)


def test_gelman_rubin_follows_its_formula():
    # n = 100, W = 2 and B / n = 1: √((0.99 W + 1) / W)
    r_hat = _bayesian.gelman_rubin(np.array([1.0, 2, 3]), np.array([1.0, 2, 3]), 100)
    assert r_hat == pytest.approx(1.49**0.5)


def test_the_boxes_gradients_agree_with_differences_of_the_loss():
    responses = replace(speak(2000, 1), labels=("red", "green", "blue", "grey"))
    edges, reaches = _joint.starting_edges(responses)
    start = [edges, np.log(reaches), np.full(edges.shape, 1.0), np.zeros(4)]
    training_loss = _joint.TrainingLoss(responses)

    def loss(edges, reaches, shapes, availability):
        boxes = Boxes(edges, np.exp(shapes), np.exp(reaches - shapes), responses.hue_start)
        return training_loss(boxes, np.exp(availability))

    check_gradients(loss, start)


def test_the_networks_gradients_agree_with_differences_of_the_loss():
    inputs, said, truths = _training._pooled(speak(200, 1))
    rng = np.random.default_rng(0)
    start = [rng.normal(0, 0.3, shape) for shape in ((inputs.shape[1] + 1, 6), (7, 5), (6, 4), 4)]
    check_gradients(
        lambda *arrays: _training.network_loss(
            arrays[:-1], np.exp(arrays[-1]), inputs, said, truths
        ),
        start,
    )


def check_gradients(loss, arrays):
    rng = np.random.default_rng(0)
    for index, gradient in enumerate(loss(*arrays)[1]):
        step = rng.normal(0, 0.003, gradient.shape)
        ahead, behind = (
            loss(*arrays[:index], arrays[index] + sign * step, *arrays[index + 1 :])[0]
            for sign in (1, -1)
        )
        assert (gradient * step).sum() == pytest.approx((ahead - behind) / 2, rel=0.02)


def test_the_histogram_baseline_mixes_its_grids_with_the_papers_weights():
    rgb = np.array(
        [[255, 0, 0], [255, 0, 0], [255, 22, 0], [0, 0, 255]], np.uint8
    )  # hues 0, 0, 5, 240
    model = HistogramModel(Responses(("red", "other"), np.array([0, 0, 1, 1]), rgb))
    assert model.posterior(rgb)[0, 0] == pytest.approx(0.322 * 1 + 0.643 * 2 / 3 + 0.035 / 2)


def test_the_gaussian_baseline_is_a_normal_density_that_wraps_for_reds():
    responses = speak(500, 2)
    reds = responses.hsv[responses.said == 0]
    reds[:, 0] = (reds[:, 0] + 180) % 360 - 180
    expected = stats.norm.logpdf(reds, reds.mean(axis=0), reds.std(axis=0)).sum(axis=1)
    log_joint = GaussianModel(responses).log_joint(responses.rgb[responses.said == 0])
    assert log_joint[:, 0] == pytest.approx(expected + np.log(len(reds) / 500))


def test_scores_follow_their_definitions():
    class Fixed:
        labels, parameter_count = ("a", "b", "c"), 7

        def posterior(self, rgb):
            return np.tile([0.5, 0.25, 0.25], (len(rgb), 1))

    responses = Responses(("c", "z", "a"), np.array([0, 1, 2]), np.zeros((3, 3), np.uint8))
    scores = score(Fixed(), responses)
    assert (scores.n, scores.unknown, scores.top1, scores.top5) == (2, 1, 0.5, 1)
    assert (scores.label_bits, scores.aic, scores.perplexity) == pytest.approx((3, 20, 8**0.5))
