"""Every safety rule and fault, against strict fakes on a pseudo-terminal."""

import json
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic
from types import SimpleNamespace

import numpy as np
import pytest

from grounding import InputError
from grounding.robot import Robot, RobotSettings
from sensors import Setup
from sensors.devices import Frame
from tests.fakes.controllers import FakeGrbl, FakeJsonController
from tests.fakes.ports import NOISE
from tests.fakes.waiting import until, until_state

PICTURE = np.zeros((480, 640, 3), np.uint8)
# Two pixels to a millimetre, with y upward from the picture's bottom edge.
SETUP = Setup(size=(640, 480), table_transform=[[0.5, 0, 0], [0, -0.5, 240], [0, 0, 1]])
LIMITS = {"x": (0, 300), "y": (0, 200), "z": (-30, 0)}
FAKES = {"grbl": FakeGrbl, "json": FakeJsonController}
both = pytest.mark.parametrize("protocol", FAKES)


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr("grounding.robot._controller._PROBE_PERIOD", 0.03)
    monkeypatch.setattr("grounding.robot._robot._RETRY", 0.05)
    monkeypatch.setattr("grounding.robot._state._GARBAGE_NOTICE", 0.5)


@contextmanager
def connected(protocol="grbl", board=None, **settings):
    patient = {"reply_timeout": 10, "boot_time": 10, "max_frame_age": 10, "limits": LIMITS}
    settings = RobotSettings(protocol=protocol, **patient | settings)
    with board or FAKES[protocol]() as board, Robot(board.port, settings) as robot:
        until_state(robot, "ready", "alarm")
        yield robot, board
    assert board.violations == []


def answer(centroid=(200, 300), status="ok", id_="1"):
    return SimpleNamespace(status=status, ranking=[SimpleNamespace(id=id_, centroid=centroid)])


def ask(robot, centroid=(200, 300)):
    return robot.act(answer(centroid), Frame(PICTURE), SETUP)


def arm(robot):
    until(lambda: robot.to_dict()["can_arm"], robot.to_dict)
    robot.arm()


def outcome(robot):
    until(lambda: robot.to_dict()["last"]["outcome"] != "started", robot.to_dict)
    return robot.to_dict()["last"]["outcome"]


def start_slow_move(robot, board):
    board.hold_moves = True
    arm(robot)
    ask(robot)
    until(lambda: board.queued)


def assert_only_a_new_request_moves(robot, board):
    """By the time that a later move is done, any repeat of the abandoned one would show."""
    board.hold_moves = False
    assert not robot.armed
    arm(robot)
    ask(robot, (20, 460))
    assert outcome(robot) == "done"
    assert board.moves == [(10, 10)]


@both
def test_it_is_a_dry_run_until_armed_and_after_disarming(protocol):
    with connected(protocol) as (robot, board):
        dry = ask(robot)
        assert (dry.outcome, dry.position_mm) == ("dry_run", (100, 90))
        assert dry.lines
        assert_only_a_new_request_moves(robot, board)
        robot.disarm()
        assert ask(robot).outcome == "dry_run"


def test_pick_and_place_follow_the_move_at_a_safe_height():
    pick, place = ["G91 G1 Z-20", "M3 S1000", "G1 Z20"], ["G1 X5 Y6", "M5"]
    with connected(travel_z=-2, pick=pick, place=place) as (robot, board):
        arm(robot)
        action = ask(robot)
        assert outcome(robot) == "done"
        assert board.lines == list(action.lines)
    assert board.path == [(0, 0, -2), (100, 90, -2), (100, 90, -22), (100, 90, -2), (5, 6, -2)]


@both
def test_a_move_is_done_only_when_it_has_ended_and_none_is_queued_behind_it(protocol):
    with connected(protocol) as (robot, board):
        start_slow_move(robot, board)
        assert robot.status.state == "moving"
        assert "still moving" in ask(robot, (20, 460)).reason
        board.hold_moves = False
        until_state(robot, "ready")
        events = robot.take_events()
    assert board.moves == [(100, 90)]
    actions = [(e["id"], e["outcome"]) for e in json.loads(json.dumps(events)) if "id" in e]
    assert actions == [(1, "started"), (2, "refused"), (1, "done")]
    assert robot.take_events() == [{"kind": "armed", "armed": False}]


