"""Making room for a detector's classes, which come to light one scene at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from grounding.meaning import Domain, Field, Observation, Precedent, Sense, Space
from grounding.parsing import Vocabulary
from sensors._perceived_groups import LABEL, label_group

Shown = TypeVar("Shown", Observation, Precedent)


def classes_of(vocabulary: Vocabulary) -> Sequence[str]:
    return vocabulary.spaces[LABEL].domain.group.classes if LABEL in vocabulary.spaces else ()


def with_classes(vocabulary: Vocabulary, classes: Iterable[str]) -> Vocabulary:
    """With a dimension of `label` for each of these, in their order, and then for its others."""
    old = list(classes_of(vocabulary))
    new = list(dict.fromkeys((*classes, *old)))
    if not old or new == old:
        return vocabulary
    domain, places = Domain.plain(label_group(new)), [new.index(each) for each in old]

    def moved(values: np.ndarray, others: float | np.ndarray = 0.0) -> np.ndarray:
        wider = np.full((*values.shape[:-1], len(new)), others, values.dtype)
        wider[..., places] = values
        return wider

    def field_of(field: Field) -> Field:
        if field.group != LABEL:
            return field
        weights, near = field.weights, field.prototype
        if len(weights):
            weights = np.concatenate([weights[:1], moved(weights[1 : 1 + len(old)])])
        if near:
            near = replace(
                near, centre=moved(near.centre), metric=moved(near.metric, near.metric.max())
            )
        return replace(field, domain=domain, weights=weights, prototype=near, axis=None)

    def sense_of(sense: Sense) -> Sense:
        held = tuple(h._replace(fields=tuple(map(field_of, h.fields))) for h in sense.hypotheses)
        return replace(sense, fields=tuple(map(field_of, sense.fields)), hypotheses=held)

    def table_of(table: Shown) -> Shown:
        # An unmeasured object stays so in every dimension.
        rows = {
            n: moved(v, 0 * v[:, :1]) if n == LABEL else v for n, v in table.coordinates.items()
        }
        return replace(table, coordinates=rows)

    space = vocabulary.spaces[LABEL]
    wider = Space(
        domain, moved(space.offset), moved(space.scale, space.scale[0]), moved(space.centres)
    )
    return replace(
        vocabulary,
        spaces={**vocabulary.spaces, LABEL: wider},
        attributes={word: sense_of(sense) for word, sense in vocabulary.attributes.items()},
        evidence={
            word: replace(
                each,
                observations=tuple(map(table_of, each.observations)),
                known=each.known and sense_of(each.known),
            )
            for word, each in vocabulary.evidence.items()
        },
        precedents=tuple(map(table_of, vocabulary.precedents)),
    )
