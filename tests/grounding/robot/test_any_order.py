"""Whatever happens, in whatever order, the tool stays inside its limits and "Done" is true.

GROUNDING_SEQUENCES sets the number of sequences, and GROUNDING_SEED their seed.
"""

import math
import os
from collections import Counter
from contextlib import suppress

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from grounding import InputError
from tests.grounding.robot.bench import Bench
from tests.grounding.robot.tabletop import Cube, Tabletop

SEQUENCES = int(os.environ.get("GROUNDING_SEQUENCES", 40))
LIMITS = {"x": (0, 60), "y": (0, 40), "z": (-5, 0)}  # small, so that a wrong origin soon shows
TOLERANCE = 0.1  # mm
pauses = st.sampled_from([4.0, 0.0, 0.1, 0.3, 1.0, 2.0, 9.0])  # s
move_pauses = st.sampled_from([12.0, 2.0, 12.0, 0.3, 4.0, 12.0, 1.0, 0.0])  # a move takes 4 to 10 s
places = st.sampled_from([(50, 30), (60, 40), (0, 0), (10, 35), (35, 5), (70, 20)])
CUBES = {"red": (10, 10), "blue": (25, 10), "green": (10, 25)}
PUT = {"grip": ["M3"], "release": ["M5"], "z": -5, "block_height": 2}
goals = st.sampled_from(["blue", (25, 25), "green", (40, 10), "red", (70, 20)])
puts = st.lists(st.tuples(st.sampled_from(list(CUBES)), goals), min_size=1, max_size=2)
put_pauses = st.sampled_from([40.0, 3.0, 20.0, 7.0, 12.0, 0.3])  # a put takes 10 to 16 s
outcomes = Counter()


