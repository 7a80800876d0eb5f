"""Pictures and tables as HTML, for a notebook. Every text is escaped."""

import base64
import io
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from PIL import Image

_MOST_ROWS = 40


def html_picture(rgb: np.ndarray, description: str) -> str:
    png = io.BytesIO()
    Image.fromarray(rgb).save(png, "PNG")
    data = base64.b64encode(png.getvalue()).decode("ascii")
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{data}">'


def html_table(rows: Sequence[Mapping[str, Any]]) -> str:
    """The first rows, without the columns that are empty in all."""
    shown = rows[:_MOST_ROWS]
    keys = dict.fromkeys(key for row in rows for key in row)
    columns = [key for key in keys if any(row.get(key) not in (None, "") for row in shown)]
    head = "".join(f"<th>{_text(key)}</th>" for key in columns)
    body = "".join(
        f"<tr>{''.join(f'<td>{_text(row.get(key))}</td>' for key in columns)}</tr>" for row in shown
    )
    rest = html_line(f"… and {len(rows) - len(shown)} more") if len(rows) > len(shown) else ""
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{rest}"


def html_line(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def html_block(*parts: str) -> str:
    """The classes keep Jupyter from reading a user's dollar signs as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 100 else f"{value:.0f}"
    return "" if value is None else escape(str(value))
