"""A robot on a strict fake controller, and the steps that its tests share."""

from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from grounding import InputError
from grounding.robot import Robot, RobotSettings
from sensors import Setup
from sensors.devices import Frame
from tests.fakes.controllers import FakeGrbl, FakeJsonController
from tests.fakes.waiting import until, until_state

PICTURE = np.zeros((480, 640, 3), np.uint8)
# Two pixels to a millimetre, with y upward from the picture's bottom edge.
SETUP = Setup(size=(640, 480), table_transform=[[0.5, 0, 0], [0, -0.5, 240], [0, 0, 1]])
LIMITS = {"x": (0, 300), "y": (0, 200), "z": (-30, 0)}
FAKES = {"grbl": FakeGrbl, "json": FakeJsonController}
both = pytest.mark.parametrize("protocol", FAKES)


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


def restore_origin(robot, board):
    """A fault in mid-move loses GRBL's position. A JSON controller answers for its own."""
    if isinstance(board, FakeGrbl):
        until_state(robot, "ready")
        with pytest.raises(InputError, match="position is lost"):
            robot.arm()
        board.carry_to((0, 0, 0))
        robot.confirm_origin()


def assert_only_a_new_request_moves(robot, board):
    """By the time that a later move is done, any repeat of the abandoned one would show."""
    board.hold_moves = False
    assert not robot.armed
    arm(robot)
    ask(robot, (20, 460))
    assert outcome(robot) == "done"
    assert board.moves == [(10, 10)]
