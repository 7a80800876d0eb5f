"""The words × groups table, flat for pandas and short for a notebook."""

from collections.abc import Callable, Mapping
from typing import Any

from grounding.association import Association
from sensors._notebook import html_block, html_line, html_table

_STATISTICS = ("p", "q", "mi")
GroupOf = Callable[[str], str | None]


def word_rows(words: Mapping[str, Association], group_of: GroupOf) -> list[dict[str, Any]]:
    groups = dict.fromkeys(group for row in words.values() for group in row.p)
    return [
        {key: value for key, value in row.to_dict().items() if key not in _STATISTICS}
        | {"meaning": group_of(word)}
        | {f"{s}_{group}": getattr(row, s).get(group) for s in _STATISTICS for group in groups}
        for word, row in words.items()
    ]


def words_html(title: str, words: Mapping[str, Association], group_of: GroupOf) -> str:
    """Words that were just taught come first, and those with no group last."""
    ordered = sorted(words.values(), key=lambda r: (not r.provisional, not r.group, -r.count))
    rows = [
        {
            "word": row.word,
            "count": row.count,
            "group": row.group or (group_of(row.word) if row.provisional else None),
            "q": row.q.get(row.group or ""),
            "mi (bits)": row.mi.get(row.group or ""),
            "note": "provisional" if row.provisional else row.reason,
        }
        for row in ordered
    ]
    return html_block(html_line(title), html_table(rows))
