"""The Free Spoken Digit Dataset."""

from pathlib import Path

from benchmarks.prepare._files import write
from benchmarks.prepare._git import Clones

_HELD_OUT_VOICES = {"theo", "lucas"}
_TAKES = 30  # of each digit by each voice


def digits(clones: Clones, out: Path) -> None:
    for clip in clones["Jakobovski/free-spoken-digit-dataset"].export("recordings").glob("*.wav"):
        _, voice, take = clip.stem.split("_")
        if voice not in _HELD_OUT_VOICES and int(take) < _TAKES:
            write(out / "digits" / clip.name, clip.read_bytes())
