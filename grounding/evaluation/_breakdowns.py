"""Accuracy by the values of an utterance key."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from grounding._errors import InputError
from grounding.evaluation._outcomes import Outcome
from grounding.evaluation._statistics import Summary, summarize

MOST_VALUES = 12  # rows of an unasked breakdown; more numbers than this are put in ranges
MOST_ASKED_VALUES = 60
MISSING = "(not given)"

_NOT_CATEGORIES = {"id", "text", "audio", "time", "target", "targets", "destination", "original"}


@dataclass(frozen=True, slots=True)
class Breakdown:
    key: str
    rows: dict[str, Summary]


def keys_of(outcome: Outcome) -> dict[str, Any]:
    """The utterance's own keys, and a few that are derived from it."""
    example = outcome.example
    stored = example.utterance.to_dict() if example.utterance else {}
    derived = {
        "scene": example.scene_id,
        "speaker": example.speaker,
        "status": outcome.status,
        "words": len(example.text.split()),
        "objects": len(example.scene.objects),
        "landmark": "given" if "landmark" in stored else None,
        "reply_to": "a reply" if "reply_to" in stored else None,
    }
    own = {key: value for key, value in stored.items() if key not in ("landmark", "reply_to")}
    return {key: value for key, value in (derived | own).items() if value is not None}


def breakdowns(
    outcomes: Sequence[Outcome], asked: Sequence[str] = (), *, others: bool = False, seed: int = 0
) -> list[Breakdown]:
    """A breakdown by each key asked for and, with `others`, by every key with few values."""
    rows = [keys_of(outcome) for outcome in outcomes]
    known = list(dict.fromkeys(key for row in rows for key in row))
    for key in asked:
        if outcomes and key not in known:
            raise InputError(f"--by {key}: no scored utterance has it; try {', '.join(known)}")
    unasked = [key for key in known if key not in _NOT_CATEGORIES]
    found = []
    for key in dict.fromkeys([*asked, *(unasked if others else ())]):
        labels, order = _labels(
            [row.get(key) for row in rows], 4 if key == "words" else MOST_VALUES
        )
        if key not in asked and not 1 < len(order) <= MOST_VALUES:
            continue
        common = {label for label, _ in Counter(labels).most_common(MOST_ASKED_VALUES)}
        rest = f"({len(order) - len(common)} others)"
        members = defaultdict(list)
        for label, outcome in zip(labels, outcomes, strict=True):
            members[label if label in common else rest].append(outcome)
        shown = [label for label in (*order, rest) if label in members]
        found.append(Breakdown(key, {each: summarize(members[each], seed=seed) for each in shown}))
    return found


def _labels(values: Sequence[Any], most_numbers: int) -> tuple[list[str], list[str]]:
    """A label for each value, and the labels in their natural order."""
    given = [value for value in values if value is not None]
    if given and all(type(value) in (int, float) for value in given):
        names = _ranges(given, most_numbers)
        labels = [MISSING if value is None else names[value] for value in values]
        order = list(dict.fromkeys(names[value] for value in sorted(names)))
    else:
        labels = [_text(value) for value in values]
        order = sorted(set(labels) - {MISSING})
    return labels, order + [MISSING] * (MISSING in labels)


def _ranges(numbers: Sequence[float], most: int) -> dict[float, str]:
    """Each number's label: itself if there are few, else its quarter of the utterances."""
    distinct = sorted(set(numbers))
    if len(distinct) <= most:
        return {number: str(number) for number in distinct}
    edges = np.quantile(np.array(numbers, float), [0.25, 0.5, 0.75])
    quarters = defaultdict(list)
    for number in distinct:
        quarters[np.searchsorted(edges, number)].append(number)
    return {
        number: f"{held[0]:g}" if len(held) == 1 else f"{held[0]:g} to {held[-1]:g}"
        for held in quarters.values()
        for number in held
    }


def _text(value: Any) -> str:
    if value is None:
        return MISSING
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
