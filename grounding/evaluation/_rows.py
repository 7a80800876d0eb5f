"""Outcomes as flat rows, for a data frame or a spreadsheet."""

from collections.abc import Iterable, Sequence
from typing import Any

from grounding.evaluation._outcomes import Outcome, has_target

COLUMNS = (
    *("utterance", "id", "scene", "speaker", "condition", "text", "fold", "objects", "target"),
    *("chosen", "correct", "status", "probability", "error", "unknown", "reading"),
)


def rows_of(outcomes: Sequence[Outcome], others: Sequence[Outcome] | None) -> list[dict[str, Any]]:
    """All rows have the same keys. `others` are a second lexicon's answers."""
    rows = [dict(zip(COLUMNS, _ranking(outcome), strict=True)) for outcome in outcomes]
    for row, other in zip(rows, others or (), strict=False):
        row |= {"other_chosen": _ids(other, [other.chosen]), "other_correct": _correct(other)}
    extras = [(o.example.utterance and o.example.utterance.model_extra) or {} for o in outcomes]
    keys = dict.fromkeys(key for extra in extras for key in extra)
    for row, outcome, extra in zip(rows, outcomes, extras, strict=True):
        row |= _instruction(outcome)
        row |= {f"utterance_{key}" if key in row else key: extra.get(key) for key in keys}
    return rows


def _ranking(outcome: Outcome) -> list[Any]:
    example, said = outcome.example, outcome.example.utterance
    return [
        outcome.index + 1,
        said and said.id,
        example.scene_id,
        example.speaker,
        said and said.condition,
        example.text,
        None if outcome.fold is None else outcome.fold + 1,
        len(example.scene.objects),
        _ids(outcome, [example.target]),
        _ids(outcome, [outcome.chosen]),
        _correct(outcome),
        outcome.status,
        round(outcome.probability, 4),
        outcome.error if has_target(example) else None,
        " ".join(outcome.unknown),
        outcome.reading,
    ]


def _instruction(outcome: Outcome) -> dict[str, Any]:
    meant, chosen = (
        at or (None, None) for at in (outcome.example.destination, outcome.destination)
    )
    return {
        "meant_objects": _ids(outcome, outcome.meant),
        "chosen_objects": _ids(outcome, outcome.referents),
        **{"meant_x": meant[0], "meant_y": meant[1], "chosen_x": chosen[0], "chosen_y": chosen[1]},
        "right_objects": int(outcome.right_objects) if outcome.wanted else None,
        "right_place": None if outcome.right_place is None else int(outcome.right_place),
        "carried_out": int(outcome.carried_out) if outcome.wanted else None,
        "wrong_ok": int(outcome.wrong_ok),
    }


def _correct(outcome: Outcome) -> int | None:
    return int(outcome.correct) if has_target(outcome.example) else None


def _ids(outcome: Outcome, indices: Iterable[int | None]) -> str | None:
    objects = outcome.example.scene.objects
    return " ".join(objects[index].id for index in indices if index is not None) or None
