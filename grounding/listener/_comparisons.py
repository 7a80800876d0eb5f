"""Features that compare each object with the rest of its scene, one for each coordinate.

Their default weight is 0. Training finds, say, that these speakers' "red" favours the darker of
two red things.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from grounding.listener._claims import Claim
from grounding.listener._situation import Situation
from grounding.meaning import Aspect, Domain

_RANK_GRAIN = 0.03  # coordinate steps within which two objects nearly tie
_ALIKE = 1.5  # coordinate steps within which two colours invite a comparison
_SAME, _UNLIKE = 0.2, 10.0  # coordinate steps between colours that look one, and at the most
_CONFUSABILITY_STEPS = 3  # for a colour whose nearest fellow is e times nearer
_GREY = 0.2  # chroma in coordinate steps, under which a hue fades out
_SATURATION_STEPS, _VALUE_STEPS = 3, 4  # from grey to pure, and from black to white

Columns = Mapping[str, np.ndarray]


@cache
def comparison_names(domain: Domain) -> tuple[str, ...]:
    """A class or an embedding has no more and less, and so no comparisons."""
    if not domain.is_ordered:
        return ()
    if domain.pairwise:
        return tuple(f"landmark's {name}" for name in domain.coordinates)
    points = np.zeros((1, len(domain.coordinates)))
    return tuple(_compared(domain, points, np.zeros((1, 3))))


def comparisons(claim: Claim, domain: Domain) -> np.ndarray:
    """Objects × `comparison_names`."""
    situation, use = claim.situation, claim.uses[0]
    if domain.pairwise:
        return _toward_landmark(claim, domain)
    values = situation.once(
        (comparisons, domain, use.aspect), lambda: _of_scene(situation, domain, use.aspect)
    )
    if bool(use.denied) != (use.degree in ("less", "least")):
        values = -values
    return values / len(use.denied) if use.denied else values


def _toward_landmark(claim: Claim, domain: Domain) -> np.ndarray:
    """Where each object's likely landmark lies, against the scene's mean."""
    if claim.pairs is None:
        return np.zeros((claim.situation.count, len(domain.coordinates)), np.float32)
    points = claim.situation.points(domain, claim.uses[0].aspect)
    points = points.transpose(1, 0, 2) if claim.inverted else points
    joint = (claim.pairs * claim.landmarks[0].shares).astype(np.float32)
    expected = (joint[:, None] @ points)[:, 0] / (joint.sum(axis=1)[:, None] + 1e-9)
    return (expected - expected.sum(axis=0) / len(expected)) / 2


def _of_scene(situation: Situation, domain: Domain, aspect: Aspect) -> np.ndarray:
    columns = _compared(domain, situation.points(domain, aspect), situation.view.rgb)
    return np.array(list(columns.values()), np.float32).T


def _compared(domain: Domain, points: np.ndarray, rgb: np.ndarray) -> Columns:
    coordinates = dict(zip(domain.coordinates, points.T, strict=True))
    if domain.role == "color":
        return _colors_compared(coordinates, rgb)
    return {**_above_mean(coordinates), **_ranks(coordinates)}


def _colors_compared(lab: Columns, rgb: np.ndarray) -> Columns:
    """More aspects of colour, and the contrast with look-alikes: "the darker one" is darker than
    the colour that it could be mistaken for, not than the rest."""
    value = rgb.max(axis=1) / 255
    saturation = 1 - rgb.min(axis=1) / np.maximum(255 * value, 1)
    chroma = np.hypot(lab["redness"], lab["yellowness"])
    aspects = {
        **lab,
        "chroma": chroma,
        "saturation": _SATURATION_STEPS * saturation,
        "value": _VALUE_STEPS * value,
    }
    points = np.array(list(lab.values())).T
    squared = ((points - points[:, None]) ** 2).sum(axis=2)
    np.fill_diagonal(squared, np.inf)
    alike = np.exp(-squared / (2 * _ALIKE**2))
    ranks = _ranks(aspects)
    hue = (lab["redness"] + 1j * lab["yellowness"]) / (chroma + _GREY)
    curves: dict[str, np.ndarray] = {}
    for harmonic in (1, 2, 3):
        turned = hue**harmonic
        curves |= {f"cos {harmonic} hue": turned.real, f"sin {harmonic} hue": turned.imag}
    curves |= {f"{name} squared": aspects[name] ** 2 / 4 for name in ("lightness", "chroma")}
    curves["has a look-alike"] = alike.max(axis=1)
    nearest = np.sqrt(squared.min(axis=1)).clip(max=_UNLIKE)
    curves["confusability"] = -_CONFUSABILITY_STEPS * np.log(nearest + _SAME)
    curves |= {f"{n} rank squared": ranks[f"{n} rank"] ** 2 for n in ("lightness", "chroma")}
    values = np.array(list(aspects.values()))
    contrasts = (alike * np.tanh(4 * (values[..., None] - values[:, None]))).sum(axis=2)
    contrasts /= np.maximum(1, alike.sum(axis=1))
    return {
        **_above_mean(aspects),
        **dict(zip(curves, _centred(curves), strict=True)),
        **ranks,
        **{f"{name} contrast": each for name, each in zip(aspects, contrasts, strict=True)},
    }


def _above_mean(columns: Columns) -> Columns:
    halved = _centred(columns) / 2
    return {f"{name} above mean": each for name, each in zip(columns, halved, strict=True)}


def _ranks(columns: Columns) -> Columns:
    """From −1 for the lowest to 1 for the highest."""
    values = np.array(list(columns.values()), np.float32) / (2 * _RANK_GRAIN)
    ahead = np.tanh(values[..., None] - values[:, None]).sum(axis=2) / max(1, values.shape[1] - 1)
    return {f"{name} rank": each for name, each in zip(columns, ahead, strict=True)}


def _centred(columns: Columns) -> np.ndarray:
    values = np.array(list(columns.values()))
    return values - values.mean(axis=1, keepdims=True)
