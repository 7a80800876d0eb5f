"""The routes of the sensor, the set-up and the robot."""

from typing import Any

from grounding.live._rig import Rig
from grounding.live._rig_requests import (
    Calibration,
    ClickedPoints,
    Measure,
    RobotCommand,
    SetupChange,
)
from grounding.live.web._endpoints import Endpoint, post
from grounding.live.web._rig_replies import Commanded, Fit, Measured, Stopped


def device_routes(rig: Rig) -> list[Endpoint]:
    def calibrate(points: Calibration) -> dict[str, Any]:
        fit = rig.calibrate(points)
        return fit.to_dict() | {"warning": fit.warning(rig.tolerance_mm)}

    def stop() -> dict[str, Any]:
        rig.stop()
        return {"robot": rig.robot and rig.robot.to_dict()}

    return [
        post("readings", "Give an object the sensor's reading.", rig.measure, Measure, Measured),
        post("setup", "Change the set-up, and disarm the robot.", rig.change_setup, SetupChange),
        post("calibration", "Fit pixels to millimetres.", calibrate, Calibration, Fit),
        post("calibration/points", "Keep the calibration's form.", rig.keep_points, ClickedPoints),
        post(
            "robot",
            "Arm, disarm, recover, home or confirm the origin.",
            lambda order: rig.command(order.command),
            RobotCommand,
            Commanded,
        ),
        post("stop", "Halt the robot.", stop, None, Stopped, at_once=True),
    ]


def rig_state(rig: Rig) -> dict[str, Any]:
    """The devices and their set-up. It never waits."""
    sensor = rig.readings.port
    sight = rig.eye.look(timeout=0)
    setup = sight.setup if sight else rig.eye.setup
    return {
        "source": rig.eye.to_dict(),
        "sensor": sensor and sensor.to_dict() | rig.readings.to_dict(),
        "robot": rig.robot
        and rig.robot.to_dict()
        | {"homes": rig.robot.settings.home, "warning": rig.robot_warning()},
        "calibration": rig.clicked.model_dump() | {"tolerance_mm": rig.tolerance_mm},
        "setup": setup.to_dict() | {"empty_table": setup.empty_table is not None},
    }
