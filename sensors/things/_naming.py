"""How well a noun fits each object's picture, and what each object is called.

A noun competes with the listed ones in a softmax, which is better calibrated than SigLIP's own
sigmoid. Its kinds count for it ("apple" for "fruit"), and its more general names do not compete.
"""

from functools import cache, lru_cache

import numpy as np
from scipy.special import logsumexp, softmax

from sensors._scene import Scene
from sensors.things._encoder import encoder
from sensors.things._models import ENCODER
from sensors.things._nouns import nouns
from sensors.things._text import embeddings, unit

_SCALE = 112.0  # from cosines to logits; about what SigLIP's models have learned
_SURE, _LIKELY = 0.75, 0.3  # probabilities from which an object is called by a name
COLORS = (
    *("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown"),
    *("black", "white", "grey"),
)


def texts() -> list[str]:
    return list(nouns().index)


def color_texts() -> list[str]:
    return [f"a {color} object" for color in COLORS]


def can_name(scene: Scene) -> bool:
    """Whether its objects were embedded by the model in use. No file can choose that model."""
    models = {each.appearance_model for each in scene.objects if each.appearance is not None}
    if not models or models != {ENCODER.name}:
        return False
    widths = {len(each.appearance) for each in scene.objects if each.appearance is not None}
    return widths == {_listed(ENCODER.name).shape[1]}


def log_odds(scene: Scene, noun: str) -> np.ndarray:
    """For each object, that the noun fits it and no other listed noun does. NaN if unembedded."""
    listed, pictures = nouns(), _pictures(scene)
    logits = _SCALE * pictures @ _usual(ENCODER.name).T
    own = _SCALE * pictures @ _embedding(ENCODER.name, noun)
    kinds = broader = np.zeros(len(listed.names), bool)
    if noun in listed.index:
        kinds, broader = listed.covers[listed.index[noun]], listed.covers[:, listed.index[noun]]
    elif (head := noun.partition(" of ")[0].split()[-1]) in listed.index:  # a tea mug is a mug
        broader = listed.covers[:, listed.index[head]]
    fitting = logsumexp(np.column_stack([own, logits[:, kinds]]), axis=1)
    return fitting - logsumexp(logits[:, ~kinds & ~broader], axis=1)


def names(scene: Scene) -> list[list[str]]:
    """What each object may be called, the best name first: a particular one if that is sure, then
    the everyday one, then a general one. "Mustard bottle", "bottle", "container"."""
    listed = nouns()
    shares = softmax(_SCALE * _pictures(scene) @ _usual(ENCODER.name).T, axis=1)
    levels = ((listed.is_particular, _SURE), (listed.is_basic, _LIKELY), (listed.is_general, _SURE))
    return [
        [
            listed.names[(row * level).argmax()]
            for level, least in levels
            if max(row * level) > least
        ]
        for row in shares @ listed.covers.T
    ]


def color_shares(scene: Scene) -> dict[str, np.ndarray]:
    """For each basic colour word, the probability that it is the one for each object. People call
    a box of many colours red, and a white mug white in any light; its mean colour is neither."""
    shares = softmax(_SCALE * _pictures(scene) @ _colors(ENCODER.name).T, axis=1)
    return dict(zip(COLORS, shares.T, strict=True))


@cache
def _colors(model: str) -> np.ndarray:
    return embeddings(ENCODER, color_texts(), encoder().texts)


def _pictures(scene: Scene) -> np.ndarray:
    missing = np.full(_listed(ENCODER.name).shape[1], np.nan)
    vectors = [missing if each.appearance is None else each.appearance for each in scene.objects]
    return unit(np.array(vectors))


@cache
def _listed(model: str) -> np.ndarray:
    return embeddings(ENCODER, texts(), encoder().texts)


@cache
def _usual(model: str) -> np.ndarray:
    return np.array([_embedding(model, name.lower()) for name in nouns().names])


@lru_cache(maxsize=10_000)
def _embedding(model: str, noun: str) -> np.ndarray:
    if noun in nouns().index:
        return _listed(model)[texts().index(noun)]
    return encoder().texts([noun])[0]
