"""Everything that a fit produces, and the file that holds it."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lux._boxes import Boxes
from lux._errors import InputError
from lux._files import replacing
from lux._network import INPUTS, Network

FORMAT = 1
PAPER_FLOOR = 1e-9  # keeps a stray response from having no probability at all
_BOX_ARRAYS = ("edges", "shapes", "scales", "hue_start")


@dataclass(frozen=True, eq=False)
class Parameters:
    """A fitted colour lexicon. The speaker says k in proportion to α_k (applicability + floor)."""

    labels: tuple[str, ...]
    availability: np.ndarray
    boxes: Boxes
    floor: float = PAPER_FLOOR
    network: Network | None = None  # where present, it gives the labels' applicabilities
    spreads: np.ndarray | None = None  # posterior deviations: K×3×2×(edge, shape, scale)
    r_hat: np.ndarray | None = None  # each label's largest Gelman-Rubin statistic

    def __post_init__(self) -> None:
        count, boxes = len(self.labels), self.boxes
        if count == 0 or len(set(self.labels)) < count:
            raise ValueError("it needs at least one label, and each label once")
        expected: list[tuple[np.ndarray, tuple[int, ...]]]
        expected = [(self.availability, (count,)), (boxes.hue_start, (count,))]
        expected += [(array, (count, 3, 2)) for array in (boxes.edges, boxes.shapes, boxes.scales)]
        if self.network:
            sizes = [INPUTS, *(len(layer) - 1 for layer in self.network.layers[1:]), count]
            expected += [
                (layer, (sizes[i] + 1, sizes[i + 1])) for i, layer in enumerate(self.network.layers)
            ]
        if any(array.shape != shape or not np.isfinite(array).all() for array, shape in expected):
            raise ValueError("some parameters are missing or are not numbers")
        if not min(self.availability.min(), boxes.shapes.min(), boxes.scales.min(), self.floor) > 0:
            raise ValueError("availabilities, shapes, scales and the floor must be positive")
        if (boxes.edges[..., 0] > boxes.edges[..., 1]).any():
            raise ValueError("a lower edge lies above its upper edge")


def check_destination(path: Path) -> None:
    """Refuse a path that `write_parameters` could not use, before a long fit and not after."""
    if path.suffix.lower() != ".npz" or path.is_dir():
        raise InputError(f"{path}: a colour model is saved in a file whose name ends in .npz")


def write_parameters(parameters: Parameters, path: Path) -> None:
    """Write the file whole or not at all."""
    check_destination(path)
    arrays = {name: getattr(parameters.boxes, name) for name in _BOX_ARRAYS}
    for name in ("labels", "availability", "floor", "spreads", "r_hat"):
        if getattr(parameters, name) is not None:
            arrays[name] = np.asarray(getattr(parameters, name))
    for index, layer in enumerate(parameters.network.layers if parameters.network else ()):
        arrays[f"layer_{index}"] = layer
    # An open file, since NumPy would add ".npz" to a name that ends in ".NPZ".
    with replacing(path, InputError) as draft, draft.open("wb") as file:
        np.savez_compressed(file, format=FORMAT, **arrays)


def read_parameters(path: Path) -> Parameters:
    try:
        with path.open("rb") as file:
            stored = dict(np.lib.npyio.NpzFile(file))
        version = int(stored["format"])
        if version <= FORMAT:
            return _unpack(stored)
    except KeyError as error:
        raise InputError(f"{path}: not a colour model: it has no {error}") from error
    except (ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a colour model, or a damaged one: {error}") from error
    raise InputError(
        f"{path}: has format {version}, and this release reads up to {FORMAT}; "
        "upgrade lux-grounding"
    )


def _unpack(stored: dict[str, np.ndarray]) -> Parameters:
    depth = sum(name.startswith("layer_") for name in stored)
    layers = tuple(stored[f"layer_{index}"].astype(np.float32) for index in range(depth))
    return Parameters(
        labels=tuple(map(str, stored["labels"])),
        availability=stored["availability"].astype(float),
        boxes=Boxes(*(stored[name].astype(float) for name in _BOX_ARRAYS)),
        floor=float(stored["floor"]),
        network=Network(layers) if layers else None,
        spreads=stored.get("spreads"),
        r_hat=stored.get("r_hat"),
    )
