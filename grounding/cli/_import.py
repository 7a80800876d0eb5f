"""`grounding import`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from grounding._errors import InputError
from grounding.cli._options import (
    Encoding,
    Json,
    PerceiverName,
    SetupFile,
    Workspace,
    load_setup,
    parse_rectangle,
)
from grounding.cli._output import print_json, progress, say, warn


def import_(
    source: Annotated[Path, Argument(help="A folder of images, a video, or a ROS 1 or 2 bag.")],
    output: Annotated[Path, Option("--output", "-o", help="The recording to make, a new folder.")],
    transcript: Annotated[
        Path | None,
        Option(help="Subtitles, or a table or workbook with the columns text and image or time."),
    ] = None,
    encoding: Encoding = None,
    language: Annotated[str, Option(help="Of the talk, such as en or de; und if unknown.")] = "en",
    listener: Annotated[
        str, Option(metavar="beside|opposite", help='Where "you" sits, seen from the speaker.')
    ] = "beside",
    title: Annotated[str | None, Option(help="Default: the source's name.")] = None,
    workspace: Workspace = None,
    setup: SetupFile = None,
    perceiver: PerceiverName = None,
    boxes: Annotated[
        Path | None, Option(help="Your detector's boxes: COCO JSON, or a folder of YOLO files.")
    ] = None,
    coco_images: Annotated[
        Path | None, Option(help="The COCO data set that names the images of a list of results.")
    ] = None,
    min_score: Annotated[float, Option(help="Leave out boxes with a lower score.")] = 0.0,
    sheet: Annotated[str | None, Option(help="The workbook's sheet to read.")] = None,
    tier: Annotated[
        list[str] | None, Option(help="An ELAN or Praat tier that holds talk. Repeatable.")
    ] = None,
    time_unit: Annotated[
        str | None, Option(help="Of a table's times: s, ms, us, ns, min, h, days or frames.")
    ] = None,
    decimal: Annotated[
        str | None, Option(metavar=",|.", help="The decimal mark, where 1,234 leaves it open.")
    ] = None,
    offset: Annotated[float, Option(help="Seconds to add to the transcript's times.")] = 0.0,
    every: Annotated[
        float, Option(min=0, help="With no transcript, seconds between the frames to keep.")
    ] = 1.0,
    fps: Annotated[
        float | None,
        Option(min=1e-6, help="Frames a second, of a folder of images or of timecodes."),
    ] = None,
    topic: Annotated[str | None, Option(help="The bag's camera topic, if it has several.")] = None,
    text_topic: Annotated[
        str | None, Option(help="The bag's std_msgs/String topic that holds the talk.")
    ] = None,
    json: Json = False,
) -> None:
    """Make a recording of your own pictures and what was said about them.

    Example: grounding import photos -o my-recording --transcript remarks.xlsx
    """
    from grounding.importing import Options, import_recording
    from grounding.importing._times import UNITS

    if listener not in ("beside", "opposite"):
        raise InputError(f"--listener {listener}: expected beside or opposite")
    if decimal not in (None, ",", "."):
        raise InputError(f"--decimal {decimal}: expected a comma or a full stop")
    if time_unit not in (None, *UNITS):
        raise InputError(f"--time-unit {time_unit}: expected one of {', '.join(UNITS)}")
    if perceiver and ":" in perceiver:
        raise InputError(
            f"--perceiver {perceiver}: a recording never names code to run; "
            "import without it, and give it to learn, replay or evaluate"
        )
    options = Options(
        transcript=transcript,
        encoding=encoding,
        tiers=tuple(tier or ()),
        time_unit=time_unit,
        coco_images=coco_images,
        sheet=sheet,
        decimal=decimal,
        offset=offset,
        every=every,
        fps=fps,
        topic=topic,
        text_topic=text_topic,
        boxes=boxes,
        min_score=min_score,
        title=title,
        language=language,
        listener="opposite" if listener == "opposite" else "beside",
        workspace=parse_rectangle(workspace),
        setup=load_setup(setup, perceiver),
    )
    with progress("Importing") as advance:
        recording = import_recording(source, output, options, warn, advance)
    counts = {
        "scenes": len(recording.scenes),
        "utterances": len(recording.utterances),
        "targets": sum(said.target is not None for said in recording.utterances),
        "speakers": len({said.speaker for said in recording.utterances} - {None}),
    }
    unused = sorted(
        {key for said in recording.utterances for key in said.model_extra or ()} - {"end"}
    )
    if unused:
        warn(f"{transcript}: these columns are kept, but not used: {', '.join(unused)}")
    if json:
        print_json({"recording": str(output), **counts})
    else:
        say(f"{output}: " + ", ".join(f"{name} {count}" for name, count in counts.items()))
