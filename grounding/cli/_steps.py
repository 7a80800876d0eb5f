"""An answer's steps in words."""

from collections.abc import Mapping, Sequence
from typing import Any


def point_text(point: Sequence[float] | None) -> str:
    return ",".join(f"{value:.0f}" for value in point or ())


def step_text(step: Mapping[str, Any]) -> str:
    """Such as "put 2 on 0", from a step as it is given in JSON."""
    text, place = f"{step['action']} {step['object']}", step.get("destination")
    if not place:
        return text
    on = place.get("object")
    text += f" at {point_text(place['point'])}" if on is None else f" on {on}"
    return text + (f" ({point_text(place['mm'])} mm)" if place.get("mm") else "")
