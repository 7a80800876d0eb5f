"""Why the listener answered as it did: each word's fit, and every number in the equation."""

from collections.abc import Iterator

import numpy as np

from grounding.listener import _equation as equation
from grounding.listener._claims import Match
from grounding.listener._interpretation import Interpretation
from grounding.listener._resolution import Calculation, Summand, WordEvidence
from grounding.listener._situation import Situation
from grounding.parsing import spell_out
from sensors import Scene


def word_evidence(scene: Scene, match: Match, role: str = "target") -> Iterator[WordEvidence]:
    for claim in match.claims:
        if not claim.uses:
            continue
        term = claim.uses[0].term
        is_tie = bool(claim.landmarks or claim.uses[0].person)
        sense = (term.relation if is_tie else None) or term.attribute
        yield WordEvidence(
            claim.words,
            sense.group if sense else None,
            "relation" if is_tie else role,
            {o.id: round(float(t), 3) for o, t in zip(scene.objects, claim.truth, strict=True)},
        )
        for landmark in claim.landmarks:
            yield from word_evidence(scene, landmark, "landmark")


def calculation(
    situation: Situation, found: Interpretation, fit: float, exists: float
) -> Calculation:
    """Every summand of the likeliest reading's score, and the totals of all readings."""
    vocabulary = situation.vocabulary
    order = np.argsort(-found.joint().sum(axis=1), kind="stable").tolist()
    everywhere = np.ones(situation.count)
    summands = [
        Summand("(reading)", name, weight, value * everywhere)
        for name, value in found.reading_features(order[0]).items()
        if value and (weight := equation.reading_weight(vocabulary, name))
    ]
    for claim in found.targets[order[0]].claims:
        weights = equation.weights_of(claim)
        values = equation.feature_values(claim, equation.has_comparisons(weights))
        names = equation.feature_names(vocabulary, claim.kind)
        summands += [
            Summand(claim.words or claim.kind, name, float(weight), column)
            for name, weight, column in zip(names, weights, values.T, strict=False)
            if weight and column.any()
        ]
    rest = found.scores[order[0]] - sum(each.weight * each.values for each in summands)
    if np.abs(rest).max() > 1e-3:
        summands.append(Summand("(conversation)", "candidate", 1.0, rest))
    return Calculation(
        [each.id for each in situation.view.scene.objects],
        summands,
        [spell_out(found.readings[number].target) for number in order],
        found.scores[order],
        equation.LAPSE,
        fit,
        vocabulary.none_threshold,
        exists,
    )
