"""The equation that scores an object, as docs/method.md gives it.

    score(reading, object) = prior(reading) + Σ claims Σ features  weight × feature(claim, object)
    prior(reading)         = Σ features of the reading  weight × feature(reading)
    share(object)          = (1 − LAPSE) × Σ readings exp(score) / Σ all exp(score) + LAPSE / n
    exists                 = fit² / (fit² + none_threshold²)
    probability(object)    = exists × share(object)

A feature's weight is the sum of its weights in each context that the claim is in.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from grounding.listener._claims import MODES, OTHER_KINDS, Claim
from grounding.listener._comparisons import comparison_names, comparisons
from grounding.listener._features import FEATURES
from grounding.parsing import Context, Term, Vocabulary

LAPSE = 0.01  # the share of requests whose words say nothing true of the referent

_RARITIES = (6, 25)  # uses under which words share a weight for being rare
_STRETCH, _LAST_STRETCH = 3, 3  # meaningful words in each stretch of an utterance; how many count
_CONDITION = re.compile(rf"(({'|'.join(MODES)}), )?word .+|under \d+ uses|on trial|late \d")


def claim_scores(claim: Claim) -> np.ndarray:
    """Σ weight × feature, for each object."""
    weights = weights_of(claim)
    return feature_values(claim, has_comparisons(weights)) @ weights


def prior(vocabulary: Vocabulary, features: Mapping[str, float]) -> float:
    return sum(reading_weight(vocabulary, name) * value for name, value in features.items())


def softmax(scores: np.ndarray) -> np.ndarray:
    """Readings × objects, summing to 1."""
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def shares(scores: np.ndarray) -> np.ndarray:
    return (1 - LAPSE) * softmax(scores).sum(axis=0) + LAPSE / scores.shape[1]


def exists(fit: float, none_threshold: float) -> float:
    """The probability that anything in view is meant."""
    return fit**2 / (fit**2 + none_threshold**2)


def feature_names(vocabulary: Vocabulary, kind: str) -> tuple[str, ...]:
    space = vocabulary.spaces.get(kind)
    return (*(each.name for each in FEATURES), *(comparison_names(space.domain) if space else ()))


def feature_values(claim: Claim, compared: bool = True) -> np.ndarray:
    """Objects × `feature_names`; without the comparisons unless `compared`."""
    if (values := claim.known.get("features")) is None:
        values = claim.known["features"] = np.zeros(
            (claim.situation.count, len(FEATURES)), np.float32
        )
        for at, feature in enumerate(FEATURES):
            if (found := feature.compute(claim)) is not None:
                values[:, at] = found
    space = claim.situation.vocabulary.spaces.get(claim.kind)
    if not (compared and space and space.domain.is_ordered):
        return values
    return np.concatenate([values, comparisons(claim, space.domain)], axis=1)


def contexts_of(claim: Claim) -> tuple[Context, ...]:
    """Its mode, and then whatever else these speakers may weigh apart."""
    if "contexts" not in claim.known:
        claim.known["contexts"] = _in_contexts(claim.kind, *_conditions(claim))
    return claim.known["contexts"]


@lru_cache(maxsize=4096)
def _in_contexts(kind: str, *conditions: str) -> tuple[Context, ...]:
    return tuple(Context(kind, condition) for condition in conditions)


def _conditions(claim: Claim) -> list[str]:
    mode, uses = claim.mode, claim.uses
    conditions = [mode]
    if mode != "ordinal":  # the second from the left is not further left than the others
        conditions += [f"word {key}" for use in uses for key in _sharing(claim, use.term)]
        conditions += [f"{mode}, word {use.term.key}" for use in uses if mode != "plain"]
    if mode == "plain" and uses and (sense := uses[0].term.attribute) and not sense.main.colors:
        conditions += [f"under {count} uses" for count in _RARITIES if 0 < sense.uses < count]
    if uses and uses[0].term.is_on_trial:
        conditions.append("on trial")
    if uses and uses[0].turn >= _STRETCH:  # what is said late may count for less
        conditions.append(f"late {min(uses[0].turn // _STRETCH, _LAST_STRETCH)}")
    return conditions


def _sharing(claim: Claim, term: Term) -> tuple[str, ...]:
    """The words whose weights a term has: its own, and those of its English translations. So a
    rare word for "grass green" is weighed much as the common one for "green" is."""
    names = claim.situation.vocabulary.grammar.translations.get(term.key, ())
    parts = dict.fromkeys(part for name in names for part in name.split() if part != term.key)
    return (*term.keys, *parts)


def is_condition(text: str) -> bool:
    """Whether `contexts_of` could give it."""
    return text in MODES or bool(_CONDITION.fullmatch(text))


def weights_of(claim: Claim) -> np.ndarray:
    """In the order of `feature_names`. The comparisons are left off if all of theirs are 0."""
    vocabulary, contexts = claim.situation.vocabulary, contexts_of(claim)
    return vocabulary.once(contexts, partial(_summed, vocabulary, contexts))


def has_comparisons(weights: np.ndarray) -> bool:
    return len(weights) > len(FEATURES)


def context_weights(vocabulary: Vocabulary, context: Context) -> np.ndarray:
    """As stored. One that is not has its feature's default in a mode, and is 0 elsewhere."""
    weights = {**_defaults(vocabulary, context), **vocabulary.feature_weights.get(context, {})}
    return np.array([weights.get(name, 0.0) for name in feature_names(vocabulary, context.kind)])


def reading_weight(vocabulary: Vocabulary, name: str) -> float:
    return vocabulary.reading_weights.get(name, 0.0)


def absolute_weights(vocabulary: Vocabulary) -> dict[Context, dict[str, float]]:
    """Every weight in use, with the defaults written out."""
    modes = [Context(kind, mode) for kind in (*vocabulary.spaces, *OTHER_KINDS) for mode in MODES]
    return {
        context: {**_defaults(vocabulary, context), **vocabulary.feature_weights.get(context, {})}
        for context in sorted({*modes, *vocabulary.feature_weights})
    }


def loosened(vocabulary: Vocabulary) -> Vocabulary:
    """With the weights from which training on free speech starts, where it has none of its own."""
    weights = absolute_weights(vocabulary)
    for context in weights.keys() - vocabulary.feature_weights.keys():
        for each in FEATURES:
            weights[context][each.name] = round(weights[context][each.name] * each.loosely, 3)
    return replace(vocabulary, feature_weights=weights)


def _defaults(vocabulary: Vocabulary, context: Context) -> dict[str, float]:
    if context.condition not in MODES:
        return {}
    space = vocabulary.spaces.get(context.kind)
    role = space.domain.role if space else context.kind.strip("()")
    return {each.name: round(each.default(role, context.condition), 3) for each in FEATURES}


def _summed(vocabulary: Vocabulary, contexts: Sequence[Context]) -> np.ndarray:
    weights = np.sum([context_weights(vocabulary, each) for each in contexts], axis=0)
    return weights if weights[len(FEATURES) :].any() else weights[: len(FEATURES)]
