"""From a user's options to a running session, and back to nothing."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from grounding._errors import InputError
from grounding._example import Listener
from grounding.lexicon import Lexicon
from grounding.live._inbox import Inbox
from grounding.live._journal import Journal, saved
from grounding.live._memory import share_one_heap
from grounding.live._readings import Readings
from grounding.live._replay import restore
from grounding.live._review import Review
from grounding.live._rig import Rig
from grounding.live._session import Session
from grounding.live._sight import Eye
from grounding.live._starting_setup import starting_setup
from grounding.live._state import ConversationState
from grounding.live._study import StudySettings
from grounding.live._table import SimulatedTable
from grounding.live._transcript import Transcript
from grounding.live._watcher import Watcher
from grounding.parsing import Grammar
from grounding.recording import Recording
from grounding.robot import Robot, RobotSettings
from grounding.speech import Transcriber
from sensors import Setup, Tracker, things
from sensors.devices import FrameSource, SensorPort, open_source

SIMULATOR = "sim"


@dataclass(frozen=True, kw_only=True)
class Options:
    """What `grounding live` was given. What is None comes from a continued recording, if any."""

    record: Path | None = None
    lexicon: Lexicon | None = None
    language: str | None = None  # that a continued recording must be in
    setup: Setup | None = None
    workspace: tuple[int, int, int, int] | None = None
    listener: Listener | None = None
    seed: int = 0
    speaker: str | None = None
    condition: str | None = None
    frozen: bool = False
    blank: bool = False
    sensor: str | None = None
    sensor_baud: int = 115200
    robot: str | None = None
    robot_settings: RobotSettings | None = None
    transcriber: Transcriber | None = None
    source: dict[str, Any] = field(default_factory=dict)  # keywords of `open_source`
    serves: bool = True  # false inside a user's program, whose heap and object ids are its own


@contextmanager
def open_session(source: str | None, options: Options) -> Iterator[Session]:
    """Open the devices and the recording. Bad input is refused before anything is written.

    With no source, the session is given each picture by `Session.show`.
    """
    reviewed = None
    if source is not None and (Path(source) / "recording.json").is_file():
        reviewed = Recording.open(source)
    _check(options, source, reviewed)
    if options.serves:
        share_one_heap()
    if options.setup and options.setup.perceiver == "things":
        things.prepare()
    with ExitStack() as records, ExitStack() as devices:
        table = None
        if reviewed is not None:
            eye: Eye = Review(reviewed, starting_setup(options.setup, options.workspace, None))
        elif source is None:
            setup = starting_setup(options.setup, options.workspace, None) or Setup()
            eye = Inbox(setup, Tracker() if options.serves else None)
        else:
            if source == SIMULATOR:
                table = SimulatedTable(options.seed, scale=options.sensor is None)
                frames = FrameSource.from_function("the simulator", table.picture)
            else:
                frames = open_source(source, **options.source)
            eye = Watcher(
                devices.enter_context(frames),
                starting_setup(options.setup, options.workspace, None) or Setup(),
                table,
            )
        devices.callback(eye.close)
        sensor = robot = None
        if options.sensor is not None:
            sensor = devices.enter_context(SensorPort(options.sensor, options.sensor_baud))
        if options.robot is not None:
            robot = devices.enter_context(Robot(options.robot, options.robot_settings))

        listener = options.listener or (reviewed.listener if reviewed else "beside")
        recording = _recording(options, listener, simulated=table is not None)
        journal = records.enter_context(closing(Journal(recording, blank=options.blank)))
        if reviewed is None:
            eye.setup = starting_setup(options.setup, options.workspace, recording) or eye.setup
        conversation, transcript = _begin(options, journal, eye.to_dict()["name"])
        settings = _study(options, journal)
        rig = records.enter_context(closing(Rig(eye, Readings(sensor), robot, table, journal)))
        session = Session(
            conversation,
            transcript,
            rig,
            journal,
            listener=recording.listener if recording else listener,
            transcriber=options.transcriber,
            settings=settings,
        )
        yield records.enter_context(closing(session))


def _check(options: Options, source: str | None, reviewed: Recording | None) -> None:
    if options.blank and options.record is None:
        raise InputError("--blank applies to stored frames, so it needs --record")
    if options.robot is not None and options.robot == options.sensor:
        raise InputError(f"{options.robot}: the robot and the sensor each need a port of their own")
    if options.robot is not None and source is None:
        raise InputError("--robot needs a camera as SOURCE: an uploaded picture never moves it")
    if reviewed is None:
        return
    if options.robot is not None:
        raise InputError("--robot needs a live picture: a recording shows where things once were")
    if options.record is not None and options.record.resolve() == reviewed.path.resolve():
        raise InputError(
            f"{reviewed.path}: edits are saved in place, without --record; "
            "to continue this recording, give a camera as the source"
        )


def _recording(options: Options, listener: Listener, *, simulated: bool) -> Recording | None:
    if options.record is None:
        return None
    recording = Recording.create(
        options.record,
        language=options.lexicon.language if options.lexicon else "en",
        listener=listener,
        exist_ok=True,
        simulated=simulated or None,
    )
    if options.language not in (None, Grammar.of(recording.language).language):
        raise InputError(f'{recording.path}: its language is "{recording.language}"; record anew')
    if options.listener not in (None, recording.listener):
        raise InputError(f'{recording.path}: its listener is "{recording.listener}"; record anew')
    return recording


def _begin(options: Options, journal: Journal, source: str) -> tuple[ConversationState, Transcript]:
    """Carry on where the recording stopped, unless the lexicon to start from is another."""
    about = {
        "source": source,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "version": version("lux-grounding"),
    }
    restored = restore(journal.recording) if journal.recording else None
    conversation, transcript = restored or (None, Transcript())
    if conversation and (
        not options.lexicon or saved(options.lexicon) == saved(conversation.start)
    ):
        conversation.apply(journal.event("resume", **about))
    else:
        start = options.lexicon or Lexicon.builtin()
        name = journal.lexicon(start)
        if journal.recording and name:
            start = Lexicon.load(journal.recording.file(name))  # the very one that replay will read
        conversation, transcript = ConversationState(start, seed=options.seed), Transcript()
        journal.event("start", lexicon=name, seed=options.seed, **about)
    if options.frozen and not conversation.frozen:
        conversation.apply(journal.event("freeze", frozen=True))
    return conversation, transcript


def _study(options: Options, journal: Journal) -> StudySettings:
    """The recording's last speaker and condition, unless others are given."""
    last = StudySettings.last_in(journal.recording)
    journal.blank |= last.blank
    speaker, condition = options.speaker or last.speaker, options.condition or last.condition
    settings = StudySettings(speaker, condition, journal.blank)
    if settings != last:
        settings.store(journal)
    return settings
