"""A stop on a simulated machine that takes time to brake, and what is refused before any move."""

import pytest

from grounding import InputError
from tests.grounding.robot.bench import Bench
from tests.grounding.robot.driving import SETUP

UNCONFIRMED = "The stop is not confirmed; the machine may be moving."


def at_full_speed(bench):
    """25 mm/s, from which braking at 10 mm/s² takes 2.5 s."""
    bench.start_session().arm()
    bench.ask(300, 0)
    bench.wait(4)
    return bench.robot


def last(robot):
    action = robot.to_dict()["last"]
    return action["outcome"], action["reason"]


def test_a_stop_waits_for_the_machine_to_brake_and_keeps_the_position(bench):
    robot = at_full_speed(bench)
    robot.stop()
    bench.wait(2)
    assert (bench.machine.state, robot.status.state, robot.armed) == ("Hold:1", "moving", False)
    assert last(robot)[0] == "started"
    assert b"\x18" not in bench.machine.received
    bench.wait(2)
    assert (robot.status.state, *last(robot)) == ("stopped", "stopped", "Stopped by the user.")
    assert bench.go_to(10, 20) == "done"
    assert bench.machine.position == pytest.approx((10, 20, 0), abs=0.01)


def test_a_reset_that_had_to_come_in_motion_is_said_to_have_lost_the_position(bench):
    robot = at_full_speed(bench)
    bench.machine.mute = True  # so the end of braking is not heard
    robot.stop()
    bench.wait(2)
    bench.machine.mute = False
    bench.wait(8)
    assert (robot.status.state, robot.to_dict()["position"]) == ("alarm", "lost")
    robot.recover()
    bench.wait(3)
    with pytest.raises(InputError, match="position is lost"):
        robot.arm()


def test_a_stop_that_is_not_heard_is_said_to_be_unconfirmed_and_is_repeated(bench):
    robot = at_full_speed(bench)
    bench.machine.deaf = True
    robot.stop()
    bench.wait(4)
    assert bench.machine.state == "Run"
    assert robot.status.message.startswith(UNCONFIRMED)
    assert last(robot) == ("failed", UNCONFIRMED)
    assert "Stopped" not in str(robot.take_events())
    bench.machine.deaf = False
    bench.wait(10)
    assert bench.machine.position[0] < 300
    assert not bench.machine.queued
    assert UNCONFIRMED not in robot.status.message


def test_a_cable_pulled_in_mid_move_is_an_unconfirmed_stop(bench):
    robot = at_full_speed(bench)
    bench.machine.unplug()
    bench.wait(1)
    assert robot.status.state == "disconnected"
    assert robot.status.message.startswith(UNCONFIRMED)


@pytest.mark.parametrize("line", ["G0X0Y0", "G91 G0 Z-1", "G92 X0"])
def test_a_startup_line_that_moves_bars_arming_and_is_not_run_by_a_stop(bench, line):
    bench.machine.startup[1] = line
    robot = bench.start_session()
    robot.stop()
    bench.wait(8)
    assert b"\x18" not in bench.machine.received
    for refused in robot.arm, robot.confirm_origin:
        with pytest.raises(InputError, match=rf"\$N1={line} moves"):
            refused()


def test_a_stop_before_the_startup_lines_are_read_holds_but_does_not_reset(bench):
    bench.machine.startup[0] = "G0 X200"
    robot = bench.start_session(0)
    robot.stop()
    bench.wait(20)
    assert b"\x18" not in bench.machine.received
    assert bench.machine.position[0] < 5


def test_a_macro_that_moves_after_a_reset_is_held_and_bars_arming(bench):
    bench.machine.after_reset = "G0 X200"
    robot = bench.start_session()
    robot.stop()
    bench.wait(20)
    assert bench.machine.position[0] < 5
    with pytest.raises(InputError, match="moves by itself"):
        robot.arm()


def test_a_fresh_frame_from_a_source_that_is_down_moves_nothing(bench):
    bench.start_session().arm()
    action = bench.ask(10, 20, source_ok=False)
    bench.wait(5)
    assert (action.outcome, bench.machine.lines) == ("refused", [])
    assert "source has stopped" in action.reason


def test_arming_with_no_calibration_works_as_it_did_but_has_a_warning(bench):
    robot = bench.start_session()
    robot.arm()
    assert "no table calibration" in robot.calibration_warning(None)
    assert robot.calibration_warning(SETUP) is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("M7", "has no M7"),
        ("G1 Z-5 P1", "P is unused"),
        ("G4 P-1", "P cannot be negative"),
        ("M3 S-1", "S cannot be negative"),
        ("G1 Z-5 F0", "F cannot be zero"),
    ],
)
def test_a_line_that_grbl_would_refuse_is_warned_of_and_bars_arming(line, cause, caplog):
    with Bench(travel_z=0, pick=[line]) as bench, pytest.raises(InputError, match=cause):
        bench.start_session().arm()
    assert caplog.text.count(cause) == 1


def test_m7_works_on_a_build_that_has_it():
    with Bench(pick=["M7"]) as bench:
        bench.machine.supported.add("M7")
        bench.start_session()
        assert bench.go_to(10, 20) == "done"


def test_grblhals_two_digit_alarm_is_an_alarm(bench):
    robot = bench.start_session()
    bench.machine.state = "Alarm:11"
    bench.wait(1)
    assert robot.status.state == "alarm"
    assert "must be homed" in robot.status.message
