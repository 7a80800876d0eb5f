"""`grounding sense`: the objects in pictures."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from grounding._errors import InputError
from grounding._files import replacing
from grounding.cli._options import Json, SetupFile, Workspace, load_setup, parse_rectangle
from grounding.cli._output import print_json, print_table, say

if TYPE_CHECKING:
    import numpy as np


def sense(
    images: Annotated[list[Path], Argument(metavar="IMAGE...", help="Photos of a table.")],
    workspace: Workspace = None,
    setup: SetupFile = None,
    draw: Annotated[
        Path | None, Option(metavar="FILE", help="Write the picture with its objects outlined.")
    ] = None,
    debug: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write each stage, to see why an object was missed."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the objects in photos and measure them.

    With several images, the files of --draw and --debug are numbered: seen-1.png, seen-2.png.

    Example: grounding sense table.jpg --draw seen.png
    """
    import sensors
    from grounding._sensing import sensed

    fixed, area = load_setup(setup), parse_rectangle(workspace)
    drawings, stages = (_numbered(path, len(images)) for path in (draw, debug))
    _check_outputs([*drawings, *stages], images)
    for index, image in enumerate(images):
        rgb = sensors.read_image(image)
        try:
            scene = sensors.perceive(rgb, fixed, workspace=area)
        except sensors.InputError as error:
            raise InputError(f"{image}: {error}") from error
        if drawings:
            _save(drawings[index], sensors.draw(rgb, scene))
        if stages:
            _save(stages[index], sensors.draw_stages(rgb, fixed, workspace=area))
        result = {"image": str(image), **sensed(scene)}
        if as_json:
            print_json(result)
        else:
            _print_objects(result)


def _numbered(path: Path | None, count: int) -> list[Path]:
    if path is None:
        return []
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp"):
        raise InputError(f"{path}: a picture's name must end in .png, .jpg, .webp, .tif or .bmp")
    return [path] if count == 1 else [path.with_stem(f"{path.stem}-{i + 1}") for i in range(count)]


def _check_outputs(outputs: list[Path], images: list[Path]) -> None:
    taken = {image.resolve() for image in images}
    for path in outputs:
        if path.resolve() in taken:
            raise InputError(f"{path}: would overwrite an input or another output; rename it")
        taken.add(path.resolve())


def _save(path: Path, rgb: "np.ndarray") -> None:
    from PIL import Image

    with replacing(path) as draft:
        Image.fromarray(rgb).save(draft)


def _print_objects(result: dict[str, Any]) -> None:
    objects = result["objects"]
    width, height = result["size"]
    title = f"{result['image']} ({width}×{height})"
    if not objects:
        say(f"{title}: no objects. To see why, add --debug stages.png")
        return
    columns = ("id", "color", "centroid", "box", "area", "rgb")
    rows = ([_cell(each[column]) for column in columns] for each in objects)
    print_table(columns, rows, f"{title}: {len(objects)} object{'s' * (len(objects) != 1)}")


def _cell(value: object) -> object:
    return ",".join(f"{number:.0f}" for number in value) if isinstance(value, list) else value
