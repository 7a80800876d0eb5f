"""Send the referent to a robot over serial, safely, and map pixels to table millimetres."""

from grounding.robot._actions import Action
from grounding.robot._calibration import TableFit, calibrate_table, fit_table
from grounding.robot._markers import marker_sheet
from grounding.robot._robot import Robot
from grounding.robot._settings import RobotSettings

__all__ = [
    "Action",
    "Robot",
    "RobotSettings",
    "TableFit",
    "calibrate_table",
    "fit_table",
    "marker_sheet",
]
