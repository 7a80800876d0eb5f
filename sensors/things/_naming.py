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
_SURE = 0.5  # the probability from which an object is called by a name


def texts() -> list[str]:
    return list(nouns().index)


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
    elif (head := noun.split()[-1]) in listed.index:  # a coffee mug is a mug
        broader = listed.covers[:, listed.index[head]]
    fitting = logsumexp(np.column_stack([own, logits[:, kinds]]), axis=1)
    return fitting - logsumexp(logits[:, ~kinds & ~broader], axis=1)


def names(scene: Scene) -> list[list[str]]:
    """For each object, the listed nouns that probably fit it, from the most particular."""
    listed = nouns()
    shares = softmax(_SCALE * _pictures(scene) @ _usual(ENCODER.name).T, axis=1)
    fitting = shares @ listed.covers.T
    rivals = 1 - shares @ (listed.covers | listed.covers.T).T
    order = listed.covers.sum(axis=1).argsort(kind="stable")
    is_sure = (fitting >= _SURE * (fitting + rivals)) & (fitting >= _SURE / 2)
    return [[listed.names[at] for at in order if row[at]] for row in is_sure]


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
