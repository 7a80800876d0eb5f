"""`grounding live`: ask and teach in a browser."""

import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from grounding._errors import InputError
from grounding.cli._camera_options import Exposure, Size, WhiteBalance, parse_size
from grounding.cli._options import (
    FromScratch,
    Json,
    LexiconFile,
    PerceiverName,
    Seed,
    SetupFile,
    Workspace,
    load_setup,
    parse_rectangle,
)
from grounding.cli._output import print_json, say, warn
from grounding.cli._speech_options import Transcribe, WhisperModel, load_transcriber

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon


class Seat(StrEnum):
    beside = "beside"
    opposite = "opposite"


def _starting_lexicon(
    path: Path | None, from_scratch: bool, language: str | None
) -> "Lexicon | None":
    """None leaves it to the recording that is continued, or else to the built-in one."""
    from grounding.lexicon import Lexicon
    from grounding.parsing import Grammar

    if language is None:
        return Lexicon.load(path) if path else Lexicon.empty() if from_scratch else None
    if not re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", language.lower()):
        raise InputError(f"--language takes a code such as es or zh-TW, not {language!r}")
    code = Grammar.of(language).language
    if path:
        loaded = Lexicon.load(path)
        if loaded.language != code:
            raise InputError(f"{path}: its language is {loaded.language!r}, not {code!r}")
        return loaded
    if from_scratch:
        return Lexicon.empty(code)
    if code not in Grammar.shipped():
        warn(f"No language file ships for {code!r}, so its verbs and negation are unknown.")
        return Lexicon.empty(code)
    return Lexicon.builtin() if code == "en" else Lexicon.untaught(code)


def live(
    source: Annotated[
        str | None,
        Argument(
            metavar="[SOURCE]",
            help="sim, a camera (0, /dev/video2), a stream (rtsp://, http://), a video, "
            "a folder of images or a recording. With none, programs send the pictures.",
            show_default=False,
        ),
    ] = None,
    record: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the session here, or continue the one there.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[str, Option(help="Anything but loopback needs --token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="GROUNDING_TOKEN", help="A secret that clients must know.")
    ] = None,
    lexicon: LexiconFile = None,
    from_scratch: FromScratch = False,
    language: Annotated[
        str | None,
        Option(metavar="CODE", help="Teach this language: de, en, es, ja, zh, or any other code."),
    ] = None,
    setup: SetupFile = None,
    perceiver: PerceiverName = None,
    workspace: Workspace = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where the page's Save writes.")] = Path(),
    speaker: Annotated[str | None, Option(help="Who is talking, for the recording.")] = None,
    condition: Annotated[str | None, Option(help="The study's condition.")] = None,
    listener: Annotated[Seat | None, Option(help='Where "you" sits. Default: beside.')] = None,
    freeze: Annotated[bool, Option("--freeze", help="Answer, but learn nothing.")] = False,
    blank: Annotated[
        bool, Option("--blank", help="Store frames with all outside the workspace black.")
    ] = False,
    sensor: Annotated[
        str | None, Option(metavar="PORT", help="Read Arduino Serial Plotter lines here.")
    ] = None,
    sensor_baud: Annotated[int, Option(min=1, help="The sensor's bits a second.")] = 115200,
    robot: Annotated[
        str | None, Option(metavar="PORT", help="Drive the robot on this port.")
    ] = None,
    robot_settings: Annotated[
        Path | None, Option(metavar="FILE", help="The robot's protocol, limits and moves (TOML).")
    ] = None,
    size: Size = None,
    exposure: Exposure = None,
    white_balance: WhiteBalance = None,
    loop: Annotated[bool, Option("--loop", help="Play a video again when it ends.")] = False,
    transcribe: Transcribe = False,
    whisper_model: WhisperModel = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Ask for objects and teach words on a web page, with a camera or the simulator.

    Example: grounding live sim --record my-session
    """
    from grounding.live import Options, open_session
    from grounding.live.web import Server, check_binding, listen, make_app
    from grounding.robot import RobotSettings

    check_binding(host, token)
    if from_scratch and lexicon:
        raise InputError("--from-scratch and --lexicon each say what to start from; give one")
    if robot_settings and not robot:
        raise InputError("--robot-settings needs --robot PORT")
    start = _starting_lexicon(lexicon, from_scratch, language)
    transcriber = load_transcriber(transcribe, whisper_model, start.language if start else "en")
    if transcriber is not None:
        warn("Loading Whisper…")
        transcriber.load()
    camera = {"size": parse_size(size), "exposure": exposure, "white_balance": white_balance}
    options = Options(
        record=record,
        lexicon=start,
        language=start.language if start and language else None,
        setup=load_setup(setup, perceiver),
        workspace=parse_rectangle(workspace),
        listener=listener.value if listener else None,
        seed=seed,
        speaker=speaker,
        condition=condition,
        frozen=freeze,
        blank=blank,
        sensor=sensor,
        sensor_baud=sensor_baud,
        robot=robot,
        robot_settings=RobotSettings.load(robot_settings) if robot_settings else None,
        transcriber=transcriber,
        source={"loop": loop, **camera},
    )
    with listen(host, port) as socket, open_session(source, options) as session:
        server = Server(make_app(session, token=token, out=out), socket, session.rig.stop)
        address = server.url + ("/" if token is None else f"/?token={token}")
        if as_json:
            print_json({"url": address})
        else:
            say(f"Open {address}")
        warn(f"{f'Recording to {record}' if record else 'Not recording'}. Ctrl-C ends the session.")
        if source is None:
            warn("There is no SOURCE, so send pictures to /api/resolve or /api/picture.")
        server.serve_forever()
