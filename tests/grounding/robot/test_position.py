"""The origin is known or lost. Every place that is checked is the simulated tool's true one."""

from types import SimpleNamespace

import pytest

from grounding import InputError
from grounding.robot._memory import Memory, Record
from tests.grounding.robot.bench import Bench


def assert_lost(robot, cause):
    shown = robot.to_dict()
    assert (shown["position"], shown["can_arm"]) == ("lost", False)
    assert cause in shown["position_note"]
    with pytest.raises(InputError, match="at its origin and confirm"):
        robot.arm()


def assert_goes_where_it_is_sent(bench):
    assert bench.robot.to_dict()["position_note"] is None
    assert bench.go_to(10, 20) == "done"
    assert bench.machine.position == pytest.approx((10, 20, 0), abs=0.01)
    assert bench.machine.violations == []


def restore_origin(bench):
    bench.machine.carry_to((0, 0, 0))
    bench.robot.confirm_origin()
    bench.wait(3)


def test_a_second_session_does_not_start_from_where_the_first_left_the_tool(bench):
    bench.start_session()
    assert bench.go_to(200, 150) == "done"
    for _ in range(2):
        assert_lost(bench.start_session(), "lost")
    assert bench.ask(200, 150).outcome == "dry_run"
    restore_origin(bench)
    assert bench.go_to(200, 150) == "done"
    assert bench.machine.position == (200, 150, 0)
    assert_lost(bench.start_session(), "left at (200, 150, 0) mm")


def test_a_tool_that_was_left_at_its_origin_needs_nothing_new():
    with Bench(place=["G1 X0 Y0"]) as bench:
        for _ in range(2):
            bench.start_session()
            assert bench.go_to(30, 40) == "done"
        assert bench.machine.moves == [(30, 40), (0, 0)] * 2


def test_a_board_that_does_not_restart_keeps_its_position_between_sessions():
    with Bench(restarts=False) as bench:
        bench.start_session()
        bench.go_to(50, 50)
        bench.start_session()
        assert_goes_where_it_is_sent(bench)


def test_an_offset_from_before_a_restart_is_neither_trusted_nor_overwritten(bench):
    bench.machine.hear(b"G0 X60 Y40 Z-30\n")
    bench.wait(10)
    bench.machine.hear(b"G10 L20 P1 X0 Y0 Z0\n")
    bench.machine.carry_to((0, 0, 0))  # which only renames the place, as the user has
    assert_lost(bench.start_session(), "offset of (60, 40, -30) mm")
    restore_origin(bench)
    assert_goes_where_it_is_sent(bench)
    bench.robot.stop()  # whose reset clears every temporary offset
    bench.wait(3)
    bench.go_to(40, 40)
    assert_goes_where_it_is_sent(bench)
    assert bench.machine.offsets["G54"] == (60, 40, -30)


def test_homing_makes_an_offset_good_in_every_session():
    with Bench(homing=True) as bench:
        bench.machine.home_reads = bench.machine.offsets["G54"] = (-300, -200, -1)
        for button in "recover", "home":
            assert_lost(bench.start_session(), "Home the machine")
            getattr(bench.robot, button)()
            bench.wait(3)
            assert_goes_where_it_is_sent(bench)


def test_homing_is_refused_unless_the_settings_allow_it(bench):
    with pytest.raises(InputError, match="home = true"):
        bench.start_session().home()


def test_recovering_from_a_hold_does_not_hide_a_later_replug(bench):
    robot = bench.start_session()
    bench.go_to(100, 90)
    bench.machine.hear(b"!")
    bench.wait(1)
    robot.recover()
    bench.wait(3)
    assert robot.to_dict()["can_arm"]
    bench.replug()
    assert robot.status.state == "reset"
    robot.recover()
    bench.wait(3)
    assert_lost(robot, "left at (100, 90, 0) mm")


@pytest.mark.parametrize("settings", [{}, {10: 0}, {13: 1}], ids=["MPos", "WPos", "inches"])
def test_a_move_is_in_g54_whatever_a_startup_line_selects(bench, settings):
    bench.machine.startup[0], bench.machine.offsets["G55"] = "G55", (100, 0, 0)
    bench.machine.settings |= settings
    bench.start_session()
    assert_goes_where_it_is_sent(bench)


@pytest.mark.parametrize("ending", ["crash", "end_session"])
def test_a_session_that_ends_in_mid_move_leaves_the_position_lost(bench, ending):
    bench.start_session().arm()
    bench.ask(100, 90)
    bench.wait(1)
    getattr(bench, ending)()
    assert_lost(bench.start_session(), "lost")


def test_a_restart_whose_banner_went_unheard_is_noticed(bench):
    robot = bench.start_session()
    bench.go_to(100, 90)
    bench.machine.mute = True
    bench.machine.restart()
    bench.wait(1.2)
    bench.machine.mute = False
    bench.ask(10, 10)
    bench.wait(10)
    assert bench.machine.position == (100, 90, 0)
    assert_lost(robot, "left at (100, 90, 0) mm")


def test_unlocking_an_alarm_does_not_restore_the_position(bench):
    bench.start_session().arm()
    bench.ask(100, 90)
    bench.wait(3)
    bench.machine.alarm(1)
    bench.wait(1)
    bench.robot.recover()
    bench.wait(5)
    assert_lost(bench.robot, "an alarm")
    restore_origin(bench)
    assert_goes_where_it_is_sent(bench)


def test_the_origin_cannot_be_confirmed_during_a_move(bench):
    bench.start_session().arm()
    bench.ask(100, 90)
    with pytest.raises(InputError, match="Going to"):
        bench.robot.confirm_origin()


def test_a_move_that_ends_elsewhere_is_not_done(bench):
    bench.start_session()
    bench.machine.offsets["G54"] = (5, 0, 0)  # behind the program's back
    assert bench.go_to(10, 20) == "failed"
    assert "ended at (15, 20, 0) mm" in bench.robot.status.message


def test_a_damaged_record_counts_as_lost(bench):
    bench.start_session()
    bench.go_to(0, 0)
    (record,) = bench.folder.rglob("*.json")
    record.write_text("{")
    assert_lost(bench.start_session(), "lost")


def test_no_move_starts_that_cannot_be_remembered(bench):
    bench.start_session()
    bench.folder.write_text("a file, where the folder should be")
    assert bench.go_to(10, 20) == "failed"
    assert "GROUNDING_STATE" in bench.robot.status.message
    assert bench.machine.position == (0, 0, 0)


def test_a_usb_board_is_remembered_under_a_new_port_name(monkeypatch, tmp_path):
    board = SimpleNamespace(device="/dev/ttyUSB0", vid=0x2341, pid=0x43, serial_number="75")
    monkeypatch.setenv("GROUNDING_STATE", str(tmp_path))
    monkeypatch.setattr("grounding.robot._memory.comports", lambda: [board])
    Memory(board.device).write(Record(tool=(200, 150, 0)))
    board.device = "/dev/ttyUSB1"
    assert Memory(board.device).read().tool == (200, 150, 0)


def test_a_confirmation_that_does_not_get_through_leaves_the_position_lost(bench):
    robot = bench.start_session()
    assert bench.go_to(50, 30) == "done"
    bench.machine.deaf = True
    bench.machine.carry_to((0, 0, 0))
    robot.confirm_origin()
    bench.wait(8)
    bench.machine.deaf = False
    bench.wait(4)
    assert "did not reach the controller" in robot.to_dict()["position_note"]
