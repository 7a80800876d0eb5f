"""When the robot may move, and how it is stopped."""

import json
from dataclasses import replace
from time import monotonic
from types import SimpleNamespace

import pytest

from grounding import InputError
from sensors import Setup
from sensors.devices import Frame
from tests.fakes.waiting import until, until_state
from tests.grounding.robot.driving import (
    PICTURE,
    SETUP,
    answer,
    arm,
    ask,
    assert_only_a_new_request_moves,
    both,
    connected,
    outcome,
    start_slow_move,
)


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
        greeting = len(board.received)
        robot.stop()
        until(lambda: b"\x18" in board.received)
        # The queries that follow any reset may have begun.
        assert board.received[greeting:].replace(b"?", b"").partition(b"$I")[0] == b"!\x18"


@both
def test_closing_halts_a_move(protocol):
    with connected(protocol) as (robot, board):
        start_slow_move(robot, board)
        robot.close()
        assert not board.queued
        with pytest.raises(InputError, match="closed"):
            robot.arm()
