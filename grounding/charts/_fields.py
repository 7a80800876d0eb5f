"""Pictures of a word's field, made by asking the lexicon about probe objects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import hsv_to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle

from grounding.charts._style import ACCENT, INK, MUTED, Kind, drawing, encoded
from sensors import Scene, SceneObject

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon

USUAL_SIZE = (640, 480)
MOST_SCENES = 150  # whose objects are shown
LANDMARK_SIDE = 0.09  # of a probe for a relation, as a share of the picture's shorter side
HEAT = "PuBu"


@dataclass(frozen=True, slots=True)
class _Probe:
    """Asks for one word's field in scenes like the user's own."""

    lexicon: Lexicon
    word: str
    group: str
    scenes: Sequence[Scene]
    stage: Scene  # empty, with the size and workspace of the user's scenes

    def field(self, scene: Scene) -> np.ndarray:
        values = self.lexicon.field(self.word, scene) if scene.objects else None
        return np.zeros(len(scene.objects)) if values is None else np.nan_to_num(values)

    def at(self, measurements: Sequence[dict[str, Any]]) -> np.ndarray:
        objects = [SceneObject(id=str(i), **each) for i, each in enumerate(measurements)]
        return self.field(replace(self.stage, objects=tuple(objects)))

    @property
    def table(self) -> tuple[int, int, int, int]:
        return self.stage.workspace or (0, 0, *(self.stage.size or USUAL_SIZE))


def field_picture(
    lexicon: Lexicon, word: str, scenes: Sequence[Scene] = (), kind: Kind = "png"
) -> bytes | None:
    """A picture of where the word applies, or None if it has no field.

    `scenes` give the scale, and the objects on which shapes and users' own groups are shown.
    """
    if (group := lexicon.group_of(word)) is None:
        return None
    scenes = scenes[:: -(-len(scenes) // MOST_SCENES) or 1]
    stage = next((replace(s, objects=()) for s in scenes if s.size), Scene(size=USUAL_SIZE))
    probe = _Probe(lexicon, word, group, scenes, stage)
    with drawing(3, 2.1) as figure:
        drawn = _PAINTERS.get(group, _on_objects)(figure, probe)
        return encoded(figure, kind) if drawn else None


def _colors(figure: Figure, probe: _Probe) -> bool:
    """Two cuts through the field's peak, with the colours faded where the word does not apply."""

    def field(*axes: Any) -> tuple[np.ndarray, np.ndarray]:
        rgb = hsv_to_rgb(np.stack(np.broadcast_arrays(*axes), axis=-1))
        values = probe.at([{"rgb": tuple(color)} for color in 255 * rgb.reshape(-1, 3)])
        return rgb, values.reshape(rgb.shape[:-1])

    levels = np.linspace(0.03, 0.97, 7)
    _, coarse = field(np.linspace(0, 1, 24, endpoint=False)[:, None, None], levels[:, None], levels)
    near_peak = np.argwhere(coarse >= 0.98 * coarse.max())
    saturation, value = levels[near_peak[:, 1:].mean(axis=0).round().astype(int)]
    # Hue starts at magenta, which keeps the reds in one piece.
    degrees, steps = np.linspace(-60, 300, 73), np.linspace(0, 1, 15)
    hues = degrees % 360 / 360
    cuts = {
        "saturation": field(hues, steps[:, None], value),
        "value": field(hues, saturation, steps[:, None]),
    }
    peak = max(values.max() for _, values in cuts.values()) or 1
    for axes, (name, (rgb, values)) in zip(
        figure.subplots(2, sharex=True), cuts.items(), strict=True
    ):
        opacity = 0.1 + 0.9 * values / peak
        extent = (-60, 300, 0, 1)
        axes.imshow(
            np.dstack([rgb, opacity]).clip(0, 1),
            extent=extent,
            origin="lower",
            aspect="auto",
            interpolation="bilinear",
        )
        if values.min() < peak / 2 < values.max():
            axes.contour(degrees, steps, values, [peak / 2], colors=INK, linewidths=0.8)
        axes.set(ylabel=name, yticks=(0, 1), xticks=(0, 120, 240))
    axes.set_xlabel("hue, degrees")
    return True


def _positions(figure: Figure, probe: _Probe) -> bool:
    left, top, width, height = probe.table
    xs, ys = np.linspace(left, left + width, 24), np.linspace(top, top + height, 18)
    values = probe.at([{"centroid": (x, y)} for y in ys for x in xs])
    _heat(figure, xs, ys, values, "x, pixels", "y").set(aspect="equal", ylim=(ys[-1], ys[0]))
    return True


def _relations(figure: Figure, probe: _Probe) -> bool:
    left, top, width, height = probe.table
    side = LANDMARK_SIDE * min(width, height)
    xs, ys = np.linspace(-width, width, 15) / 2, np.linspace(-height, height, 13) / 2
    centres = [(left + width / 2 + x, top + height / 2 + y) for y in ys for x in xs]
    boxes = [(x - side / 2, y - side / 2, side, side) for x, y in centres]
    values = probe.at(
        [
            {"centroid": c, "box": box, "area": side**2}
            for c, box in zip(centres, boxes, strict=True)
        ]
    )
    if values.ndim != 2:
        return False
    middle = len(centres) // 2
    around = values[:, middle].copy()
    around[middle] = around[[middle - 1, middle + 1, middle - len(xs), middle + len(xs)]].mean()
    axes = _heat(figure, xs, ys, around, "pixels from the landmark", "")
    axes.set(aspect="equal", ylim=(ys[-1], ys[0]))
    axes.add_patch(Rectangle((-side / 2, -side / 2), side, side, fc="#d55e00", ec="white"))
    return True


