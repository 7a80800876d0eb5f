"""What the user says about the files to import."""

from dataclasses import dataclass
from pathlib import Path

import sensors
from grounding._example import Listener


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `grounding import`, whose help describes them."""

    transcript: Path | None = None
    encoding: str | None = None
    sheet: str | None = None
    tiers: tuple[str, ...] = ()
    decimal: str | None = None
    time_unit: str | None = None
    offset: float = 0.0
    every: float = 1.0
    fps: float | None = None
    topic: str | None = None
    text_topic: str | None = None
    boxes: Path | None = None
    coco_images: Path | None = None
    min_score: float = 0.0
    title: str | None = None
    language: str = "en"
    listener: Listener = "beside"
    workspace: tuple[int, int, int, int] | None = None
    setup: sensors.Setup | None = None
