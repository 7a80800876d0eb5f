"""A picture of one description's meaning."""

from typing import TYPE_CHECKING

import numpy as np

from lux._boxes import OUTWARD, Boxes, gamma_density
from lux._colors import DIMENSIONS, SPANS, bin_centres, hsv_to_rgb
from lux._loading import PathLike, as_model, read_responses
from lux._model import ColorModel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BINS = (90, 25, 25)  # of the data's histograms
_UNITS = ("degrees", "%", "%")
_SAMPLES = 361  # along each axis
_THRESHOLD_COLORS = ("#0072b2", "#d55e00")  # lower, upper; distinct to colour-blind readers


def plot(
    description: str,
    model: ColorModel | PathLike | None = None,
    *,
    data: PathLike | None = None,
    encoding: str | None = None,
) -> "Figure":
    """Draw a description's φ curves, its thresholds' densities and swatches of its region.

    Given `data`, as for `fit`, the curves lie over the share of responses that used the label.
    """
    from matplotlib.figure import Figure

    model = as_model("lux" if model is None else model)
    phrase = model._phrase(description)
    box = model._box(phrase)
    figure = Figure(figsize=(12, 6.5), layout="constrained")
    panels = figure.subplot_mosaic("hhssvv;AAABBB")

    title, shares = description, [None] * 3
    if data is not None:
        responses = read_responses(data, "train", encoding)
        label = description if phrase.steps else model.labels[phrase.head]
        count = 0
        if label in responses.labels:
            row = responses.labels.index(label)
            count = responses.counts[row]
            tables = (responses.histograms(d, bins) for d, bins in enumerate(_BINS))
            shares = [table[row] / np.maximum(table.sum(axis=0), 1) for table in tables]
        title += f" ({count:,} responses)"
    figure.suptitle(title, parse_math=False, fontsize="x-large")
    for dimension, key in enumerate("hsv"):
        _draw_curves(panels[key], box, dimension, shares[dimension])
    figure.legend(*panels["h"].get_legend_handles_labels(), loc="outside lower center", ncols=4)

    for dimension, key in ((1, "A"), (2, "B")):
        _draw_swatch(panels[key], model, description, box, dimension)
    return figure


def _axis(box: Boxes, dimension: int) -> np.ndarray:
    start = box.hue_start[0] if dimension == 0 else 0
    return start + np.linspace(1e-6, SPANS[dimension] - 1e-6, _SAMPLES)


def _draw_curves(axes: "Axes", box: Boxes, dimension: int, shares: np.ndarray | None) -> None:
    places = _axis(box, dimension)
    hsv = np.tile(places[:, None], 3)
    curve = box.inclusion(hsv)[:, 0, dimension].prod(axis=1)
    if shares is not None:
        centres = (bin_centres(dimension, len(shares)) - places[0]) % SPANS[dimension] + places[0]
        heights = shares * np.interp(centres, places, curve).sum() / shares.sum()
        width = SPANS[dimension] / len(shares)
        axes.bar(centres, heights, width, color="0.82", label="share of responses, scaled to φ")
    axes.plot(places, curve, color="black", label="φ")
    for side, name in enumerate(("lower", "upper")):
        edge, shape, scale = (a[0, dimension, side] for a in (box.edges, box.shapes, box.scales))
        density = gamma_density(shape, OUTWARD[side] * (places - edge) / scale)
        peak = gamma_density(shape, np.maximum(shape - 1, 0.05))
        axes.fill_between(
            places,
            np.minimum(density / peak, 2) / 2,
            color=_THRESHOLD_COLORS[side],
            alpha=0.35,
            linewidth=0,
            label=f"{name} threshold's density, scaled",
        )
    axes.set_ylim(bottom=0, top=max(axes.get_ylim()[1], 1.05))
    _label_x(axes, places, dimension)


def _draw_swatch(
    axes: "Axes", model: ColorModel, description: str, box: Boxes, dimension: int
) -> None:
    """Hue against one dimension, through the box's middle in the other; opaque where true."""
    held = 3 - dimension
    hues, levels = _axis(box, 0), _axis(box, dimension)
    hsv = np.full((_SAMPLES, _SAMPLES, 3), box.edges[0, held].mean().clip(0, 100))
    hsv[..., 0], hsv[..., dimension] = hues % 360, levels[:, None]
    rgb = hsv_to_rgb(hsv)
    true = model.applicability(description, rgb)
    axes.imshow(
        np.dstack([rgb / 255, true]),
        origin="lower",
        aspect="auto",
        extent=(hues[0], hues[-1], 0, 100),
    )
    if true.min() < 0.5 < true.max():
        axes.contour(hues, levels, true, [0.5], colors="black", linewidths=0.7)
    axes.set_title(
        f"{DIMENSIONS[held]} {hsv[0, 0, held]:.0f}%; the line is applicability 0.5",
        fontsize="medium",
    )
    axes.set_ylabel(f"{DIMENSIONS[dimension]} (%)")
    _label_x(axes, hues, 0)


def _label_x(axes: "Axes", places: np.ndarray, dimension: int) -> None:
    axes.set(
        xlim=(round(places[0]), round(places[-1])),
        xlabel=f"{DIMENSIONS[dimension]} ({_UNITS[dimension]})",
    )
    if dimension == 0:
        ticks = np.arange(np.ceil(places[0] / 60) * 60, places[-1], 60)
        axes.set_xticks(ticks, [f"{tick % 360:.0f}" for tick in ticks])
