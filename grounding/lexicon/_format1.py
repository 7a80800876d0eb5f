"""The migration of a lexicon from format 1, whose weights were unnamed differences from constants.

`format1.toml` holds those constants and the order of the columns. It never changes.
"""

import tomllib
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from grounding._errors import InputError
from grounding.listener import FEATURES
from grounding.meaning import Domain
from grounding.parsing import Grammar
from sensors import SensorGroup

Document = dict[str, Any]

_DEGREES = ("more", "most", "less", "relatively", "hedge")
_MODES = ("plain", "ordinal", "not", *_DEGREES, *(f"not {degree}" for degree in _DEGREES))


class _Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, extra="allow")


class _Group(_Stored):
    periods: list[float | None]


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
    doubt: float
    groups: dict[str, _Group]
    attributes: dict[str, _Sense]
    relations: dict[str, _Sense]
    preferences: dict[str, list[float]]
    habits: dict[str, float]


def upgraded(document: Document, groups: Mapping[str, SensorGroup]) -> Document:
    """The same lexicon in format 2. `groups` give the names of their dimensions."""
    stored = _Lexicon.model_validate(document)
    frozen = tomllib.loads(Path(__file__).with_name("format1.toml").read_text("utf-8"))
    reading = frozen["reading"]
    return {
        **document,
        "grammar": _with_shipped_words(stored),
        "none_threshold": stored.doubt,
        "groups": {
            name: {**group.model_dump(), "kind": "circular" if any(group.periods) else "linear"}
            for name, group in stored.groups.items()
        },
        "attributes": {word: _sense(each) for word, each in stored.attributes.items()},
        "relations": {word: _sense(each) for word, each in stored.relations.items()},
        "feature_weights": _feature_weights(stored, groups, frozen),
        "reading_weights": reading
        | {name: round(reading.get(name, 0) + each, 4) for name, each in stored.habits.items()},
    }


def _sense(stored: _Sense) -> Document:
    field = stored.model_dump(include={"weights", "colors", "axis"})
    return {
        "fields": {stored.group: {**field, "color_weight": stored.trust}},
        "uses": stored.uses,
        "order": stored.place,
        "on_trial": stored.on_trial,
    }


def _with_shipped_words(stored: _Lexicon) -> Grammar:
    """Format 1 knew no verbs of action and no prohibitions. A lexicon that has closed classes gains
    its language's, apart from the words to which it gives a meaning."""
    if not stored.grammar.classes:
        return stored.grammar
    meaningful = {*stored.attributes, *stored.relations}
    return stored.grammar.extended(Grammar.of(stored.grammar.language), without=meaningful)


def _feature_weights(
    stored: _Lexicon, groups: Mapping[str, SensorGroup], frozen: Document
) -> Document:
    weights: defaultdict[str, defaultdict[str, dict[str, float]]]
    weights = defaultdict(lambda: defaultdict(dict))
    for kind in (*stored.groups, "(person)", "(between)", "(than)", "(number)"):
        for mode in _MODES:
            defaults = _defaults(kind, mode, frozen)
            weights[kind][mode] = {feature.name: 0.0 for feature in FEATURES}
            weights[kind][mode] |= zip(frozen["features"], defaults, strict=True)
    for key, differences in stored.preferences.items():
        kind, condition = _context(key)
        names = frozen["features"]
        if kind in stored.groups:
            names = [*names, *_comparisons(kind, stored.groups[kind], groups, frozen)]
        if len(names) != len(differences) and (kind in groups or kind not in stored.groups):
            raise InputError(f"a damaged lexicon: preferences.{key} needs {len(names)} numbers")
        named = weights[kind][condition]
        for name, difference in zip(names, differences, strict=False):
            named[name] = round(named.get(name, 0) + difference, 4)
    return weights


def _defaults(kind: str, mode: str, frozen: Document) -> list[float]:
    degree = mode.removeprefix("not ")
    if degree in frozen["graded"]:
        usual = frozen["graded"][degree]
        return usual if mode == "ordinal" else frozen["graded_shade"].get(kind, usual)
    plain = frozen["plain"].get(kind, frozen["plain_otherwise"])
    return [round(each * (frozen["hedged"] if degree == "hedge" else 1), 4) for each in plain]


def _context(key: str) -> tuple[str, str]:
    """From a key such as "hsi|more|red", "hsi|under 6|" or "|person|most|"."""
    if key.count("|") < 2:
        raise InputError(f"a damaged lexicon: preferences.{key} is no key of a preference")
    kind, mode, word = key.rsplit("|", 2)
    kind = f"({kind[1:]})" if kind.startswith("|") else kind
    mode += " uses" * mode.startswith("under")
    return kind, ", ".join(filter(None, [mode, word and f"word {word}"]))


def _comparisons(
    name: str, stored: _Group, groups: Mapping[str, SensorGroup], frozen: Document
) -> list[str]:
    if name in frozen["comparisons"]:
        return frozen["comparisons"][name]
    is_given = name in groups and list(groups[name].periods) == stored.periods
    domain = Domain.plain(
        groups[name] if is_given else SensorGroup.from_extra(name, stored.periods)
    )
    if domain.pairwise:
        return [f"landmark's {each}" for each in domain.coordinates]
    return [f"{each} {how}" for how in ("above mean", "rank") for each in domain.coordinates]
