"""Every fault of a controller or its cable, and the way back from it."""

from time import monotonic

import pytest

from grounding import InputError
from grounding.robot import Robot, RobotSettings
from sensors.devices import Frame
from tests.fakes.controllers import FakeGrbl
from tests.fakes.ports import NOISE
from tests.fakes.waiting import until, until_state
from tests.grounding.robot.driving import (
    FAKES,
    LIMITS,
    PICTURE,
    SETUP,
    answer,
    arm,
    ask,
    assert_only_a_new_request_moves,
    both,
    connected,
    outcome,
    restore_origin,
    start_slow_move,
)


@both
def test_a_move_that_times_out_is_halted_and_never_repeated(protocol):
    with connected(protocol, move_timeout=1) as (robot, board):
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


def test_silence_in_mid_move_halts_it(bench):
    robot, board = bench.start_session(), bench.machine
    robot.arm()
    board.hold_moves = True
    bench.ask(100, 90)
    bench.wait(1)
    board.mute = True
    bench.wait(5)
    assert (outcome(robot), board.queued) == ("failed", [])
    board.mute = board.hold_moves = False
    bench.wait(5)
    assert (robot.status.state, robot.armed) == ("timeout", False)
    assert bench.go_to(10, 10) == "done"
    assert (board.moves, board.violations) == ([(10, 10)], [])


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
        restore_origin(robot, board)
        assert_only_a_new_request_moves(robot, board)


def test_a_limit_alarm_stays_on_show_though_grbl_falls_silent(bench):
    robot, board = bench.start_session(), bench.machine
    board.alarm(1)
    bench.wait(10)
    assert "limit switch" in robot.status.message
    robot.recover()
    bench.wait(5)
    assert not robot.armed
    assert bench.go_to(10, 10) == "done"
    assert (board.moves, board.violations) == ([(10, 10)], [])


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
        restore_origin(robot, board)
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
    with connected(pick=["M8"], place=["G1 X5 Y6"]) as (robot, board):
        board.supported.remove("M8")
        arm(robot)
        ask(robot)
        assert "unsupported (error:20)" in until_state(robot, "error").message
        assert not robot.armed
    assert board.lines[-1] == "M8"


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