@both
def test_no_rule_lets_a_doubtful_request_move_an_armed_robot(protocol):
    fresh, long_ago = Frame(PICTURE), monotonic() - 60
    horizon = replace(SETUP, table_transform=[[1, 0, 0], [0, 1, 0], [0, -1, 300]])
    cases = [
        (answer(status="ambiguous"), fresh, SETUP, "ambiguous"),
        (answer(status="none"), fresh, SETUP, "no object fits"),
        (SimpleNamespace(status="ok", ranking=[]), fresh, SETUP, "no object fits"),
        (answer(None), fresh, SETUP, "no position"),
        (answer(), None, SETUP, "no live picture"),
        (answer(), Frame(PICTURE, arrived=long_ago), SETUP, "stale"),
        (answer(), Frame(PICTURE, changed=long_ago), SETUP, "stale"),
        (answer(), fresh, None, "no table calibration"),
        (answer(), fresh, Setup(size=(640, 480)), "no table calibration"),
        (answer(), fresh, replace(SETUP, size=(1280, 960)), "1280×960"),
        (answer(), fresh, replace(SETUP, table_error_mm=25), "25 mm off"),
        (answer(), fresh, horizon, "not on the calibrated table"),
        (answer((200, float("nan"))), fresh, SETUP, "not on the calibrated table"),
        (answer((602, 300)), fresh, SETUP, "x = 301 mm is outside"),
        (answer((200, 78)), fresh, SETUP, "y = 201 mm is outside"),
    ]
    with connected(protocol) as (robot, board):
        arm(robot)
        for resolution, frame, setup, reason in cases:
            action = robot.act(resolution, frame, setup)
            assert (action.outcome, action.lines) == ("refused", ())
            assert reason in action.reason
        robot.disarm()
        assert_only_a_new_request_moves(robot, board)


def test_limits_hold_for_a_relative_move_in_the_pick_lines():
    with connected(pick=["G91 G1 X25"]) as (robot, _):
        assert ask(robot, (550, 300)).outcome == "dry_run"
        assert "x = 301 mm is outside" in ask(robot, (552, 300)).reason


def test_without_limits_it_cannot_be_armed():
    with connected(limits=None) as (robot, _):
        with pytest.raises(InputError, match="no limits"):
            robot.arm()
        assert ask(robot).outcome == "dry_run"


@both
def test_an_objects_name_does_not_reach_the_port(protocol):
    with connected(protocol) as (robot, board):
        arm(robot)
        robot.act(answer(id_="teapot!~\x18\nG0 X999"), Frame(PICTURE), SETUP)
        assert outcome(robot) == "done"
    assert b"teapot" not in board.received
    assert board.moves == [(100, 90)]


@both
def test_stop_drops_the_move_for_good_and_keeps_the_position(protocol):
    with connected(protocol) as (robot, board):
        start_slow_move(robot, board)
        robot.stop()
        assert (outcome(robot), robot.status.state) == ("stopped", "stopped")
        until(lambda: not board.queued)
        assert_only_a_new_request_moves(robot, board)  # with no alarm to clear first


def test_stop_reaches_the_machine_even_when_disarmed():
    with connected() as (robot, board):
        robot.stop()
        until(lambda: b"\x18" in board.received)
        assert board.received.replace(b"?", b"") == b"!\x18"


@both
def test_closing_halts_a_move(protocol):
    with connected(protocol) as (robot, board):
        start_slow_move(robot, board)
        robot.close()
        assert not board.queued
        with pytest.raises(InputError, match="closed"):
            robot.arm()


@both
def test_a_move_that_times_out_is_halted_and_never_repeated(protocol):
    with connected(protocol, move_timeout=2) as (robot, board):
        start_slow_move(robot, board)
        until_state(robot, "timeout")
        until(lambda: not board.queued)
        assert_only_a_new_request_moves(robot, board)


@both
def test_silence_disarms_and_passes(protocol):
    with connected(protocol, reply_timeout=1) as (robot, board):
        arm(robot)
        board.mute = True
        until_state(robot, "silent")
        with pytest.raises(InputError, match="does not answer"):
            robot.arm()
        board.mute = False
        assert_only_a_new_request_moves(robot, board)


def test_silence_in_mid_move_halts_it():
    with connected(reply_timeout=1) as (robot, board):
        start_slow_move(robot, board)
        board.mute = True
        assert outcome(robot) == "failed"
        until(lambda: not board.queued)
        board.mute = False
        until_state(robot, "timeout")
        assert_only_a_new_request_moves(robot, board)


@both
def test_garbage_in_mid_move_halts_it(protocol):
    with connected(protocol) as (robot, board):
        start_slow_move(robot, board)
        board.send(NOISE)
        assert outcome(robot) == "failed"
        (shown,) = (e for e in robot.take_events() if e.get("state") == "garbage")
        assert shown["message"].isprintable()
        until(lambda: not board.queued)
        assert_only_a_new_request_moves(robot, board)


@both
@pytest.mark.parametrize("fault", ["alarm", "reset"])
def test_an_alarm_or_reset_needs_the_users_recovery(protocol, fault):
    with connected(protocol) as (robot, board):
        start_slow_move(robot, board)
        getattr(board, fault)()
        until_state(robot, fault)
        assert outcome(robot) == "failed"
        robot.stop()  # which must not wipe it out
        with pytest.raises(InputError, match="recover"):
            robot.arm()
        robot.recover()
        assert_only_a_new_request_moves(robot, board)


