"""Puts, stacks and several steps, judged by where the cubes truly end."""

import json
from contextlib import contextmanager

import pytest

from tests.fakes.controllers import FakeJsonController
from tests.grounding.robot.bench import Bench
from tests.grounding.robot.driving import arm, connected, outcome
from tests.grounding.robot.tabletop import Cube, Tabletop

PUT = {"grip": ["M3"], "release": ["M5"], "z": -30, "block_height": 10, "park": (0, 0)}
RELEASED = {"put": None, "pick": ["G1 Z-30", "M3", "G1 Z0"], "place": ["G1 X1 Y90", "M5"]}
TWO_PUTS = ("put", "red", (50, 50)), ("put", "green", "blue")


def cubes():
    return Tabletop(-30, 10, red=(10, 10), blue=(30, 10), green=(10, 30), yellow=(30, 30))


class Cell:
    def __init__(self, bench):
        self.bench, self.machine, self.table = bench, bench.machine, cubes()
        self.machine.gripper, self.machine.acceleration = self.table.gripper, 500
        self.robot = bench.start_session()
        self.robot.arm()

    def do(self, *steps, between=None):
        """The last word on the request. `between` happens once, when the first step has ended."""
        self.table.tell(self.robot, *steps)
        while (last := self.robot.to_dict()["last"])["outcome"] == "started":
            if between and last["steps_done"]:
                between, _ = None, between()
            self.bench.wait(0.1)
        return last


@contextmanager
def cell(**settings):
    with Bench(**{"travel_z": 0, "feed": 9000, "put": PUT} | settings) as bench:
        yield Cell(bench)
    assert bench.machine.violations == []


def test_a_put_grips_carries_at_the_safe_height_lets_go_and_parks():
    with cell() as c:
        assert c.do(("put", "red", (50, 60)))["outcome"] == "done"
    assert c.machine.path == [
        *[(10, 10, 0), (10, 10, -30), (10, 10, 0)],
        *[(50, 60, 0), (50, 60, -30), (50, 60, 0), (0, 0, 0)],
    ]
    assert (c.table.cubes["red"], c.table.mishaps) == (Cube((50, 60)), [])


def test_a_tower_is_built_and_taken_down_at_the_right_heights_over_several_requests():
    with cell() as c:
        for top, base in ("red", "blue"), ("green", "red"), ("yellow", "green"):
            assert c.do(("put", top, base))["outcome"] == "done"
        assert c.table.cubes["yellow"] == Cube((30, 10), level=3)
        c.do(("put", "yellow", (60, 60)))
        c.do(("put", "green", "yellow"))
        assert c.table.cubes["green"] == Cube((60, 60), level=1)
    assert c.table.mishaps == []


@pytest.mark.parametrize("base", ["blue", "red"])
def test_one_request_stacks_several_whether_it_names_the_base_or_the_top(base):
    with cell() as c:
        last = c.do(("put", "red", "blue"), ("put", "green", base))
    assert (last["outcome"], last["steps_done"], last["step_count"]) == ("done", 2, 2)
    assert (c.table.cubes["green"], c.table.mishaps) == (Cube((30, 10), level=2), [])
    assert c.machine.lines == last["lines"]


@pytest.mark.parametrize("red", [(80, 80), (38.5, 10)])
def test_a_stack_that_a_hand_took_down_is_forgotten(red):
    with cell() as c:
        c.do(("put", "red", "blue"))
        c.table.cubes["red"] = Cube(red)
        c.do(("put", "green", "blue"))
        c.do(("put", "red", (90, 20)))
    assert (c.table.cubes["green"].level, c.table.mishaps) == (1, [])


def test_a_put_that_was_stopped_after_letting_go_still_counts_for_the_stacks_height():
    with cell() as c:
        c.table.tell(c.robot, ("put", "red", "blue"))
        while "red" not in c.table.cubes or not c.table.cubes["red"].level:
            c.bench.wait(0.05)
        c.robot.stop()
        c.bench.wait(4)
        c.robot.arm()
        c.do(("put", "green", "red"))
    assert (c.table.cubes["green"].level, c.table.mishaps) == (2, [])


def test_objects_that_were_nudged_between_steps_are_taken_where_they_are():
    with cell() as c:
        nudged = {"green": Cube((13, 34)), "blue": Cube((35, 10))}
        last = c.do(*TWO_PUTS, between=lambda: c.table.cubes.update(nudged))
    assert last["outcome"] == "done"
    assert (c.table.cubes["green"], c.table.mishaps) == (Cube((35, 10), level=1), [])


