"""Filling in the templates of self-contained pages."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from grounding._files import replacing


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def p_value(p: float | None) -> str:
    if p is None:
        return "–"
    return "<.0001" if p < 0.0001 else f"{p:.{4 if p < 0.001 else 3}f}".removeprefix("0")


def write_page(path: Path, template: str, **content: Any) -> None:
    """Every value is escaped, and the page's policy forbids scripts and requests besides."""
    pages = Environment(
        loader=PackageLoader("grounding.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"percent": percent, "p_value": p_value}
    page = pages.get_template(template).render(content)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")
