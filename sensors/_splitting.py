"""Parting touching objects of one colour, where only the outline shows that they are several."""

import cmath
import math
import operator
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

import cv2
import numpy as np

from sensors._measure import Cutout

_CONVEX = 0.96  # an outline that fills this much of its hull has no notch worth a look
_NOTCH_DEPTH = 0.035  # of the outline's width; a shallower dent is noise
_LEAST_DEPTH_PX = 1.2  # and so is the staircase of a slanted edge
_LEAST_TURN = 0.35  # radians
_MAX_NOTCHES = 14  # an outline with more is ragged, and no heap of blocks
_LEAST_PART = 0.2  # of the whole; a smaller part is a stud or a bump
_LEAST_AREA = 30  # pixels
_NECK = 0.4  # a cut shorter than this share of either part's width is always made
# A wider cut is made only if each part looks like a block. No star's or pentomino's parts do.
_WAIST = 1.3
_PLUMP = 1.7  # the most length over width of such a part,
_WHOLE_SOLIDITY = 0.92  # and how much of its hull it fills,
_HIDDEN_SOLIDITY = 0.75  # or, since a neighbour may hide a corner, this much
_USUAL_SIZE = (0.55, 1.4)  # if every part's area is within these multiples of the scene's median
_LEAST_COMPANY = 4  # objects, for that median to mean something
_TRIES = 4  # the shortest cuts of each outline
_MAX_CUTS = 4  # deep


def split_at_notches(cutouts: Sequence[Cutout]) -> Iterator[Cutout]:
    """One cutout for each object. Where two convex things meet, they leave a pair of notches."""
    outlines = [
        cv2.findContours(each.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0][:, 0]
        for each in cutouts
    ]
    pixel_areas = [math.prod(each.step) for each in cutouts]
    areas = list(map(operator.mul, map(cv2.contourArea, outlines), pixel_areas))
    usual = statistics.median_low(areas) if len(areas) >= _LEAST_COMPANY else 0
    for cutout, outline, pixel_area in zip(cutouts, outlines, pixel_areas, strict=True):
        parts = _parts(outline, usual / pixel_area, _MAX_CUTS)
        if len(parts) == 1:
            yield cutout
            continue
        numbers = np.zeros_like(cutout.mask)
        for number, part in enumerate(parts, 1):
            cv2.fillPoly(numbers, [part], number)
        masks = (cutout.mask & (numbers == number) for number in range(1, len(parts) + 1))
        yield from (replace(cutout, mask=mask) for mask in masks if mask.any())


def _parts(outline: np.ndarray, usual: float, cuts_left: int) -> list[np.ndarray]:
    area = cv2.contourArea(outline)
    if not cuts_left or area < 2 * _LEAST_AREA or _solidity(outline) >= _CONVEX:
        return [outline]
    for length, halves in islice(_cuts(outline, area), _TRIES):
        width = min(map(_width, halves))
        if length < _NECK * width:
            return [part for half in halves for part in _parts(half, usual, cuts_left - 1)]
        if length < _WAIST * width:
            parts = []
            for half in halves:
                is_large = cv2.contourArea(half) > usual
                parts += _parts(half, usual, cuts_left - 1) if is_large else [half]
                if not _are_blocks(parts, usual):
                    break
            else:
                return parts
    return [outline]


def _cuts(outline: np.ndarray, area: float) -> Iterator[tuple[float, list[np.ndarray]]]:
    """The ways across from notch to notch, shortest first, each with the halves that it leaves."""
    notches = _notches(outline, area)
    if len(notches) > _MAX_NOTCHES:
        return
    longest = _WAIST * math.sqrt(area / 2)  # the smaller half is no wider than this
    ways = [(math.dist(a, b), i, j) for (i, a), (j, b) in combinations(notches, 2)]
    for length, i, j in sorted(way for way in ways if way[0] < longest):
        halves = [outline[i : j + 1], np.concatenate([outline[j:], outline[: i + 1]])]
        halves.sort(key=cv2.contourArea)
        small, large = map(cv2.contourArea, halves)
        inside = small + large < area + 1  # a cut through the air adds area
        if inside and small >= max(_LEAST_PART * area, _LEAST_AREA):
            yield length, halves


def _notches(outline: np.ndarray, area: float) -> list[tuple[int, list[int]]]:
    """The corners that point inward, each as its index in the outline and its place."""
    tolerance = max(_LEAST_DEPTH_PX, _NOTCH_DEPTH * math.sqrt(area))
    corners = cv2.approxPolyDP(outline, tolerance, True)[:, 0].tolist()
    points, places = [complex(*each) for each in corners], outline.tolist()
    clockwise = math.copysign(1, cv2.contourArea(outline, oriented=True))
    notches = []
    for index, point in enumerate(points):
        arriving, leaving = point - points[index - 1], points[(index + 1) % len(points)] - point
        if cmath.phase(leaving * arriving.conjugate()) * clockwise < -_LEAST_TURN:
            notches.append((places.index(corners[index]), corners[index]))
    return sorted(notches)


def _solidity(outline: np.ndarray) -> float:
    return cv2.contourArea(outline) / max(cv2.contourArea(cv2.convexHull(outline)), 1)


def _width(outline: np.ndarray) -> float:
    inscribed = 4 * cv2.contourArea(outline) / cv2.arcLength(outline, True)
    return min(inscribed, *cv2.minAreaRect(outline)[1])


def _are_blocks(parts: list[np.ndarray], usual: float) -> bool:
    least, most = (share * usual for share in _USUAL_SIZE)
    of_usual_size = all(least < cv2.contourArea(part) < most for part in parts)
    solidity = _HIDDEN_SOLIDITY if of_usual_size else _WHOLE_SOLIDITY
    sides = [cv2.minAreaRect(part)[1] for part in parts]
    plump = all(max(each) < _PLUMP * min(each) for each in sides)
    return plump and all(_solidity(part) > solidity for part in parts)