@pytest.mark.parametrize(
    ("second", "change", "reason"),
    [
        ("blue", {"green": Cube((90, 90))}, "the object is gone"),
        ("blue", {"green": Cube((90, 90)), "yellow": Cube((10, 30))}, "the object is gone"),
        ("blue", {"blue": Cube((90, 90))}, "should go on is gone"),
        ("blue", {"yellow": Cube((30, 10), level=1, width=4)}, "the place is taken"),
        ((70, 20), {"yellow": Cube((72, 21))}, "the place is taken"),
    ],
)
def test_it_stops_with_the_reason_if_the_table_changed_between_steps(second, change, reason):
    with cell() as c:
        steps = TWO_PUTS[0], ("put", "green", second)
        last = c.do(*steps, between=lambda: c.table.cubes.update(change))
    assert (last["outcome"], last["steps_done"]) == ("failed", 1)
    assert reason in last["reason"]
    assert c.machine.moves == [(10, 10), (50, 50), (0, 0)]


def test_it_does_not_go_on_without_a_new_picture():
    with cell() as c:
        last = c.do(*TWO_PUTS, between=lambda: setattr(c.table, "is_dark", True))
    assert "no new picture" in last["reason"]
    assert c.table.cubes["green"] == Cube((10, 30))


@pytest.mark.parametrize("button", ["stop", "disarm"])
def test_stop_and_disarm_end_a_request_between_its_steps(button):
    with cell() as c:
        last = c.do(*TWO_PUTS, between=getattr(c.robot, button))
        c.bench.wait(2)
        c.robot.arm()
        c.bench.wait(10)
    assert (last["outcome"], last["steps_done"]) == ("stopped", 1)
    assert c.table.cubes["green"] == Cube((10, 30))


@pytest.mark.parametrize(
    ("settings", "steps", "reason"),
    [
        ({}, [("put", "green", (301, 9))], "in step 2 of 2, x = 301 mm is outside"),
        ({}, [("put", "green", (52, 50))], "the place is taken"),
        ({}, [("put", "green", "green")], "cannot go on itself"),
        ({}, [("put", "green", None)], "the destination is not"),
        ({}, [("put", "green", "red"), ("put", "red", (70, 70))], "something stands on"),
        ({"put": PUT | {"offset": (-15, 0)}}, [], "x = -5 mm is outside"),
        ({"put": PUT | {"block_height": None}}, [("put", "green", "blue")], "cannot stack"),
        (
            {"put": PUT | {"block_height": 20}},
            [("put", "green", "blue"), ("put", "yellow", (70, 70))],
            "too tall",
        ),
        (RELEASED, [], "cannot put"),
    ],
)
def test_nothing_moves_unless_every_step_can_be_done(settings, steps, reason):
    with cell(**settings) as c:
        last = c.do(TWO_PUTS[0], *steps)
        c.bench.wait(2)
    assert (last["outcome"], c.machine.lines) == ("refused", [])
    assert reason in last["reason"]


def test_released_settings_pick_each_of_several_point_without_picking_and_do_no_half_put():
    with cell(**RELEASED) as c:
        assert c.do(("pick", "red"), ("put", "green", "blue"))["outcome"] == "refused"
        assert c.do(("pick", "red"), ("point", "blue"), ("pick", "green"))["outcome"] == "done"
    assert c.machine.moves == [(10, 10), (1, 90), (30, 10), (10, 30), (1, 90)]
    assert c.machine.lines.count("M3") == 2


def test_a_gripper_that_never_lets_go_takes_no_second_object():
    with cell(**RELEASED | {"place": []}) as c:
        assert "still full" in c.do(("pick", "red"), ("pick", "green"))["reason"]


def test_picking_an_object_up_and_then_putting_it_is_one_put():
    with cell(**RELEASED | {"put": PUT}) as c:
        c.do(("pick", "red"), ("put", "red", "blue"))
        assert "on a stack" in c.do(("pick", "red"))["reason"]
    assert (c.table.cubes["red"], c.table.mishaps) == (Cube((30, 10), level=1), [])


def test_a_json_controller_gets_the_new_commands_only_if_its_settings_say_that_it_puts():
    steps = ("put", "red", "blue"), ("point", "green")
    with connected("json") as (robot, board):
        arm(robot)
        assert "cannot put" in cubes().tell(robot, *steps).reason
        cubes().tell(robot, steps[1])
        assert outcome(robot) == "done"
    assert board.lines == ['{"id":2,"cmd":"move","x":10.0,"y":30.0}']

    settings = {"put": {"block_height": 10}, "limits": {"x": (0, 50), "y": (0, 50)}}
    with connected("json", FakeJsonController(puts=True), look_delay=0.01, **settings) as both:
        robot, board = both
        arm(robot)
        cubes().tell(robot, *steps)
        assert outcome(robot) == "done"
    assert [list(json.loads(line).values())[1:] for line in board.lines] == [
        ["take", 10, 10, 0],
        ["put", 30, 10, 10],
        ["point", 10, 30],
    ]
