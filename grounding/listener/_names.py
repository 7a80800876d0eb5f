"""How good a name a colour or a shape word is for each object, against the other names.

The only navy block is "the blue one", and a half-hidden cube is still a cube, since no other word
suits them much better. For any other word this is simply its applicability.
"""

from dataclasses import replace
from functools import partial, reduce

import numpy as np
from scipy.special import expit, logit

from grounding.listener._situation import Situation
from grounding.meaning import Aspect, Field, Sense
from grounding.parsing import Vocabulary

_LEAST, _MOST = 1e-4, 0.97  # of a colour's naming, so that what a lexicon has learned can move it
_RESTORED = 0.7  # the worth of a fit that an outline has only once it is mended
_NAMELESS = 0.05  # the applicability of the best name for a shape that has none
_DECISIVE = 5.0  # how much more it costs to be behind a common name that surely applies
_COMMON = 0.2  # of the uses of the most used noun
_SYNONYM = 0.5  # the share of a noun's field that another covers, from which it is no rival
_POWER = 1.6  # a name a third as good as the best is then as doubtful as an applicability of 0.17


def naming(situation: Situation, sense: Sense, aspect: Aspect = "") -> np.ndarray:
    """From 0 to 1."""
    mixture = situation.mixture(sense)
    if not any(_is_name(field) for each in mixture for field in each.fields):
        return situation.applicability(sense, aspect)

    def compute() -> np.ndarray:
        of_field = partial(_of_field, situation)
        products = (p * reduce(np.multiply, map(of_field, fields)) for p, fields, _ in mixture)
        return np.minimum(sum(products), 1)

    return situation.once((naming, sense), compute)


def fairness(situation: Situation, sense: Sense, aspect: Aspect = "") -> np.ndarray:
    """The naming, on the scale of an applicability: whether the word is a fair thing to say."""
    named = naming(situation, sense, aspect)
    return named**_POWER if _is_name(sense.main) else named


def _is_name(field: Field) -> bool:
    is_shape = field.domain.restore is not None and len(field.weights) > 0
    return bool(field.colors) or is_shape


def _of_field(situation: Situation, field: Field) -> np.ndarray:
    applies = situation.product((field,))
    if not (_is_name(field) and situation.is_measured(field.group)):
        return applies
    if field.is_denied:
        return 1 - _of_field(situation, replace(field, is_denied=False))
    judge = _of_color if field.colors else _of_shape
    named = situation.once((judge, field), partial(judge, situation, field))
    named = np.maximum(named, applies) if field.prototype else named
    return np.where(situation.lacks(field.domain), applies, named)


def _of_color(situation: Situation, field: Field) -> np.ndarray:
    named = situation.view.paints.naming(situation.vocabulary.color_model, field.colors)
    return expit(logit(named.clip(_LEAST, _MOST)) + situation.learned_log_odds(field))


def _of_shape(situation: Situation, field: Field) -> np.ndarray:
    vocabulary, domain = situation.vocabulary, field.domain
    space, points = vocabulary.spaces[field.group], situation.points(domain)

    def bases() -> np.ndarray:
        assert domain.restore is not None
        return space.basis(np.array([points, domain.restore(situation.view, points)], np.float32))

    basis = situation.once((_of_shape, domain), bases)  # as seen and as restored, by object
    own = expit(basis[..., : len(field.weights)] @ field.weights)
    weights, is_common = vocabulary.once((_rivals, field), partial(_rivals, vocabulary, field))
    rivals = expit(basis @ weights)
    best, common = (each.max(axis=2, initial=0) for each in (rivals, rivals[..., is_common]))
    behind = np.minimum(1, own / (common + 1e-9))
    seen, restored = own / (np.maximum(own, best) + _NAMELESS) * behind ** (_DECISIVE * common)
    return np.maximum(seen, _RESTORED * restored)


def _rivals(vocabulary: Vocabulary, field: Field) -> tuple[np.ndarray, np.ndarray]:
    """The nouns that mean something else: their weights as columns, and which are common."""
    space = vocabulary.spaces[field.group]
    basis = space.basis(space.centres)
    senses = vocabulary.attributes.values()
    nouns = [s for s in senses if s.group == field.group and not s.on_trial and _is_name(s.main)]
    others, uses = [each.main for each in nouns], np.array([each.uses for each in nouns])
    weights = np.zeros((basis.shape[1], 1 + len(others)))
    for column, each in zip(weights.T, (field, *others), strict=True):
        column[: len(each.weights)] = each.weights
    own, *theirs = expit(basis @ weights).T
    covered = np.array([np.minimum(own, each) @ own / (own @ own + 1e-9) for each in theirs])
    is_rival = covered < _SYNONYM
    return weights[:, 1:][:, is_rival], (uses >= _COMMON * uses.max(initial=0))[is_rival]