class RobotAndMachine(RuleBasedStateMachine):
    """The user is truthful: they confirm the origin only after carrying the tool there."""

    bench = None

    @initialize(
        homing=st.booleans(),
        restarts=st.booleans(),
        picks=st.booleans(),
        can_put=st.sampled_from([True, True, True, False]),
        stale_offset=st.sampled_from([False, False, False, True]),
        startup=st.sampled_from(["", "", "G55", "G91 G20"]),
        reports=st.sampled_from([{}, {10: 0}, {13: 1}]),
        place=places,
        then=move_pauses,
    )
    def build(self, homing, restarts, picks, can_put, stale_offset, startup, reports, place, then):
        pick = {"travel_z": 0, "pick": ["G91 G1 Z-5", "M8", "G1 Z5"]} if picks else {}
        put = {"travel_z": 0, "put": PUT} if can_put else {}
        self.bench = Bench(homing, restarts, limits=LIMITS, **pick | put)
        self.table, self.told = Tabletop(PUT["z"], PUT["block_height"], **CUBES), {}
        self.machine = machine = self.bench.machine
        machine.offsets["G55"], machine.startup[0] = (100, 0, 0), startup
        machine.settings |= reports
        machine.gripper = self.table.gripper
        if homing:
            machine.home_reads = machine.offsets["G54"] = (-300, -200, -1)
        elif stale_offset:
            machine.offsets["G54"] = (60, 40, -30)
        self.breaches, self.asked, self.bench.watch = [], {}, self.watch
        self.bench.start_session()
        self.get_going(place, then, restore=True)

    def watch(self):
        for (low, high), value in zip(LIMITS.values(), self.machine.position, strict=True):
            if not low - TOLERANCE <= value <= high + TOLERANCE:
                self.breaches.append(f"outside the limits, at {self.machine.position}")
        robot = self.bench.robot
        for event in robot.take_events() if robot and robot._state.events else []:
            outcomes[event.get("outcome")] += 1
            if (told := self.told.get(event.get("id"))) is not None:
                self.check_puts(told, event)
            elif event.get("outcome") == "done":
                self.check_arrival(self.asked[event["id"]])
            if event.get("outcome") == "stopped" and self.machine.state in ("Run", "Hold:1"):
                self.breaches.append("said to be stopped while it moves")

    def check_arrival(self, place):
        if math.dist(self.machine.position, (*place, 0)) > TOLERANCE:
            self.breaches.append(f"done at {self.machine.position}, and not at {place}")

    def check_puts(self, steps, event):
        """Each step that is said to be done has left its cube in the place, and at the height."""
        if event["outcome"] != "refused" and not self.bench.settings.put:
            self.breaches.append("settings that cannot put began a put")
        if event["steps_done"] > self.steps_done and event["outcome"] in ("started", "done"):
            self.steps_done = event["steps_done"]
            outcomes[f"put {self.steps_done}"] += 1
            name, goal = steps[self.steps_done - 1]
            cubes = self.table.cubes
            place = cubes[goal].place if goal in cubes else goal
            if self.table.mishaps or math.dist(cubes[name].place, place) > TOLERANCE:
                self.breaches.append(f"{name} was not put at {goal}: {cubes}, {self.table.mishaps}")

    @invariant()
    def nothing_is_breached(self):
        assert not self.breaches, self.breaches[0]
        assert not self.machine.violations

    def teardown(self):
        if self.bench:
            with self.bench:
                self.bench.wait(6)
            self.nothing_is_breached()

    def press(self, button, then):
        with suppress(InputError):
            getattr(self.bench.robot, button)()
        self.bench.wait(then)

    @rule(crash=st.booleans(), gap=pauses, then=pauses)
    def connect(self, crash, gap, then):
        self.bench.crash() if crash else self.bench.end_session()
        self.bench.wait(gap)
        self.bench.start_session(then)

    @rule(button=st.sampled_from(["arm", "disarm", "recover", "home"]), then=pauses)
    def command(self, button, then):
        self.press(button, then)

    @rule(place=places, then=move_pauses)
    def request(self, place, then):
        self.watch()
        id_ = self.bench.ask(*place).id
        self.asked[id_] = place
        self.told.pop(id_, None)  # of an earlier session
        self.bench.wait(then)

    @rule(place=places, then=move_pauses, restore=st.booleans())
    def get_going(self, place, then, restore):
        self.prepare(restore)
        self.request(place, then)

    @rule(steps=puts, then=put_pauses, restore=st.booleans())
    def put(self, steps, then, restore):
        self.prepare(restore)
        self.watch()
        if self.bench.robot.status.state != "moving" and not self.machine.queued:
            self.table.cubes = {name: Cube(place) for name, place in CUBES.items()}  # by hand
            self.table.held, self.table.mishaps, self.steps_done = None, [], 0
            action = self.table.tell(self.bench.robot, *(("put", *step) for step in steps))
            self.told[action.id] = steps
        self.bench.wait(then)

    def prepare(self, restore):
        """What a user would do, so that most sequences come to a move."""
        if self.bench.robot.to_dict()["can_recover"]:
            self.press("recover", 3)
        if restore and self.bench.robot.to_dict()["position"] == "lost":
            self.press("home", 3) if self.machine.homing else self.confirm_origin()
        self.press("arm", 0)

    @rule()
    def confirm_origin(self):
        self.watch()  # what has been said so far is judged before the tool is carried off
        if self.machine.state in ("Idle", "Alarm", "Hold:0") and not self.machine.queued:
            with suppress(InputError):
                self.bench.robot.confirm_origin()
                self.machine.carry_to((0, 0, 0))
            self.bench.wait(3)

    @rule(then=pauses)
    def stop(self, then):
        self.press("stop", then)

    @rule(then=pauses)
    def hold(self, then):
        self.machine.hear(b"!")
        self.bench.wait(then)

    @rule(number=st.sampled_from([1, 2, 10]), then=pauses)
    def alarm(self, number, then):
        if self.machine.state != "Boot":
            self.machine.alarm(number)
        self.bench.wait(then)

    @rule(gap=pauses, then=pauses)
    def replug(self, gap, then):
        self.machine.unplug()
        self.bench.wait(gap)
        self.machine.plugged = True
        self.bench.wait(then)

    @rule(then=pauses)
    def restart(self, then):
        self.machine.restart()
        self.bench.wait(then)

    @rule(way=st.sampled_from(["mute", "deaf"]), stop=st.booleans(), gap=pauses, then=pauses)
    def lose_bytes(self, way, stop, gap, then):
        setattr(self.machine, way, True)
        self.stop(gap) if stop else self.bench.wait(gap)
        setattr(self.machine, way, False)
        self.bench.wait(then)


def test_the_tool_never_leaves_its_limits_and_done_is_only_said_at_the_place_asked_for():
    run_state_machine_as_test(
        seed(int(os.environ.get("GROUNDING_SEED", 0)))(RobotAndMachine),
        settings=settings(
            max_examples=SEQUENCES,
            stateful_step_count=15,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
    del outcomes[None]
    print(dict(outcomes))
    assert outcomes["done"] >= SEQUENCES / 10, "a robot that never moves proves nothing"
    assert outcomes["put 1"] >= SEQUENCES / 40
