"""Each device fault and safety rule, as the page meets it: through a real server's routes."""

import json
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from grounding.robot import RobotSettings
from grounding.simulation import render
from sensors.devices import Timing
from tests.fakes.controllers import FakeGrbl, FakeJsonController
from tests.fakes.ports import NOISE, FakeScale
from tests.fakes.streams import MjpegServer
from tests.fakes.waiting import until
from tests.grounding.live.serving import get, post, running, serving
from tests.grounding.live.tables import LEFT, MIDDLE, RIGHT, TWINS, at, picks

# Two pixels to a millimetre, which puts the red cube on the right out of reach.
PIXELS = [(0, 0), (600, 0), (600, 400), (0, 400)]
CALIBRATION = {"pixels": PIXELS, "millimetres": [(x / 2, y / 2) for x, y in PIXELS]}
LIMITS = {"x": (0, 200), "y": (0, 200)}
BLUE = "the blue one"


def near(pixel):
    return pytest.approx((pixel[0] / 2, pixel[1] / 2), abs=5)


def shown(client, device, state):
    """Wait until the page is told of this state, and return what it is told."""

    def told():
        return get(client, "state")[device]

    return until(lambda: (now := told())["state"] == state and now, told)


def ask(client, text=BLUE, **more):
    return post(client, "utterances", text=text, **more)


def arm(client):
    until(lambda: get(client, "state")["robot"]["can_arm"], lambda: get(client, "state")["robot"])
    post(client, "robot", command="arm")


def events(recording, type_):
    lines = (recording / "events.jsonl").read_text(encoding="utf-8").splitlines()
    return [event for event in map(json.loads, lines) if event["type"] == type_]


@contextmanager
def robot_session(source, fake=FakeGrbl, options=(), **settings):
    patient = {"limits": LIMITS, "max_frame_age": 20, "reply_timeout": 10, "boot_time": 10}
    protocol = "grbl" if fake is FakeGrbl else "json"
    settings = RobotSettings(protocol=protocol, **patient | settings)
    with (
        fake() as board,
        serving(source, robot=board.port, robot_settings=settings, **dict(options)) as client,
    ):
        shown(client, "robot", "ready")
        yield client, board
    assert board.violations == []


@pytest.mark.parametrize("fake", [FakeGrbl, FakeJsonController])
def test_only_a_clear_request_moves_an_armed_and_calibrated_robot(twins, tmp_path, fake):
    with robot_session(twins, fake, {"record": tmp_path / "r"}) as (client, board):
        arm(client)
        assert "calibration" in ask(client)["action"]["reason"]
        post(client, "calibration", **CALIBRATION)  # which disarms
        assert ask(client)["action"]["outcome"] == "dry_run"

        arm(client)
        unclear = ask(client, "the red cube")
        assert "ambiguous" in unclear["action"]["reason"]
        assert "no object fits" in ask(client, "the green cone")["action"]["reason"]
        beyond = ask(client, "the red cube on the right")
        assert picks(beyond, RIGHT)
        assert "outside the limits" in beyond["action"]["reason"]
        ask(client, target=at(MIDDLE))
        ask(client, kind="statement")
        post(client, "undo")

        narrowed = ask(client, "the left one!~ \x18 (M3)\nG0 X999", reply_to=unclear["id"])
        assert narrowed["action"]["outcome"] == "started"
        until(lambda: get(client, "state")["robot"]["last"]["outcome"] == "done")
    assert board.moves == [near(LEFT)]
    assert not any(
        text in board.received for text in [b"left", b"!", b"~", b"\x18", b"M3", b"X999"]
    )
    done = [e for e in events(tmp_path / "r", "robot") if e.get("outcome") == "done"]
    assert [event["utterance"] for event in done] == [narrowed["id"]]


def test_an_uploaded_picture_never_moves_the_armed_robot(twins):
    photo = (twins / "0.png").read_bytes()
    with robot_session(twins) as (client, board):
        post(client, "calibration", **CALIBRATION)
        arm(client)
        answer = client.post("/api/resolve", params={"text": BLUE}, content=photo).json()
        assert picks(answer, MIDDLE)
        assert "mm" not in answer["ranking"][0]  # the calibration is another camera's
        assert client.post("/api/picture", content=photo).status_code == 409
        assert get(client, "state")["robot"]["last"] is None
        assert ask(client, "pick it up")["action"]["outcome"] == "refused"
    assert board.moves == []


def test_a_typed_stop_halts_a_move(twins):
    with robot_session(twins) as (client, board):
        post(client, "calibration", **CALIBRATION)
        board.hold_moves = True
        arm(client)
        assert ask(client)["action"]["outcome"] == "started"
        until(lambda: board.queued)
        ask(client, "stop right now")
        assert not shown(client, "robot", "stopped")["armed"]
        assert not board.queued
    assert not board.moves


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
@pytest.mark.slow
def test_a_spoken_stop_halts_a_move(twins, tiny, tmp_path):
    sound = tmp_path / "stop.wav"
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", sound, "stop"], check=True)
    with robot_session(twins, options={"transcriber": tiny}) as (client, board):
        post(client, "calibration", **CALIBRATION)
        board.hold_moves = True
        arm(client)
        assert ask(client)["action"]["outcome"] == "started"
        until(lambda: board.queued)
        client.post("/api/speech", content=sound.read_bytes()).raise_for_status()
        assert not shown(client, "robot", "stopped")["armed"]
        assert not board.queued
    assert not board.moves


