"""ArUco markers: finding their centres, and a sheet of them to print."""

import os
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from grounding._errors import InputError
from grounding._files import replacing

# The sheet, in pixels. It fits both A4 and Letter, with markers of about 40 mm.
_DPI = 150
_COLUMNS, _ROWS = 3, 4
_CELL, _SIDE = 390, 240


def find_markers(rgb: np.ndarray, dictionary: str) -> dict[int, list[list[float]]]:
    """The centres of the markers with each id, in pixels."""
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    # By default a marker is merged with its card's edge, and lost if that touches the picture's.
    parameters.minDistanceToBorder = 0
    detector = cv2.aruco.ArucoDetector(_dictionary(dictionary), parameters)
    outlines, ids, _ = detector.detectMarkers(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))
    centres: dict[int, list[list[float]]] = {}
    # The arrays' shapes differ between OpenCV 4 and 5.
    for id_, outline in zip([] if ids is None else ids.ravel(), outlines, strict=True):
        a, b, c, d = np.column_stack([outline.reshape(4, 2), np.ones(4)])
        # In perspective the centre is where the diagonals cross, not the corners' mean.
        crossing = np.cross(np.cross(a, c), np.cross(b, d))
        centres.setdefault(int(id_), []).append((crossing[:2] / crossing[2]).tolist())
    return centres


def marker_sheet(path: str | os.PathLike[str], dictionary: str = "4X4_50") -> None:
    """Write markers 0 to 11 to a PDF or PNG, with ticks that point at each one's centre."""
    if Path(path).suffix.lower() not in (".pdf", ".png"):
        raise InputError(f"{path}: the sheet of markers must be named .pdf or .png")
    markers = _dictionary(dictionary)
    sheet = Image.new("L", (_COLUMNS * _CELL, _ROWS * _CELL), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(22)
    margin = (_CELL - _SIDE) // 2
    for id_ in range(_COLUMNS * _ROWS):
        left, top = id_ % _COLUMNS * _CELL, id_ // _COLUMNS * _CELL
        x, y, right, bottom = left + _CELL // 2, top + _CELL // 2, left + _CELL, top + _CELL
        pen.rectangle((left, top, right - 1, bottom - 1), outline="silver")
        pen.line((x, top, x, bottom), "gray")
        pen.line((left, y, right, y), "gray")
        quiet = margin // 2  # the detector needs plain white around a marker
        pen.rectangle((left + quiet, top + quiet, right - quiet, bottom - quiet), "white")
        marker = Image.fromarray(markers.generateImageMarker(id_, _SIDE))
        sheet.paste(marker, (left + margin, top + margin))
        pen.text((left + 10, bottom - 32), f"marker {id_}", "black", font)
    with replacing(path) as draft:
        sheet.save(draft, dpi=(_DPI, _DPI))


def _dictionary(name: str) -> cv2.aruco.Dictionary:
    code = getattr(cv2.aruco, "DICT_" + name.upper().removeprefix("DICT_"), None)
    if code is None:
        raise InputError(f"--dictionary {name}: expected one such as 4X4_50 or APRILTAG_36H11")
    return cv2.aruco.getPredefinedDictionary(code)
