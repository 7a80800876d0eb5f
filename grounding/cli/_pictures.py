"""Reading a photo into a scene, and writing a drawn one."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grounding._errors import InputError
from grounding._files import replacing
from grounding.cli._guard import protect_inputs
from grounding.cli._options import parse_rectangle

if TYPE_CHECKING:
    import numpy as np

    from sensors import Scene, Setup

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp")


def perceive_file(
    image: Path, setup: "Setup | None", workspace: str | None
) -> tuple["np.ndarray", "Scene"]:
    import sensors

    area = parse_rectangle(workspace)
    rgb = sensors.read_image(image)
    try:
        return rgb, sensors.perceive(rgb, setup, workspace=area)
    except sensors.InputError as error:
        raise InputError(f"{image}: {error}") from error


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path | None]) -> None:
    """Refuse pictures that cannot be written, or that would replace an input."""
    for path in outputs:
        if path.suffix.lower() not in _SUFFIXES:
            raise InputError(
                f"{path}: a picture's name must end in .png, .jpg, .webp, .tif or .bmp"
            )
    protect_inputs(outputs, inputs)


def save_picture(path: Path, rgb: "np.ndarray") -> None:
    from PIL import Image

    with replacing(path) as draft:
        Image.fromarray(rgb).save(draft)