def _areas(figure: Figure, probe: _Probe) -> bool:
    seen = [thing.area for scene in probe.scenes for thing in scene.objects if thing.area]
    table = probe.table[2] * probe.table[3]
    low, high = np.quantile(seen, [0.01, 0.99]) if seen else (table / 400, table / 30)
    areas = np.geomspace(low / 1.3, high * 1.3, 60)
    values = probe.at([{"area": area} for area in areas])
    axes = figure.add_subplot(xlabel="area, pixels", ylabel="field")
    axes.fill_between(areas, values, color=ACCENT, alpha=0.2, linewidth=0)
    axes.plot(areas, values, color=ACCENT)
    axes.plot(seen, np.zeros(len(seen)), "|", color=INK, alpha=0.3, scalex=False)
    axes.set(xlim=(areas[0], areas[-1]), ylim=(0, 1.05 * values.max() or 1))
    return True


def _boxes(figure: Figure, probe: _Probe) -> bool:
    seen = [max(thing.box[2:]) for scene in probe.scenes for thing in scene.objects if thing.box]
    longest = 1.2 * np.quantile(seen, 0.99) if any(seen) else min(probe.table[2:]) / 3
    sides = np.linspace(longest / 20, longest, 20)
    values = probe.at([{"box": (0, 0, width, height)} for height in sides for width in sides])
    _heat(figure, sides, sides, values, "width, pixels", "height").set_aspect("equal")
    return True


def _shapes(figure: Figure, probe: _Probe) -> bool:
    """Silhouettes, from the best fit to the worst."""
    outlined = [s for s in probe.scenes if any(o.outline is not None for o in s.objects)]
    if not outlined and any(thing.shape for scene in probe.scenes for thing in scene.objects):
        return _on_objects(figure, probe)
    if sum(len(scene.objects) for scene in outlined) < 24:
        outlined = [*outlined, *_sample_shapes()]
    ranked = sorted(
        (
            (float(value), np.asarray(thing.outline, float))
            for scene in outlined
            for thing, value in zip(scene.objects, probe.field(scene), strict=True)
            if thing.outline is not None
        ),
        key=lambda pair: -pair[0],
    )
    axes = figure.add_subplot(xlim=(-0.5, 5.5), ylim=(3.5, -0.5), aspect="equal")
    axes.set(xticks=[], yticks=[], xlabel="objects, from the best fit to the worst")
    axes.spines[:].set_visible(False)
    for place, rank in enumerate(np.linspace(0, len(ranked) - 1, 24).astype(int)):
        value, outline = ranked[rank]
        centre, extent = (outline.min(0) + outline.max(0)) / 2, np.ptp(outline, axis=0).max() or 1
        points = 0.8 * (outline - centre) / extent + divmod(place, 6)[::-1]
        fill = ACCENT, float(np.clip(value / (ranked[0][0] or 1), 0, 1))
        axes.add_patch(Polygon(points, facecolor=fill, edgecolor=MUTED, linewidth=0.6))
    return True


def _on_objects(figure: Figure, probe: _Probe) -> bool:
    """The field at the objects seen, along the dimension that it follows most closely."""
    fields = [probe.field(scene) for scene in probe.scenes]
    if not any(each.any() for each in fields):
        return False
    axes = figure.add_subplot(ylabel="field")
    measured = [
        (vector, value)
        for scene, values in zip(probe.scenes, fields, strict=True)
        for thing, value in zip(scene.objects, values, strict=True)
        if (vector := thing.shape if probe.group == "shape" else thing.extra.get(probe.group))
    ]
    if measured:
        x, y = (np.array(column, float) for column in zip(*measured, strict=True))
        # Sorted along the right dimension, neighbours have nearly the same field.
        shuffled = np.random.default_rng(0).permutation(len(y))
        x, y = x[shuffled], y[shuffled]
        roughness = [np.square(np.diff(y[np.argsort(c, kind="stable")])).sum() for c in x.T]
        best = int(np.argmin(roughness))
        axes.plot(x[:, best], y, ".", color=ACCENT, alpha=0.4)
        axes.set_xlabel(probe.group[:24] + (f", dimension {best + 1}" if x.shape[1] > 1 else ""))
    else:  # a user's function, whose values only the lexicon knows
        axes.plot(np.sort(np.concatenate([each.ravel() for each in fields]))[::-1], color=ACCENT)
        axes.set_xlabel("objects, from the best fit to the worst")
    axes.set_ylim(bottom=0)
    return True


def _heat(
    figure: Figure, xs: np.ndarray, ys: np.ndarray, values: np.ndarray, across: str, up: str
) -> Any:
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    grid = values.reshape(len(ys), len(xs))
    mesh = axes.pcolormesh(xs, ys, grid, cmap=HEAT, shading="gouraud", vmin=0, vmax=grid.max() or 1)
    figure.colorbar(mesh, cax=axes.inset_axes((1.04, 0, 0.05, 1))).ax.set_frame_on(False)
    return axes


@cache
def _sample_shapes() -> list[Scene]:
    from grounding.simulation import Look, lessons

    episodes = [*lessons(2, 0, blocks=9), *lessons(2, 0, blocks=9, look=Look(flat=True), seed=1)]
    return [episode.scene(exact=True)[0] for episode in episodes]


_PAINTERS: dict[str, Callable[[Figure, _Probe], bool]] = {
    "area": _areas,
    "box": _boxes,
    "centroid": _positions,
    "hsi": _colors,
    "relation": _relations,
    "shape": _shapes,
}
