"""Parting touching objects of one colour, where only the outline shows that they are several."""

import math
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from sensors._measure import Cutout

_CONVEX = 0.95  # an outline that fills this much of its hull has no notch worth a look
_NOTCH_DEPTH = 0.035  # of the outline's width; a shallower dent is noise
_LEAST_PART = 0.2  # of the whole; a smaller part is a stud or a bump
_LEAST_AREA = 30  # pixels
_NECK = 0.6  # a cut shorter than this share of either part's width is always made
# A wider cut is made only if it ends in nothing but plump convex parts. No star or pentomino does.
_WAIST = 1.25
_PLUMP = 1.7  # length over width
_PART_SOLIDITY = 0.86
_TRIES = 4  # the shortest cuts of each outline
_MAX_CUTS = 4  # deep


def split_at_notches(cutout: Cutout) -> list[Cutout]:
    """One cutout for each object. Where two convex things meet, they leave a pair of notches."""
    contours = cv2.findContours(cutout.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    parts = _parts(contours[0][:, 0], _MAX_CUTS)
    if len(parts) == 1:
        return [cutout]
    numbers = np.zeros_like(cutout.mask)
    for number, part in enumerate(parts, 1):
        cv2.fillPoly(numbers, [part], number)
    masks = (cutout.mask & (numbers == number) for number in range(1, len(parts) + 1))
    return [replace(cutout, mask=mask) for mask in masks if mask.any()]


def _parts(outline: np.ndarray, cuts_left: int) -> list[np.ndarray]:
    area = cv2.contourArea(outline)
    if not cuts_left or area < 2 * _LEAST_AREA or _solidity(outline) >= _CONVEX:
        return [outline]
    for length, halves in _cuts(outline, area)[:_TRIES]:
        width = min(map(_width, halves))
        if length < _WAIST * width:
            parts = [part for half in halves for part in _parts(half, cuts_left - 1)]
            if length < _NECK * width or all(map(_is_plump, parts)):
                return parts
    return [outline]


def _cuts(outline: np.ndarray, area: float) -> list[tuple[float, tuple[np.ndarray, np.ndarray]]]:
    """The ways across from notch to notch, shortest first, each with the halves that it leaves."""
    corners = cv2.approxPolyDP(outline, max(1.2, _NOTCH_DEPTH * math.sqrt(area)), True)[:, 0]
    points = corners @ np.array([1, 1j])
    sides = np.diff(points, append=points[0])
    clockwise = np.sign(cv2.contourArea(outline, oriented=True))
    notches = corners[np.angle(sides * np.roll(sides, 1).conj()) * clockwise < -0.35]
    indices = sorted(int((outline == notch).all(axis=1).argmax()) for notch in notches[:12])
    cuts = []
    for i, j in combinations(indices, 2):
        halves = outline[i : j + 1], np.concatenate([outline[j:], outline[: i + 1]])
        small, large = sorted(map(cv2.contourArea, halves))
        inside = small + large < area + 1  # a cut through the air adds area
        if inside and small >= max(_LEAST_PART * area, _LEAST_AREA):
            cuts.append((math.dist(outline[i], outline[j]), halves))
    return sorted(cuts, key=lambda cut: cut[0])


def _solidity(outline: np.ndarray) -> float:
    return cv2.contourArea(outline) / max(cv2.contourArea(cv2.convexHull(outline)), 1)


def _width(outline: np.ndarray) -> float:
    inscribed = 4 * cv2.contourArea(outline) / cv2.arcLength(outline, True)
    return min(inscribed, *cv2.minAreaRect(outline)[1])


def _is_plump(outline: np.ndarray) -> bool:
    width, length = sorted(cv2.minAreaRect(outline)[1])
    return length < _PLUMP * width and _solidity(outline) > _PART_SOLIDITY