def test_a_robot_fault_is_shown_disarms_and_repeats_nothing(twins):
    with robot_session(twins, reply_timeout=2) as (client, board):
        post(client, "calibration", **CALIBRATION)
        board.hold_moves = True
        faults = [
            ("stopped", lambda: post(client, "stop"), lambda: None),
            ("garbage", lambda: board.send(NOISE), lambda: None),
            ("silent", lambda: setattr(board, "mute", True), lambda: setattr(board, "mute", False)),
            ("alarm", board.alarm, lambda: None),
            ("reset", board.reset, lambda: None),
            ("disconnected", board.unplug, board.plug),
        ]
        for state, cause, mend in faults:
            arm(client)
            assert ask(client)["action"]["outcome"] == "started"
            until(lambda: board.queued)
            cause()
            assert not shown(client, "robot", state)["armed"]
            answer = ask(client)
            assert picks(answer, MIDDLE)
            assert answer["action"]["outcome"] == "dry_run"
            mend()
            if state in ("alarm", "reset", "disconnected"):
                assert client.post("/api/robot", json={"command": "arm"}).status_code == 400
                until(lambda: get(client, "state")["robot"]["can_recover"])
                post(client, "robot", command="recover")
                # Each of these cut a move short, so recovering alone restores no origin.
                assert shown(client, "robot", "ready")["position"] == "lost"
                assert client.post("/api/robot", json={"command": "arm"}).status_code == 400
                post(client, "robot", command="confirm_origin")
            until(lambda: not board.queued)

        board.hold_moves = False
        arm(client)
        ask(client, "the red cube on the left")
        until(lambda: board.moves)
    assert board.moves == [near(LEFT)]


def test_a_move_that_times_out_is_shown_and_sent_once(twins):
    with robot_session(twins, move_timeout=1) as (client, board):
        post(client, "calibration", **CALIBRATION)
        board.hold_moves = True
        arm(client)
        ask(client)
        shown(client, "robot", "timeout")
        arm(client)
    assert (board.moves, board.queued) == ([], [])
    assert sum("X" in line for line in board.lines) == 1


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_ending_the_program_halts_a_robot_that_has_the_manuals_settings(twins, tmp_path, ending):
    manual = (Path(__file__).parents[3] / "docs" / "devices.md").read_text(encoding="utf-8")
    settings = tmp_path / "robot.toml"
    patient = "max_frame_age = 20\nreply_timeout = 10\n"
    settings.write_text(patient + re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    number = getattr(signal, ending)
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip(f"these tests were started with {ending} ignored")
    with (
        FakeGrbl() as board,
        running(twins, "--robot", board.port, "--robot-settings", settings) as (process, client),
    ):
        post(client, "calibration", **CALIBRATION)
        board.hold_moves = True
        arm(client)
        ask(client)
        until(lambda: "M3 S1000" in board.lines)
        process.send_signal(number)
        until(lambda: not board.queued, lambda: board.received)
    assert (board.moves, board.violations) == ([], [])


def test_a_camera_fault_is_shown_stops_the_robot_moving_and_passes(tmp_path):
    timing = Timing(stalled=1.5, frozen=1.5, read=2, retry=0.05)
    options = {"timing": timing, "record": tmp_path / "r"}
    with MjpegServer(render(TWINS).rgb, fps=4) as camera:
        url = camera.url.replace("//", "//admin:hunter2@")
        with robot_session(url, options=options, max_frame_age=1) as (client, board):
            post(client, "calibration", **CALIBRATION)
            arm(client)
            for fault, state in (
                ("stall", "stalled"),
                ("freeze", "frozen"),
                ("unplug", "disconnected"),
            ):
                getattr(camera, fault)()
                assert "hunter2" not in json.dumps(shown(client, "source", state))
                if fault == "unplug":  # which is noticed while the last frame is still fresh
                    time.sleep(1)
                answer = ask(client)
                assert picks(answer, MIDDLE)
                assert "stale" in answer["action"]["reason"]
                camera.resume()
                shown(client, "source", "ok")
            assert board.lines == []
            until(lambda: ask(client)["action"]["outcome"] == "started")
            until(lambda: board.moves)
    assert board.moves == [near(MIDDLE)]
    assert "disconnected" in {event["state"] for event in events(tmp_path / "r", "device")}
    assert not any(b"hunter2" in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())


def test_a_session_can_start_before_its_camera_and_ports():
    with MjpegServer(render(TWINS).rgb, fps=4) as camera, FakeScale() as scale, FakeGrbl() as board:
        for device in camera, scale, board:
            device.unplug()
        with serving(camera.url, sensor=scale.port, robot=board.port) as client:
            for name in "source", "sensor", "robot":
                shown(client, name, "disconnected")
            assert (
                "no picture" in client.post("/api/utterances", json={"text": BLUE}).json()["error"]
            )
            camera.resume()
            scale.plug()
            board.plug()
            for name, state in ("source", "ok"), ("sensor", "ok"), ("robot", "ready"):
                shown(client, name, state)
            assert picks(ask(client), MIDDLE)


def test_a_sensor_fault_is_shown_and_gives_no_object_an_old_reading(twins):
    with FakeScale(41.5) as scale, serving(twins, sensor=scale.port) as client:
        faults = [
            ("silent", lambda: setattr(scale, "mute", True), lambda: setattr(scale, "mute", False)),
            ("garbage", lambda: setattr(scale, "garbage", 1), lambda: setattr(scale, "garbage", 0)),
            ("disconnected", scale.unplug, scale.plug),
        ]
        for state, cause, mend in faults:
            shown(client, "sensor", "ok")
            cause()
            shown(client, "sensor", state)
            refusal = client.post("/api/readings", json={"target": at(MIDDLE)})
            assert "no reading" in refusal.json()["error"]
            assert picks(ask(client), MIDDLE)
            mend()
        shown(client, "sensor", "ok")
        assert post(client, "readings", target=at(MIDDLE))["extra"] == {"weight": [41.5]}
        scale.reset()
        shown(client, "sensor", "reset")
