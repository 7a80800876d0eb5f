"""`grounding sense`: the objects in pictures."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from grounding.cli._options import Json, PerceiverName, SetupFile, Workspace, load_setup
from grounding.cli._output import print_json, print_table, say
from grounding.cli._pictures import check_outputs, perceive_file, save_picture


def sense(
    images: Annotated[list[Path], Argument(metavar="IMAGE...", help="Photos of a table.")],
    workspace: Workspace = None,
    setup: SetupFile = None,
    perceiver: PerceiverName = None,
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

    drawings, stages = (_numbered(path, len(images)) for path in (draw, debug))
    check_outputs([*drawings, *stages], [*images, setup])
    fixed = load_setup(setup, perceiver)
    for index, image in enumerate(images):
        rgb, scene = perceive_file(image, fixed, workspace)
        if drawings:
            save_picture(drawings[index], sensors.draw(rgb, scene, setup=fixed))
        if stages:
            save_picture(stages[index], sensors.draw_stages(rgb, fixed, workspace=scene.workspace))
        result = {"image": str(image), **sensed(scene)}
        if as_json:
            print_json(result)
        else:
            _print_objects(result, has_stages=fixed is None or fixed.perceiver in (None, "regions"))


def _numbered(path: Path | None, count: int) -> list[Path]:
    if path is None:
        return []
    return [path] if count == 1 else [path.with_stem(f"{path.stem}-{i + 1}") for i in range(count)]


def _print_objects(result: dict[str, Any], *, has_stages: bool) -> None:
    objects = result["objects"]
    width, height = result["size"]
    title = f"{result['image']} ({width}×{height})"
    if not objects:
        say(f"{title}: no objects{'. To see why, add --debug stages.png' * has_stages}")
        return
    named = [key for key in ("label", "name") if any(key in each for each in objects)]
    columns = (
        "id",
        *named,
        "color",
        "centroid",
        "box",
        "area",
        "rgb",
        *["mm"] * ("mm" in objects[0]),
    )
    rows = ([_cell(each.get(column) or "") for column in columns] for each in objects)
    print_table(columns, rows, f"{title}: {len(objects)} object{'s' * (len(objects) != 1)}")


def _cell(value: object) -> object:
    return ",".join(f"{number:.0f}" for number in value) if isinstance(value, list) else value