def test_a_limit_alarm_stays_on_show_though_grbl_falls_silent():
    with connected(reply_timeout=1) as (robot, board):
        board.alarm(1)
        heard = len(board.received)
        until(lambda: len(board.received) > heard + 40)  # status queries, for over a second
        assert "limit switch" in robot.status.message
        robot.recover()
        assert_only_a_new_request_moves(robot, board)


@both
@pytest.mark.parametrize("restarts", [True, False])
def test_a_move_is_not_repeated_or_resumed_after_a_reconnection(protocol, restarts):
    board = FAKES[protocol](restarts=restarts)
    with connected(protocol, board, boot_time=10 if restarts else 0.1, reply_timeout=1) as (
        robot,
        _,
    ):
        start_slow_move(robot, board)
        board.unplug()
        until_state(robot, "disconnected")
        assert outcome(robot) == "failed"
        board.plug()
        until_state(robot, "reset")
        robot.recover()
        until(lambda: not board.queued)
        assert_only_a_new_request_moves(robot, board)


def test_a_robot_that_is_plugged_in_late_is_picked_up():
    with FakeGrbl() as board:
        board.unplug()
        with Robot(board.port, RobotSettings(limits=LIMITS, max_frame_age=10)) as robot:
            until_state(robot, "disconnected")
            assert ask(robot).outcome == "dry_run"
            board.plug()
            assert_only_a_new_request_moves(robot, board)


def test_an_error_abandons_the_rest_of_the_action():
    with connected(pick=["M7"], place=["G1 X5 Y6"]) as (robot, board):
        arm(robot)
        ask(robot)
        assert "unsupported (error:20)" in until_state(robot, "error").message
        assert not robot.armed
    assert board.lines[-1] == "M7"


def test_a_json_controllers_refusal_is_shown():
    with connected("json") as (robot, board):
        board.refusal = "out of reach"
        arm(robot)
        ask(robot)
        assert "out of reach" in until_state(robot, "error").message


def test_only_its_own_acknowledgement_ends_a_json_move():
    with connected("json") as (robot, board):
        start_slow_move(robot, board)
        board.send(b'{"log":"hello"}\n{"id":99,"ok":true}\n{"id":1,"ok":false}\n')
        assert outcome(robot) == "failed"
        assert robot.status.state == "error"


def test_the_machines_own_hold_button_ends_the_action():
    with connected() as (robot, board):
        start_slow_move(robot, board)
        board.press_hold()
        assert outcome(robot) == "failed"
        until(lambda: not board.queued)
        assert_only_a_new_request_moves(robot, board)


def test_a_machine_with_homing_starts_locked_and_homes_only_when_told():
    with connected(board=FakeGrbl(homing=True), home=True) as (robot, board):
        assert (robot.status.state, board.times_homed) == ("alarm", 0)
        robot.recover()
        assert_only_a_new_request_moves(robot, board)
        assert board.times_homed == 1
        with pytest.raises(InputError, match="no alarm"):
            robot.recover()


def test_stop_cuts_homing_short():
    with connected(board=FakeGrbl(homing=True), home=True) as (robot, board):
        board.hold_moves = True
        robot.recover()
        until(lambda: board.state == "Home")
        robot.stop()
        until(lambda: board.state == "Alarm")
        assert (robot.status.state, board.times_homed) == ("alarm", 0)


def test_a_failed_recovery_says_why():
    with connected(home=True) as (robot, board):
        board.alarm(3)
        until_state(robot, "alarm")
        robot.recover()
        assert "homing is not enabled" in until_state(robot, "alarm").message


def test_a_move_is_dropped_if_its_picture_goes_stale_before_the_controller_listens():
    with connected(max_frame_age=0.1) as (robot, board):
        arm(robot)
        board.mute = True
        heard = len(board.received)
        until(lambda: len(board.received) > heard + 3)
        ever_fresh = Frame(PICTURE, arrived=monotonic() + 60)
        assert robot.act(answer(), ever_fresh, SETUP).outcome == "started"
        heard = len(board.received)
        until(lambda: len(board.received) > heard + 30)  # status queries, for about a second
        board.mute = False
        assert "stale" in until_state(robot, "timeout").message
    assert board.lines == []


def test_motion_that_was_not_asked_for_disarms():
    with connected() as (robot, board):
        arm(robot)
        board.state = "Jog"  # as from the machine's own pendant
        until_state(robot, "moving")
        assert not robot.armed
        board.state = "Idle"
        assert_only_a_new_request_moves(robot, board)
