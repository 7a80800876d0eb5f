"""The sentences that a language file words for the listener, and the slots that each may have."""

from string import Formatter

REASON_SLOTS: dict[str, set[str]] = {
    # Why nothing is done.
    "halt": set(),
    "prohibition": set(),
    "withdrawn": set(),
    "later": set(),
    "condition": set(),
    "chat": set(),
    "unable": {"words"},
    "empty_table": set(),
    "undescribed": set(),
    "unknown": {"words"},
    "unmeasured": {"words", "groups"},
    "unfitting": {"words"},
    "absent": set(),
    "gone": set(),
    "several": set(),
    "unsure": set(),
    "unsure_word": {"word"},
    "too_few": {"count"},
    "miscounted": {"asked", "count"},
    "no_group": set(),
    "lone_stack": set(),
    "no_place": set(),
    "unsure_place": set(),
    "no_landmark": {"words"},
    "no_positions": set(),
    "uncalibrated": {"place"},
    "too_big": {"place"},
    "nowhere": {"place"},
    "outside": {"place"},
    "occupied": {"place"},
    "covered": set(),
    "taken": set(),
    # Questions.
    "confirm": {"objects"},
    "proceed": set(),
    "warning": {"reason", "question"},
    "ask_place": set(),
    "not_there": set(),
    "offer_put": set(),
    # Answers to questions about the table.
    "yes": set(),
    "no": set(),
    "count": {"count"},
    "identity": {"objects"},
    "location": {"object", "region"},
    "color": {"object", "color"},
    "cannot_say": set(),
    # Parts of these.
    "quoted": {"word"},
    "list": {"first", "last"},
}


def slots_of(frame: str) -> set[str]:
    return {slot for _, slot, _, _ in Formatter().parse(frame) if slot is not None}
