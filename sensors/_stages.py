"""The debug view: each stage of perception, side by side."""

from collections.abc import Sequence

import cv2
import numpy as np

from sensors._choosing import pick
from sensors._cues import rows
from sensors._draw import caption, draw, trace
from sensors._errors import InputError
from sensors._image import Picture, checked_rgb
from sensors._region_finder import LEAST_SCORE, Perception, perceive_in_stages
from sensors._regions import totals
from sensors._setup import Setup, SetupLike, checked_setup

_PANEL_SIDE = 640  # pixels, the longer side
_TITLE_HEIGHT = 20
_KEPT, _REFUSED, _LINE = (0, 255, 0), (255, 60, 60), (0, 0, 0)
_SHOWN_SCORE = 0.02  # a refused region that scores less would only clutter the view


def draw_stages(
    rgb: Picture, setup: SetupLike | None = None, *, workspace: Sequence[int] | None = None
) -> np.ndarray:
    """One RGB picture of what `perceive` does with these arguments, to see why it missed a block.

    The panels show the patches, what stands out from the table, the regions half-way through
    joining and at its end, each likely region's score, and the objects.
    """
    rgb, setup = checked_rgb(rgb), checked_setup(setup)
    if setup is not None and setup.perceiver not in (None, "regions"):
        raise InputError("only the regions perceiver has stages to draw; draw the scene instead")
    seen = perceive_in_stages(rgb, setup, workspace)
    height, width = seen.picture.shape[:2]
    zoom = _PANEL_SIDE / max(height, width)
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    labels: np.ndarray = cv2.resize(
        seen.patches.labels, size, interpolation=cv2.INTER_NEAREST_EXACT
    )
    picture = cv2.resize(seen.picture, size)
    middle, last = seen.history[len(seen.history) // 2], seen.history[-1]
    standing_out = "Unlike the table" if seen.changed is None else "Unlike the empty table"
    panels = {
        f"{seen.patches.count} patches": _with_borders(picture, labels),
        standing_out: _standing_out(seen, labels),
        "Half joined": _in_mean_colors(picture, middle.owners[labels]),
        "Fully joined": _in_mean_colors(picture, last.owners[labels]),
        f"Scores: an object needs {LEAST_SCORE}": _scores(seen, picture, labels),
        f"{len(seen.scene.objects)} objects": _objects(seen, rgb, setup, size),
    }
    titled = [
        _titled(panel, f"({n}) {title}") for n, (title, panel) in enumerate(panels.items(), 1)
    ]
    return np.vstack([np.hstack(titled[:3]), np.hstack(titled[3:])])


def _with_borders(picture: np.ndarray, labels: np.ndarray) -> np.ndarray:
    drawn = picture.copy()
    drawn[1:][labels[1:] != labels[:-1]] = _LINE
    drawn[:, 1:][labels[:, 1:] != labels[:, :-1]] = _LINE
    return drawn


def _in_mean_colors(picture: np.ndarray, labels: np.ndarray) -> np.ndarray:
    count, flat = int(labels.max()) + 1, labels.ravel()
    sums = totals(picture.reshape(-1, 3).T.astype(np.float32), flat, count)
    means = sums / np.maximum(np.bincount(flat, minlength=count), 1)
    return _with_borders(means.T.clip(0, 255).astype(np.uint8)[labels], labels)


def _standing_out(seen: Perception, labels: np.ndarray) -> np.ndarray:
    """Orange where the colour differs and blue where the brightness does; white where it is new."""
    if seen.changed is not None:
        changed = cv2.resize(seen.changed * np.uint8(255), labels.shape[::-1])
        return cv2.cvtColor(changed, cv2.COLOR_GRAY2RGB)
    tint, contrast = seen.history[0].cues.regions[rows("tint", "contrast")]
    colors = np.outer(tint * tint, (600, 330, 0)) + np.outer(contrast, (0, 90, 220))
    return colors.clip(0, 255).astype(np.uint8)[labels]


def _scores(seen: Perception, picture: np.ndarray, labels: np.ndarray) -> np.ndarray:
    drawn, notes = picture.copy(), []
    for index in pick(seen.candidates.members, seen.scores, _SHOWN_SCORE)[::-1]:
        mask, score = seen.candidates.members[index][labels].view(np.uint8), seen.scores[index]
        for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            trace(drawn, contour[:, 0], _KEPT if score >= LEAST_SCORE else _REFUSED, 1)
        notes.append((f"{score:.2f}", cv2.boundingRect(mask)))
    for text, (x, y, _, _) in notes:
        caption(drawn, text, (x, y - 2))
    return drawn


def _objects(
    seen: Perception, rgb: np.ndarray, setup: Setup | None, size: tuple[int, int]
) -> np.ndarray:
    drawn = draw(rgb, seen.scene, setup=setup)
    x, y, width, height = seen.scene.workspace or (0, 0, drawn.shape[1], drawn.shape[0])
    return cv2.resize(drawn[y : y + height, x : x + width], size, interpolation=cv2.INTER_AREA)


def _titled(panel: np.ndarray, title: str) -> np.ndarray:
    room = max(2, _PANEL_SIDE // 3 - panel.shape[1])  # a narrow panel must still hold its title
    framed = cv2.copyMakeBorder(panel, _TITLE_HEIGHT, 2, 2, room, cv2.BORDER_CONSTANT)
    caption(framed, title, (2, _TITLE_HEIGHT - 2))
    return framed
