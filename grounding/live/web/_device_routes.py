"""The routes of the sensor, the set-up and the robot."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from grounding.live._rig import Rig
from grounding.live._rig_requests import (
    Calibration,
    ClickedPoints,
    Measure,
    RobotCommand,
    SetupChange,
)
from grounding.live.web._endpoints import post, reply


def device_routes(rig: Rig) -> list[Route]:
    def calibrate(points: Calibration) -> dict[str, Any]:
        fit = rig.calibrate(points)
        return fit.to_dict() | {"warning": fit.warning(rig.tolerance_mm)}

    async def stop(_: Request) -> Response:
        rig.stop()  # here and now, not in a thread, for which it might have to queue
        return reply({"robot": rig.robot and rig.robot.to_dict()})

    return [
        post("readings", rig.measure, Measure),
        post("setup", rig.change_setup, SetupChange),
        post("calibration", calibrate, Calibration),
        post("calibration/points", rig.keep_points, ClickedPoints),
        post("robot", lambda order: rig.command(order.command), RobotCommand),
        Route("/api/stop", stop, methods=["POST"]),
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
