"""A word's sense and its lessons, as the lexicon's file holds them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveFloat
from pydantic import Field as Constraint

from grounding._errors import InputError
from grounding.meaning import (
    Evidence,
    Field,
    Hypothesis,
    Observation,
    Precedent,
    Prototype,
    Sense,
    Space,
)

Share = Annotated[float, Constraint(ge=0, le=1)]
Channel = Annotated[int, Constraint(ge=0, le=255)]
Rows = dict[str, list[list[float] | None]]  # by group and object; null where unmeasured


class Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Prototype(Stored):
    centre: list[float]
    metric: list[float]
    radii: list[PositiveFloat] = Constraint(min_length=1)
    shares: list[Share]
    is_open: bool = False


class _Field(Stored):
    model_config = ConfigDict(extra="forbid")

    weights: list[float] = []
    colors: dict[str, float] = {}
    color_weight: float = 1.0
    axis: list[float] | None = None
    prototype: _Prototype | None = None
    is_denied: bool = False


class _Hypothesis(Stored):
    probability: PositiveFloat
    fields: list[tuple[str, _Field]] = Constraint(min_length=1)  # each with its group
    is_thing: bool = False


class StoredSense(Stored):
    fields: dict[str, _Field] = Constraint(min_length=1)  # by group, the main one first
    uses: float = 0.0
    order: float = 0.5
    on_trial: bool = False
    hypotheses: list[_Hypothesis] = []

    @property
    def groups(self) -> set[str]:
        return {*self.fields, *(name for each in self.hypotheses for name, _ in each.fields)}


class _Observation(Stored):
    coordinates: Rows
    rgb: list[tuple[Channel, Channel, Channel]] = Constraint(min_length=1)
    rivals: list[Share]
    is_denied: bool = False
    company: tuple[str, ...] = ()
    named: tuple[str, ...] = ()


class StoredEvidence(Stored):
    observations: list[_Observation] = []
    count: int = 0
    is_relation: bool = False
    known: StoredSense | None = None
    trust: Share = 1.0
    meaningless: Share = 0.0
    forms: tuple[str, ...] = ()
    definition: str = ""
    confirmed: str | None = None


class StoredPrecedent(Stored):
    phrase: str
    coordinates: Rows
    is_denied: bool = False


def stored_sense(sense: Sense) -> dict[str, Any]:
    hypotheses = [
        {**each._asdict(), "fields": [(f.group, _stored_field(f)) for f in each.fields]}
        for each in sense.hypotheses
    ]
    return {
        **_named(sense, StoredSense, but="hypotheses"),
        "fields": {field.group: _stored_field(field) for field in sense.fields},
        **({"hypotheses": hypotheses} if hypotheses else {}),
    }


def stored_evidence(evidence: Evidence) -> dict[str, Any]:
    return {
        **_named(evidence, StoredEvidence),
        "known": evidence.known and stored_sense(evidence.known),
        "observations": [
            {**_named(each, _Observation), "coordinates": _rows(each), "rgb": each.rgb.tolist()}
            for each in evidence.observations
        ],
    }


def stored_precedent(precedent: Precedent) -> dict[str, Any]:
    return {**_named(precedent, StoredPrecedent), "coordinates": _rows(precedent)}


def _named(source: object, model: type[Stored], but: str = "") -> dict[str, Any]:
    return {name: getattr(source, name) for name in model.model_fields if name != but}


def _stored_field(field: Field) -> dict[str, Any]:
    stored = _named(field, _Field, but="prototype")
    if not field.is_denied:
        del stored["is_denied"]
    return stored | ({"prototype": _named(field.prototype, _Prototype)} if field.prototype else {})


def _rows(source: Observation | Precedent) -> dict[str, list[np.ndarray | None]]:
    return {
        name: [None if np.isnan(row).any() else row for row in rows]
        for name, rows in source.coordinates.items()
    }


class WordReader:
    """Checks stored words against the lexicon's groups."""

    def __init__(self, spaces: Mapping[str, Space]) -> None:
        self._spaces = spaces

    def sense(self, word: str, stored: StoredSense, pairwise: bool) -> Sense:
        read: list[tuple[tuple[str, _Field], Field]] = []  # hypotheses share most of their fields

        def field(entry: tuple[str, _Field]) -> Field:
            if (same := next((field for known, field in read if known == entry), None)) is None:
                read.append((entry, same := self._field(word, *entry, pairwise)))
            return same

        hypotheses = tuple(
            Hypothesis(each.probability, tuple(map(field, each.fields)), each.is_thing)
            for each in stored.hypotheses
        )
        fields = tuple(map(field, stored.fields.items()))
        return Sense(**{**dict(stored), "fields": fields, "hypotheses": hypotheses})

    def evidence(self, word: str, stored: StoredEvidence) -> Evidence:
        observations = []
        for each in stored.observations:
            if len(each.rivals) != len(each.rgb):
                raise InputError(f"a damaged lexicon: a lesson of {word!r} miscounts its objects")
            arrays = {
                "coordinates": self._coordinates(word, each.coordinates, len(each.rgb)),
                "rgb": np.array(each.rgb, np.uint8),
                "rivals": np.array(each.rivals),
            }
            observations.append(Observation(**{**dict(each), **arrays}))
        known = self.sense(word, stored.known, stored.is_relation) if stored.known else None
        return replace(Evidence(**dict(stored)), known=known, observations=tuple(observations))

    def precedent(self, stored: StoredPrecedent) -> Precedent:
        count = max(map(len, stored.coordinates.values()), default=0)
        coordinates = self._coordinates(stored.phrase, stored.coordinates, count)
        return Precedent(stored.phrase, coordinates, stored.is_denied)

    def _coordinates(self, word: str, stored: Rows, count: int) -> dict[str, np.ndarray]:
        found = {}
        for name in (name for name in stored if name in self._spaces):
            width = len(self._spaces[name].domain.coordinates)
            rows = [[np.nan] * width if row is None else row for row in stored[name]]
            if len(rows) != count or any(len(row) != width for row in rows):
                raise InputError(f"a damaged lexicon: a lesson of {word!r} does not fit {name!r}")
            found[name] = np.array(rows, np.float32)
        return found

    def _field(self, word: str, name: str, stored: _Field, pairwise: bool) -> Field:
        if (space := self._spaces.get(name)) is None:
            raise InputError(
                f"{word!r} is about an unknown group, {name!r}; it has {', '.join(self._spaces)}"
            )
        near, width = stored.prototype, len(space.domain.coordinates)
        if (
            space.domain.pairwise != pairwise
            or len(stored.weights) > 1 + sum(space.centres.shape)
            or (stored.axis is not None and len(stored.axis) != len(space.offset))
            or (near and not len(near.centre) == len(near.metric) == width)
            or (near and len(near.radii) != len(near.shares))
        ):
            raise InputError(f"a damaged lexicon: {word!r} does not fit its group {name!r}")
        prototype = None
        if near:
            lists: dict[str, Any] = {k: np.array(v) for k, v in near if isinstance(v, list)}
            prototype = Prototype(**lists, is_open=near.is_open)
        axis = None if stored.axis is None else np.array(stored.axis)
        arrays = {"weights": np.array(stored.weights), "axis": axis, "prototype": prototype}
        return Field(space.domain, **{**dict(stored), **arrays})
