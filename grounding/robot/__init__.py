"""Have a robot carry out an answer's steps over serial, and map pixels to table millimetres."""

from grounding.robot._actions import Action, Observation
from grounding.robot._calibration import TableFit, calibrate_table, fit_table
from grounding.robot._markers import marker_sheet
from grounding.robot._robot import Robot
from grounding.robot._settings import RobotSettings

__all__ = [
    "Action",
    "Observation",
    "Robot",
    "RobotSettings",
    "TableFit",
    "calibrate_table",
    "fit_table",
    "marker_sheet",
]
