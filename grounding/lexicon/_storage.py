"""The lexicon's file: one JSON document, checked when it is read."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from grounding._errors import InputError
from grounding._files import replacing
from grounding.language import Grammar
from grounding.lexicon._association import Association
from grounding.meaning import Sense, Space, Vocabulary
from sensors import GROUPS, WAVELET_SHAPE, SensorGroup

FORMAT = 1
_KIND = "lux-grounding lexicon"
_SHIPPED = {**GROUPS, WAVELET_SHAPE.name: WAVELET_SHAPE}

Contents = tuple[Vocabulary, dict[str, Association], dict[str, Any] | None]


class _Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Space(_Stored):
    source: str  # "built-in", "extra" or "function"
    version: int
    periods: list[float | None]
    offset: list[float]
    scale: list[float]
    centres: list[list[float]]


class _Sense(_Stored):
    group: str
    weights: list[float]
    colors: dict[str, float]
    trust: float
    axis: list[float] | None
    uses: float
    place: float
    on_trial: bool = False


class _Lexicon(_Stored):
    grammar: Grammar
    names_colors: bool
    borrows_colors: bool
    doubt: float
    groups: dict[str, _Space]
    attributes: dict[str, _Sense]
    relations: dict[str, _Sense]
    fillers: list[str]
    preferences: dict[str, list[float]]
    habits: dict[str, float]
    words: list[Association]
    sounds: dict[str, Any] | None


def write_lexicon(
    path: Path,
    vocabulary: Vocabulary,
    words: Mapping[str, Association],
    sounds: dict[str, Any] | None,
) -> None:
    document = {
        "kind": _KIND,
        "format": FORMAT,
        "grammar": vocabulary.grammar.model_dump(),
        "names_colors": vocabulary.names_colors,
        "borrows_colors": vocabulary.borrows_colors,
        "doubt": vocabulary.doubt,
        "groups": {name: _stored_space(space) for name, space in vocabulary.spaces.items()},
        "attributes": {word: vars(sense) for word, sense in sorted(vocabulary.attributes.items())},
        "relations": {word: vars(sense) for word, sense in sorted(vocabulary.relations.items())},
        "fillers": sorted(vocabulary.fillers),
        "preferences": dict(sorted(vocabulary.preferences.items())),
        "habits": dict(sorted(vocabulary.habits.items())),
        "words": [row.to_dict() for row in words.values()],
        "sounds": sounds,
    }
    text = json.dumps(document, default=_listed, allow_nan=False, separators=(",", ":"))
    with replacing(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")


def _listed(values: np.ndarray) -> list[Any]:
    # Through text, so that a float32 is written with the digits that it has.
    return values.astype(str).astype(float).tolist()


def _stored_space(space: Space) -> dict[str, Any]:
    group = space.group
    return {
        "source": "built-in"
        if _SHIPPED.get(group.name) == group
        else "extra"
        if space.reads_extra
        else "function",
        "version": group.version,
        "periods": group.periods,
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
    if document.get("format") != FORMAT:
        raise InputError(
            f"{path}: lexicon format {document.get('format')!r} is unknown or newer than this "
            f"version reads ({FORMAT}); upgrade lux-grounding"
        )
    try:
        return _contents(_Lexicon.model_validate(document), {g.name: g for g in own_groups})
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: a damaged lexicon: {place}: {first['msg']}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _contents(stored: _Lexicon, own_groups: Mapping[str, SensorGroup]) -> Contents:
    used = {sense.group for sense in (*stored.attributes.values(), *stored.relations.values())}
    spaces = {
        name: _space(name, space, own_groups)
        for name, space in stored.groups.items()
        if name in used or name in own_groups or space.source != "function"
    }
    vocabulary = Vocabulary(
        stored.grammar,
        spaces,
        {word: _sense(word, sense, spaces, False) for word, sense in stored.attributes.items()},
        {word: _sense(word, sense, spaces, True) for word, sense in stored.relations.items()},
        frozenset(stored.fillers),
        stored.names_colors,
        stored.borrows_colors,
        {key: np.array(weights) for key, weights in stored.preferences.items()},
        stored.habits,
        stored.doubt,
    )
    return vocabulary, {row.word: row for row in stored.words}, stored.sounds


def _space(name: str, stored: _Space, own_groups: Mapping[str, SensorGroup]) -> Space:
    if stored.source == "extra":
        group: SensorGroup | None = SensorGroup.from_extra(name, stored.periods)
    else:
        group = (_SHIPPED if stored.source == "built-in" else own_groups).get(name)
    if group is None:
        raise InputError(
            f"its words need your sensor group {name!r}: pass it to Lexicon.load(groups=…)"
        )
    if (group.version, list(group.periods)) != (stored.version, stored.periods):
        raise InputError(
            f"learned over version {stored.version} of sensor group {name!r}, "
            "which differs from this one"
        )
    offset, scale = np.array([stored.offset, stored.scale], np.float32)
    centres = np.array(stored.centres, np.float32).reshape(-1, len(offset))
    return Space(group, offset, scale, centres, stored.source == "extra")


def _sense(word: str, stored: _Sense, spaces: Mapping[str, Space], pairwise: bool) -> Sense:
    space = spaces.get(stored.group)
    if (
        space is None
        or space.group.pairwise != pairwise
        or len(stored.weights) > 1 + sum(space.centres.shape)
        or (stored.axis is not None and len(stored.axis) != len(space.offset))
    ):
        raise InputError(f"a damaged lexicon: {word!r} does not fit its group {stored.group!r}")
    axis = None if stored.axis is None else np.array(stored.axis)
    return Sense(**{**dict(stored), "weights": np.array(stored.weights), "axis": axis})
