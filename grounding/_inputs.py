"""What a user passes to a public function, as what the code below works on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path

import numpy as np

import sensors
from grounding._errors import InputError
from sensors import Scene, SensorGroup, Setup, _files
from sensors._image import Picture, checked_rgb
from sensors._setup import SetupLike, checked_setup

__all__ = ["Picture", "SetupLike"]


@contextmanager
def as_own_error() -> Iterator[None]:
    """Whoever calls this package catches its InputError, and not that of `sensors`."""
    try:
        yield
    except sensors.InputError as error:
        raise InputError(str(error)) from error.__cause__


def as_path(path: object) -> Path:
    return _files.as_path(path, InputError)


def as_rgb(picture: Picture) -> np.ndarray:
    with as_own_error():
        return checked_rgb(picture)


def as_scene(scene: Scene | Picture, setup: SetupLike | None = None) -> Scene:
    """A scene as it is, or the one in a picture."""
    with as_own_error():
        if not isinstance(scene, Scene):
            return sensors.perceive(scene, setup)
        given = checked_setup(setup)
        return given.calibrated(scene) if given else scene


def as_setup(setup: SetupLike | None) -> Setup | None:
    with as_own_error():
        return checked_setup(setup)


def as_groups(groups: SensorGroup | Iterable[SensorGroup]) -> tuple[SensorGroup, ...]:
    several = tuple(groups) if isinstance(groups, Iterable) else (groups,)
    if not all(isinstance(each, SensorGroup) for each in several):
        raise InputError(
            "groups is a list of sensor groups; sensors.SensorGroup.from_function makes one"
        )
    return several


def checked_text(text: object, name: str = "text") -> str:
    if not isinstance(text, str):
        raise InputError(f'{name} must be a str, such as "red", not {type(text).__name__}')
    return text


def check_listener(listener: object) -> None:
    if not isinstance(listener, str) or listener not in ("beside", "opposite"):
        raise InputError(f"listener must be 'beside' or 'opposite', not {listener!r}")


def check_run(seed: object = 0, jobs: object = 1) -> None:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"seed must be a whole number, 0 or more, not {seed!r}")
    if not isinstance(jobs, Integral) or not jobs:
        raise InputError(f"jobs must be a number of processes, such as 1, not {jobs!r}")
