"""What the product computes itself, beside the same from scikit-image and SciPy, on one thread."""

import time
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.optimize import minimize
from skimage import color, measure, segmentation
from threadpoolctl import threadpool_limits

from benchmarks._corpora import DATA
from benchmarks.perception_speed import milliseconds
from grounding.simulation import lessons
from grounding.speech._discovery import _spread_seeds
from lux import _joint, _training
from lux._boxes import OUTWARD, Boxes
from lux._colors import SPANS, rgb_to_hsv
from lux._loading import read_responses
from sensors._patches import cut_into_patches, flood, reduced

REPEATS = 3
LABELS, EVERY = 100, 5  # the commonest labels, and every fifth response, keep the fits short
NETWORK_EVERY = 50


def contour_measures(mask):
    contour = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0]
    return cv2.moments(mask), cv2.boundingRect(contour), cv2.contourArea(cv2.convexHull(contour))


def region_properties(mask):
    (region,) = measure.regionprops(mask)
    return region.area, region.centroid, region.bbox, region.solidity


def measurements():
    view = lessons(1, 0, blocks=3)[0].view()
    x, y, width, height = cv2.boundingRect(mask := view.masks[0].astype(np.uint8))
    mask = np.pad(mask[y : y + height, x : x + width], 4)
    rng = np.random.default_rng(0)
    colors = rng.integers(0, 256, (100_000, 3), np.uint8)
    patches = cut_into_patches(reduced(view.rgb))
    seeds = np.where(patches.edges <= np.median(patches.edges), patches.labels + 1, 0)

    def to_lab(rgb):
        return cv2.cvtColor(rgb[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)

    contests = {
        "area, centroid, box and solidity": (mask, contour_measures, region_properties),
        "HSV of 15 colours": (colors[:15], rgb_to_hsv, color.rgb2hsv),
        "HSV of 100,000": (colors, rgb_to_hsv, color.rgb2hsv),
        "CIELAB of 15 colours": (colors[:15], to_lab, color.rgb2lab),
        "watershed": (
            seeds.astype(np.int32),
            lambda markers: flood(patches.opponent, markers),
            lambda markers: segmentation.watershed(patches.edges, markers),
        ),
        "k-means++ seeds, 100 of 2,000": (
            rng.standard_normal((2000, 208), np.float32),  # the syllables of ten minutes
            lambda points: _spread_seeds(points, 100, rng),
            lambda points: kmeans2(points, 100, 1, minit="++", seed=rng),
        ),
    }
    print(f"{'Processor time, ms':36}{'product':>9}{'library':>14}{'ratio':>7}")
    for name, (given, *functions) in contests.items():
        own, peer = (milliseconds(each, given, REPEATS) for each in functions)
        print(f"{name:36}{own:9.3f}{peer:14.3f}{peer / own:7.1f}", flush=True)


def objective(loss, boxes, availability):
    """What `fit_jointly` minimises, with its gradients."""
    value, gradients = loss(boxes, availability)
    logs = np.log(boxes.shapes * boxes.scales), np.log(boxes.shapes)
    typicals = _joint._TYPICAL_REACH, _joint._TYPICAL_SHAPE
    for gradient, log, typical in zip(gradients[1:3], logs, typicals, strict=True):
        value += _joint._PRIOR_PRECISION * ((log - np.log(typical)) ** 2).sum() / 2
        gradient += _joint._PRIOR_PRECISION * (log - np.log(typical))
    return value, gradients


def by_lbfgs(responses, loss):
    """The same start, bounds and number of gradients. An edge pair is a middle and a width."""
    edges, reaches = _joint.starting_edges(responses)
    shapes = np.full(edges.shape, _joint._TYPICAL_SHAPE)
    first = _joint.availability_of(Boxes.around_hue(edges, shapes, reaches / shapes), responses)
    widths = edges[..., 1] - edges[..., 0]
    parts = [  # each with its bounds and its unit, which is the product's step
        (edges.mean(axis=2), (-np.inf, 0, 0), (np.inf, 100, 100), 1.0),
        (widths, 0, SPANS, 1.0),
        (np.log(reaches), *np.log(_joint._REACHES), 0.06),
        (np.log(shapes), *np.log(_joint._SHAPES), 0.06),
        (np.log(first), -np.inf, 0, 0.06),
    ]
    start, low, high, unit = (
        np.concatenate([np.broadcast_to(part[column], part[0].shape).ravel() for part in parts])
        for column in range(4)
    )
    ends = np.cumsum([part[0].size for part in parts])[:-1]

    def evaluated(point):
        middle, width, reach, shape, availability = (
            each.reshape(part[0].shape)
            for each, part in zip(np.split(point * unit, ends), parts, strict=True)
        )
        edges = middle[..., None] + OUTWARD * width[..., None] / 2
        boxes = Boxes.around_hue(edges, np.exp(shape), np.exp(reach - shape))
        value, (by_edges, *rest) = objective(loss, boxes, np.exp(availability))
        gradients = by_edges.sum(axis=2), (by_edges * OUTWARD).sum(axis=2) / 2, *rest
        return value, np.concatenate([each.ravel() for each in gradients]) * unit

    bounds = np.column_stack([low, high]) / unit[:, None]
    options = {"maxfun": _joint._STEPS, "ftol": 0}
    return minimize(evaluated, start / unit, jac=True, bounds=bounds, options=options).fun


def network_by_lbfgs(responses, boxed, seconds):
    """SciPy has no optimiser for batches, so each step goes over all responses."""
    rng, pooled = np.random.default_rng(0), _training._pooled(responses)
    sizes = [_training.INPUTS, *_training._HIDDEN, len(responses.labels)]
    layers = [rng.normal(0, n**-0.5, (n + 1, m)) for n, m in pairwise(sizes)]
    layers[-1] *= 0.1
    layers[-1][-1] = -2
    parts, start = [*layers, np.log(boxed.availability)], time.process_time()

    def unpacked(point):
        pieces = np.split(point.astype(np.float32), np.cumsum([each.size for each in parts])[:-1])
        *layers, logs = (each.reshape(part.shape) for each, part in zip(pieces, parts, strict=True))
        return layers, np.exp(logs)

    def evaluated(point):
        value, gradients = _training.network_loss(*unpacked(point), *pooled)
        return value, np.concatenate([each.ravel() for each in gradients], dtype=float)

    def stop_in_time(point):
        if time.process_time() - start > seconds:
            raise StopIteration

    first = np.concatenate([each.ravel() for each in parts])
    found = minimize(evaluated, first, jac=True, method="L-BFGS-B", callback=stop_in_time)
    return unpacked(found.x)


def commonest_labels():
    survey = read_responses(DATA / "munroe", "train")
    common = tuple(sorted(survey.labels[i] for i in np.argsort(-survey.counts)[:LABELS]))
    return survey.with_labels(common)


def sample(survey, first, step):
    return replace(survey, said=survey.said[first::step], rgb=survey.rgb[first::step])


def box_optimisers(survey):
    responses = sample(survey, 0, EVERY)
    loss = _joint.TrainingLoss(responses)

    def by_adam(responses, loss):
        fitted = _joint.fit_jointly(responses, lambda done, total: None)
        return objective(loss, fitted.boxes, fitted.availability)[0]

    print(f"\nLUX's boxes, {len(responses):,} responses      loss a response   seconds")
    for name, fit in ("the product's Adam", by_adam), ("SciPy's L-BFGS-B", by_lbfgs):
        start = time.process_time()
        reached = fit(responses, loss) / len(responses)
        print(f"{name:36}{reached:16.4f}{time.process_time() - start:10.1f}", flush=True)


def network_optimisers(survey):
    responses, held = (sample(survey, first, NETWORK_EVERY) for first in (0, 1))
    print(f"\nThe network, trained on {len(responses):,} responses and scored on as many others")
    boxed = _joint.fit_jointly(responses, lambda done, total: None)
    start = time.process_time()
    trained = _training.train_network(responses, boxed, lambda done, total: None)
    seconds = time.process_time() - start
    for name, fitted in {
        "the product's Adam": (list(trained.network.layers), trained.availability),
        "SciPy's L-BFGS-B": network_by_lbfgs(responses, boxed, seconds),
    }.items():
        reached = _training.network_loss(*fitted, *_training._pooled(held))[0] / len(held)
        print(f"{name:36}{reached:16.4f}{seconds:10.1f}")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    threadpool_limits(1)
    measurements()
    survey = commonest_labels()
    box_optimisers(survey)
    network_optimisers(survey)
