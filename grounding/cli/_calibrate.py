"""`grounding calibrate`: what is known about a fixed camera, kept in a set-up file."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from grounding._errors import InputError
from grounding.cli._camera_options import Exposure, Size, WhiteBalance, parse_size
from grounding.cli._guard import protect_inputs
from grounding.cli._options import Json, Workspace, parse_rectangle
from grounding.cli._output import print_json, say
from grounding.cli._pictures import check_outputs, save_picture

if TYPE_CHECKING:
    from sensors import Setup


def calibrate(
    source: Annotated[
        str | None,
        Argument(metavar="SOURCE", help="A photo, a camera (0), a stream or a video."),
    ] = None,
    out: Annotated[
        Path | None,
        Option("--out", "-o", metavar="FILE", help="The set-up file to write, or to add to."),
    ] = None,
    workspace: Workspace = None,
    ignore: Annotated[
        list[str] | None,
        Option(metavar="X,Y,W,H", help="Drop objects that are centred here. May be repeated."),
    ] = None,
    empty_table: Annotated[
        bool, Option("--empty-table", help="The picture shows the table with no objects: keep it.")
    ] = False,
    white: Annotated[
        str | None, Option(metavar="X,Y,W,H", help="Something white fills this rectangle.")
    ] = None,
    point: Annotated[
        list[str] | None,
        Option(metavar="PX,PY=X,Y", help="A pixel and its place on the table, in mm. Give 4+."),
    ] = None,
    marker: Annotated[
        list[str] | None,
        Option(metavar="ID=X,Y", help="An ArUco marker and its centre's place, in mm. Give 4+."),
    ] = None,
    dictionary: Annotated[str, Option(metavar="NAME", help="The markers' kind.")] = "4X4_50",
    print_markers: Annotated[
        Path | None, Option(metavar="FILE", help="Write a sheet of markers, as PDF or PNG.")
    ] = None,
    perceiver: Annotated[
        str | None, Option(metavar="NAME", help="What finds the objects: regions or things.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Keep nothing of what the file holds.")] = False,
    draw: Annotated[
        Path | None, Option(metavar="FILE", help="Write the picture as the set-up sees it.")
    ] = None,
    size: Size = None,
    exposure: Exposure = None,
    white_balance: WhiteBalance = None,
    as_json: Json = False,
) -> None:
    """Store a fixed camera's workspace, empty table, white reference and table coordinates.

    Each run replaces the parts that it is given and keeps the others. Pass the file to any command
    with --setup.

    Example: grounding calibrate 0 -o setup.json --workspace 40,30,560,420 --empty-table
    """
    import sensors
    from grounding.robot import calibrate_table, marker_sheet
    from sensors._light import white_reference
    from sensors._setup import checked_rectangle
    from sensors.devices import snapshot

    protect_inputs([print_markers, draw], [Path(source) if source else None, out])
    if print_markers is not None:
        marker_sheet(print_markers, dictionary)
        _report({"markers": str(print_markers)}, [f"Wrote {print_markers}."], as_json)
        if source is None and out is None:
            return
    if source is None or out is None:
        raise InputError("give a SOURCE and a file, as in: grounding calibrate 0 -o setup.json")
    check_outputs([draw] if draw else [], [Path(source), out])
    # Read even with --fresh, so that a file of another kind is never overwritten.
    before = sensors.Setup.load(out) if out.exists() else sensors.Setup()
    before = sensors.Setup() if fresh else before

    rgb = snapshot(source, size=parse_size(size), exposure=exposure, white_balance=white_balance)
    parts: dict[str, Any] = {"size": (rgb.shape[1], rgb.shape[0])}
    if before.size not in (None, parts["size"]):
        raise InputError(
            "{}: made for {}×{}, but the picture is {}×{}; add --fresh to start again".format(
                out, *before.size or (), *parts["size"]
            )
        )
    if workspace is not None:
        parts["workspace"] = parse_rectangle(workspace)
    if perceiver is not None:
        parts["perceiver"] = perceiver
    if ignore:
        regions = (parse_rectangle(each, "--ignore") or () for each in ignore)
        parts["ignore"] = [checked_rectangle(each, "--ignore", parts["size"]) for each in regions]
    if empty_table:
        parts["empty_table"] = rgb
    if patch := parse_rectangle(white, "--white"):
        parts["white"] = white_reference(rgb, patch)
    fit = calibrate_table(rgb, point or (), marker or (), dictionary) if point or marker else None
    if fit:
        fit.refuse_to_replace(before)
        parts |= {"table_transform": fit.transform, "table_error_mm": fit.error_mm}

    setup = replace(before, **parts)
    setup.save(out)
    if draw:
        save_picture(draw, sensors.draw(rgb, sensors.perceive(rgb, setup), setup=setup))
    result = {"setup": str(out), **setup.to_dict(), "empty_table": setup.empty_table is not None}
    lines = [f"Wrote {out}:", *_summary(setup), *([fit.summary] if fit else [])]
    if fit and (warning := fit.warning()):
        logging.getLogger("grounding").warning("warning: %s", warning)
    _report({**result, "fit": fit and fit.to_dict()}, lines, as_json)


def _summary(setup: "Setup") -> list[str]:
    def listed(numbers: tuple[float, ...] | None) -> str:
        return ",".join(f"{each:g}" for each in numbers or ())

    parts = {
        "picture": listed(setup.size).replace(",", "×"),
        "workspace": listed(setup.workspace) or "the whole picture",
        "ignored": "  ".join(map(listed, setup.ignore)) or "nothing",
        "empty table": "none" if setup.empty_table is None else "kept",
        "white": listed(setup.white) or "estimated from each picture",
        "millimetres": "not calibrated" if setup.table_transform is None else "calibrated",
        "perceiver": setup.perceiver or "regions",
    }
    return [f"  {name:<12} {value}" for name, value in parts.items()]


def _report(result: dict[str, Any], lines: list[str], as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        say("\n".join(lines))
