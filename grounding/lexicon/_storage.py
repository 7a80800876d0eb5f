"""The lexicon's file: one JSON document, checked when it is read. docs/lexicon.md describes it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, PositiveFloat, ValidationError
from pydantic import Field as Constraint

from grounding._errors import InputError
from grounding._files import replacing
from grounding.association import Association
from grounding.lexicon._format1 import upgraded
from grounding.lexicon._stored_words import (
    Stored,
    StoredEvidence,
    StoredPrecedent,
    StoredSense,
    WordReader,
    stored_evidence,
    stored_precedent,
    stored_sense,
)
from grounding.listener import (
    CHOICES,
    OTHER_KINDS,
    absolute_weights,
    feature_names,
    is_condition,
    offset_features,
)
from grounding.meaning import BUILT_IN, Domain, Kind, Space
from grounding.parsing import (
    DEFAULT_NONE_THRESHOLD,
    DEFAULT_OK_THRESHOLD,
    DEFAULT_READING_WEIGHTS,
    SPACING,
    Context,
    Grammar,
    Vocabulary,
    is_reading_feature,
)
from sensors import WAVELET_SHAPE, SensorGroup
from sensors._perceived_groups import appearance_group, label_group

FORMAT = 2
_KIND = "lux-grounding lexicon"
_SHIPPED = {name: each.group for name, each in BUILT_IN.items()} | {"wavelet": WAVELET_SHAPE}

Contents = tuple[Vocabulary, dict[str, Association], dict[str, Any] | None]


class _Group(BaseModel):
    model_config = Stored.model_config

    source: Literal["built-in", "extra", "function"]
    version: int
    kind: Kind
    periods: list[float | None]
    model: str | None = None
    classes: list[str] = []
    coordinates: list[str] = []  # for the reader; a weight's name goes by them
    offset: list[float]
    scale: list[float]
    centres: list[list[float]]


class _Lexicon(BaseModel):
    model_config = Stored.model_config

    grammar: Grammar | str  # a code stands for the shipped file
    names_colors: bool
    borrows_colors: bool
    none_threshold: PositiveFloat = DEFAULT_NONE_THRESHOLD
    harmless_unknown: float = Constraint(0.0, ge=0, le=1)
    ok_threshold: float = Constraint(DEFAULT_OK_THRESHOLD, gt=0.5, le=1)
    groups: dict[str, _Group]
    attributes: dict[str, StoredSense]
    relations: dict[str, StoredSense]
    fillers: list[str]
    evidence: dict[str, StoredEvidence] = {}
    place_weights: dict[str, dict[str, float]] = {}  # by context and feature
    spacing: PositiveFloat = SPACING
    precedents: list[StoredPrecedent] = []
    forgotten: list[str] = []
    feature_weights: dict[str, dict[str, dict[str, float]]] = {}  # by kind, condition and feature
    reading_weights: dict[str, float] = {}
    words: list[Association] = []
    sounds: dict[str, Any] | None = None


def write_lexicon(path: Path, contents: Contents, *, is_built_in: bool = False) -> None:
    """The built-in lexicon learns no weights. It ships with the code, and follows its defaults and
    its language file; any other holds its own copy of both."""
    vocabulary, words, sounds = contents
    weights: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for context, named in absolute_weights(vocabulary).items():
        weights[context.kind][context.condition] = named
    own = {
        "grammar": vocabulary.grammar.model_dump(),
        "none_threshold": vocabulary.none_threshold,
        "harmless_unknown": vocabulary.harmless_unknown,
        "ok_threshold": vocabulary.ok_threshold,
        "place_weights": vocabulary.place_weights,
        "spacing": vocabulary.spacing,
        "feature_weights": weights,
        "reading_weights": dict(sorted(vocabulary.reading_weights.items())),
    }
    taught = {
        "evidence": {word: stored_evidence(each) for word, each in vocabulary.evidence.items()},
        "precedents": list(map(stored_precedent, vocabulary.precedents)),
        "forgotten": sorted(vocabulary.forgotten),
    }
    document = {
        "kind": _KIND,
        "format": FORMAT,
        **({"grammar": vocabulary.grammar.language} if is_built_in else own),
        "names_colors": vocabulary.names_colors,
        "borrows_colors": vocabulary.borrows_colors,
        "groups": {name: _stored_group(space) for name, space in vocabulary.spaces.items()},
        "attributes": {w: stored_sense(s) for w, s in sorted(vocabulary.attributes.items())},
        "relations": {w: stored_sense(s) for w, s in sorted(vocabulary.relations.items())},
        "fillers": sorted(vocabulary.fillers),
        **{key: value for key, value in taught.items() if value},
        "words": [row.to_dict() for row in words.values()],
        "sounds": sounds,
    }
    text = json.dumps(document, default=_listed, allow_nan=False, separators=(",", ":"))
    with replacing(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")


def _listed(values: np.ndarray) -> list[Any]:
    # Through text, so that a float32 is written with the digits that it has.
    return values.astype(str).astype(float).tolist()


def _stored_group(space: Space) -> dict[str, Any]:
    group = space.domain.group
    own_source = "extra" if space.reads_extra else "function"
    perceived = {key: value for key in ("model", "classes") if (value := getattr(group, key))}
    return {
        "source": "built-in" if perceived or _SHIPPED.get(group.name) == group else own_source,
        **perceived,
        "version": group.version,
        "kind": space.domain.kind,
        "periods": group.periods,
        "coordinates": space.domain.coordinates if space.domain.is_ordered else [],
        "offset": space.offset,
        "scale": space.scale,
        "centres": space.centres,
    }


def read_lexicon(path: Path, own_groups: Iterable[SensorGroup]) -> Contents:
    try:
        document = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not a lexicon: {error.msg}") from error
    except (UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not a lexicon, which is JSON in UTF-8") from error
    if not isinstance(document, dict) or document.get("kind") != _KIND:
        raise InputError(f"{path}: not a lexicon; `grounding learn` makes one")
    if document.get("format") not in (1, FORMAT):
        raise InputError(
            f"{path}: lexicon format {document.get('format')!r} is unknown or newer than this "
            f"version reads ({FORMAT}); upgrade lux-grounding"
        )
    groups = {group.name: group for group in own_groups}
    try:
        if document["format"] == 1:
            document = upgraded(document, {**_SHIPPED, **groups})
        return _contents(_Lexicon.model_validate(document), groups)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: a damaged lexicon: {place}: {first['msg']}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _contents(stored: _Lexicon, own_groups: Mapping[str, SensorGroup]) -> Contents:
    senses = (*stored.attributes.values(), *stored.relations.values())
    used = {name for sense in senses for name in sense.groups}
    spaces = {
        name: _space(name, group, own_groups)
        for name, group in stored.groups.items()
        if name in used or name in own_groups or group.source != "function"
    }
    if unknown := [name for name in stored.reading_weights if not is_reading_feature(name)]:
        raise InputError(f"reading_weights names an unknown feature, {unknown[0]!r}")
    read = WordReader(spaces)
    vocabulary = Vocabulary(
        Grammar.of(stored.grammar) if isinstance(stored.grammar, str) else stored.grammar,
        spaces,
        {word: read.sense(word, sense, False) for word, sense in stored.attributes.items()},
        {word: read.sense(word, sense, True) for word, sense in stored.relations.items()},
        frozenset(stored.fillers),
        stored.names_colors,
        stored.borrows_colors,
        {
            Context(kind, condition): weights
            for kind, conditions in stored.feature_weights.items()
            for condition, weights in conditions.items()
            if kind in spaces or kind not in stored.groups
        },
        {**DEFAULT_READING_WEIGHTS, **stored.reading_weights},
        stored.none_threshold,
        harmless_unknown=stored.harmless_unknown,
        ok_threshold=stored.ok_threshold,
        place_weights=stored.place_weights,
        spacing=stored.spacing,
        evidence={word: read.evidence(word, each) for word, each in stored.evidence.items()},
        precedents=tuple(map(read.precedent, stored.precedents)),
        forgotten=frozenset(stored.forgotten),
    )
    _check_weights(vocabulary)
    return vocabulary, {row.word: row for row in stored.words}, stored.sounds


def _check_weights(vocabulary: Vocabulary) -> None:
    named = {name for weights in vocabulary.place_weights.values() for name in weights}
    if named and (strays := named - {*CHOICES, *offset_features()[0]}):
        raise InputError(f"place_weights names an unknown feature, {min(strays)!r}")
    kinds = {kind: feature_names(vocabulary, kind) for kind in (*vocabulary.spaces, *OTHER_KINDS)}
    for (kind, condition), weights in vocabulary.feature_weights.items():
        if kind not in kinds:
            raise InputError(
                f"feature_weights names an unknown group, {kind!r}; it has {', '.join(kinds)}"
            )
        if not is_condition(condition):
            raise InputError(f"feature_weights.{kind} names an unknown context, {condition!r}")
        if unknown := [name for name in weights if name not in kinds[kind]]:
            raise InputError(
                f"feature_weights.{kind}.{condition} names an unknown feature, {unknown[0]!r}; "
                f"this group has {', '.join(kinds[kind])}"
            )


def _space(name: str, stored: _Group, own_groups: Mapping[str, SensorGroup]) -> Space:
    if stored.source == "extra":
        group: SensorGroup | None = SensorGroup.from_extra(name, stored.periods)
    elif stored.model is not None:
        group = appearance_group(stored.model, len(stored.periods))
    elif stored.classes:
        group = label_group(stored.classes)
    else:
        group = (_SHIPPED if stored.source == "built-in" else own_groups).get(name)
    if group is None and stored.source == "built-in":
        raise InputError(
            f"{name!r} is an unknown group; the built-in ones are {', '.join(_SHIPPED)}"
        )
    if group is None:
        raise InputError(
            f"its words need your sensor group {name!r}: pass it to Lexicon.load(groups=…)"
        )
    if (group.version, list(group.periods)) != (stored.version, stored.periods):
        raise InputError(
            f"learned over version {stored.version} of sensor group {name!r}, "
            "which differs from this one"
        )
    is_built_in = name in BUILT_IN and stored.source == "built-in"
    domain = BUILT_IN[name] if is_built_in else Domain.plain(group, stored.kind)
    width = len(domain.coordinates)
    if any(len(each) != width for each in (stored.offset, stored.scale, *stored.centres)):
        raise InputError(f"a damaged lexicon: group {name!r} has {width} coordinates")
    offset, scale = np.array([stored.offset, stored.scale], np.float32)
    centres = np.array(stored.centres, np.float32).reshape(-1, width)
    return Space(domain, offset, scale, centres, stored.source == "extra")
