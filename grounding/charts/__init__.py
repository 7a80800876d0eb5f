"""What the report and the live page both draw: a word's field, in one style."""

from grounding.charts._fields import field_picture
from grounding.charts._style import ACCENT, INK, MUTED, Kind, drawing, encoded

__all__ = ["ACCENT", "INK", "MUTED", "Kind", "drawing", "encoded", "field_picture"]
