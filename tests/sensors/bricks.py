"""Random tables of bricks that are hard to see whole, drawn with none of the fit's code."""

import colorsys

import cv2
import numpy as np

from sensors import perceive
from tests.sensors.tables import centroids, photographed, polygon, table

PLACES = np.array([(130, 130), (310, 340), (500, 160)])
NEAR = 15  # pixels from a brick's middle; the middle of its sheen, or of the rest, is farther


def color(rng, hue=(0, 1), saturation=(0.7, 1), value=(0.5, 0.95)):
    hue, saturation, value = (rng.uniform(*each) for each in (hue, saturation, value))
    return 255 * np.array(colorsys.hsv_to_rgb(hue, saturation, value))


def brick(rng, place):
    """The corners of a brick. The first two are at one end."""
    turn = rng.choice([0, np.pi / 2, rng.uniform(0, 2 * np.pi)])
    half = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * rng.uniform((20, 36), (32, 62))
    return place + half @ [(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))]


def lay(rng, picture, colors, shadows):
    bricks = [brick(rng, place) for place in PLACES]
    if shadows:
        dark, offset = np.zeros(picture.shape[:2], np.float32), rng.choice([-1, 1], 2) * (11, 7)
        for corners in bricks:
            polygon(dark, corners + offset, [rng.uniform(0.25, 0.5)])
        picture[:] = picture * (1 - cv2.GaussianBlur(dark, (0, 0), rng.uniform(0.5, 4)))[..., None]
    for corners, each in zip(bricks, colors, strict=True):
        polygon(picture, corners, each)
    return bricks


def with_sheen(rng):
    """One end of each of two bricks mirrors a window."""
    picture = table(color(rng, saturation=(0, 0.2), value=(0.5, 0.85)))
    colors = [color(rng) for _ in PLACES]
    bricks = lay(rng, picture, colors, shadows=rng.random() < 0.5)
    for corners, own in zip(bricks[:2], colors, strict=False):
        inner = corners[:2] + (corners[:1:-1] - corners[:2]) * rng.uniform(0.25, 0.5)
        share, window = rng.uniform(0.2, 0.5), rng.uniform(100, 255)
        polygon(picture, np.vstack([corners[:2], inner[::-1]]), own + share * (window - own))
    return photographed(picture), PLACES


def white_on_card(rng):
    """A white brick beside two bright ones, on a sheet that may end within the picture."""
    card = rng.uniform(0.6, 0.82)
    picture = table(color(rng, (0.07, 0.12), (0.08, 0.3), (card, card)), (800, 600))
    if rng.random() < 0.7:
        picture[:, rng.integers(590, 700) :] = color(rng, saturation=(0, 0.3), value=(0.05, 0.4))
    white = color(rng, saturation=(0, 0.12), value=(card + 0.08, card + 0.18))
    lay(rng, picture, rng.permutation([white, color(rng), color(rng)]), rng.random() < 0.7)
    return photographed(picture), PLACES


def with_glare(rng):
    """A lamp's soft reflection on the table, which is no white brick."""
    picture = table(color(rng, (0.07, 0.12), (0, 0.45), (0.45, 0.8)))
    glare = polygon(np.zeros(picture.shape[:2], np.float32), brick(rng, (110, 370)), [0.7])
    glare = cv2.GaussianBlur(glare, (0, 0), rng.uniform(5, 12))[..., None]
    picture[:] = picture + (255 - picture) * glare
    lay(rng, picture, [color(rng) for _ in PLACES], shadows=True)
    return photographed(picture), PLACES


def end_to_end(rng):
    """Two bricks of different hues that touch along a whole end, and are no brick with a sheen."""
    picture = table(color(rng, saturation=(0, 0.2), value=(0.5, 0.85)))
    first, hue = brick(rng, PLACES[1] - (0, 100)), rng.uniform(0, 0.5)
    second = first + first[3] - first[0]
    polygon(picture, first, color(rng, (hue, hue)))
    polygon(picture, second, color(rng, (hue + 0.1, hue + 0.5), saturation=(0.4, 1)))
    return photographed(picture), np.array([first.mean(axis=0), second.mean(axis=0)])


KINDS = (with_sheen, white_on_card, with_glare, end_to_end)


def share_seen_right(kind, count):
    """The share of such tables on which every brick is found once, and nothing else is."""

    def is_right(picture, places):
        found = centroids(perceive(picture))
        if len(found) != len(places):
            return False
        return (np.linalg.norm(found[:, None] - places, axis=2).min(axis=0) < NEAR).all()

    return np.mean([is_right(*kind(np.random.default_rng(seed))) for seed in range(count)])
