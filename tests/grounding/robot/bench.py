"""The real Robot on a simulated machine, in simulated time.

The robot's thread and the test take turns: time passes only inside `wait`, so runs repeat.
"""

import os
import shutil
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from grounding.robot import Robot, RobotSettings
from sensors.devices import DeviceLost, Frame
from tests.fakes.grbl import STEP, GrblFirmware
from tests.fakes.waiting import PATIENCE
from tests.grounding.robot.driving import LIMITS, PICTURE, SETUP, answer

BOOT_TIME = 1.0  # s in an Uno's bootloader


class Machine(GrblFirmware):
    """The firmware behind a cable, with the interface of SerialLines."""

    port, unfinished = "simulated", b""

    def __init__(self, pass_time, homing, restarts):
        super().__init__(homing)
        self.restarts, self._pass_time = restarts, pass_time
        self.plugged, self.mute, self.deaf = True, False, False
        self.received, self._unread, self._is_open, self._boots_in = b"", [], False, None
        if not restarts:
            self.boot()

    def restart(self):
        self._coast()
        self._forget()
        self.state, self._boots_in = "Boot", BOOT_TIME

    def unplug(self):
        self.plugged = self._is_open = False

    def run_for(self, seconds):
        if self._boots_in is None:
            super().run_for(seconds)
        elif (left := self._boots_in - seconds) > 0:
            self._boots_in = left
        else:
            self._boots_in = None
            self.boot()

    def send(self, data):
        if self._is_open and not self.mute:
            self._unread += filter(None, data.decode().split("\r\n"))

    def __enter__(self):
        self._pass_time()
        if not self.plugged:
            raise DeviceLost("There is no such port.")
        self._is_open, self._unread = True, []
        if self.restarts:
            self.restart()

    def __exit__(self, *_):
        self._is_open = False

    def read(self):
        if not self._unread:
            self._pass_time()
        self._check_cable()
        lines, self._unread = self._unread, []
        return lines

    def write(self, data):
        self._check_cable()
        self.received += data
        if not self.deaf and self._boots_in is None:
            self.hear(data)

    def _check_cable(self):
        if not self._is_open:
            raise DeviceLost("The port is lost.")


class Bench:
    """`machine` outlives the sessions, as does the state folder. `watch` is called at each step."""

    def __init__(self, homing=False, restarts=True, **settings):
        self.machine = Machine(self._pass_time, homing, restarts)
        self.settings = RobotSettings(**{"limits": LIMITS, "home": homing} | settings)
        self.robot, self.watch = None, lambda: None
        self.now = self._wakes_at = 0.0
        self._turns = threading.Semaphore(0), threading.Semaphore(0)  # the robot's, the test's
        self._cleanup = ExitStack()
        self.folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory())) / "state"
        replaced = {
            **{
                f"{module}.monotonic": lambda: self.now
                for module in ("_controller", "_grbl", "_job", "_state")
            },
            "_controller._PROBE_PERIOD": 0.25,
            "_robot._RETRY": 0,
            "_robot.SerialLines": lambda *_: self.machine,
            "_memory.comports": list,
        }
        for name, value in replaced.items():
            self._cleanup.enter_context(patch(f"grounding.robot.{name}", value))
        self._cleanup.enter_context(patch("os.fsync", lambda _: None))
        self._cleanup.enter_context(patch.dict(os.environ, GROUNDING_STATE=str(self.folder)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._cleanup:
            self.end_session()

    def start_session(self, settle=4.0):
        self.end_session()
        self._wakes_at = self.now
        self.robot = Robot("simulated", self.settings)
        self._await_turn()
        self.wait(settle)
        return self.robot

    def end_session(self):
        if robot := self.robot:
            join = robot._thread.join

            def let_it_finish():
                self._wakes_at = float("inf")
                self._turns[0].release()
                join()

            with patch.object(robot._thread, "join", let_it_finish):
                robot.close()
            self.robot = None

    def crash(self):
        """As if the process were killed: nothing more reaches the machine or the disk."""
        kept = self.folder.with_name("kept")
        self.folder.mkdir(exist_ok=True)
        shutil.copytree(self.folder, kept)
        was_plugged = self.machine.plugged
        self.machine.unplug()
        self.end_session()
        self.machine.plugged = was_plugged
        shutil.rmtree(self.folder)
        kept.rename(self.folder)

    def wait(self, seconds):
        self._wakes_at = self.now + seconds
        if self.robot:
            self._turns[0].release()
            self._await_turn()
        while self.now < self._wakes_at:
            self._step()

    def replug(self):
        self.machine.unplug()
        self.wait(0.2)
        self.machine.plugged = True
        self.wait(4)

    def ask(self, x, y, **more):
        return self.robot.act(answer((2 * x, 480 - 2 * y)), Frame(PICTURE), SETUP, **more)

    def go_to(self, x, y):
        """Arm, ask, and wait for the outcome."""
        self.robot.arm()
        self.ask(x, y)
        while (last := self.robot.to_dict()["last"])["outcome"] == "started":
            self.wait(1)
        return last["outcome"]

    def _step(self):
        self.now += STEP
        self.machine.run_for(STEP)
        self.watch()

    def _pass_time(self):
        if self.now >= self._wakes_at:
            self._turns[1].release()
            self._turns[0].acquire()
        self._step()

    def _await_turn(self):
        assert self._turns[1].acquire(timeout=PATIENCE), "the robot's thread is stuck"
