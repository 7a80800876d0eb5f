"""The tabulated posterior beside the Gamma functions in vectorised SciPy; and load time."""

import subprocess
import sys
import time
import tracemalloc

import numpy as np
from scipy.special import gammaincc

import lux
from lux._colors import rgb_to_hsv

COLORS = 100_000
BLOCK = 1000  # colours at a time for the peer, which is quicker so than all at once
LOAD = """
import time, numpy, scipy
start = time.perf_counter()
import lux
lux.load({!r})
print(time.perf_counter() - start)
"""


def direct_posterior(model: lux.ColorModel, rgb: np.ndarray) -> np.ndarray:
    """One Gamma function for each colour, label and dimension: the nearer threshold's."""
    boxes = model._parameters.boxes
    weights = np.ones((len(rgb), len(boxes)))
    for dimension, values in enumerate(rgb_to_hsv(rgb).T):
        places = values[:, None]
        if dimension == 0:
            places = (places - boxes.hue_start) % 360 + boxes.hue_start
        lower, upper = boxes.edges[:, dimension].T
        shapes, scales = (
            np.where(places < lower, *sides[:, dimension].T)
            for sides in (boxes.shapes, boxes.scales)
        )
        weights *= gammaincc(shapes, np.maximum(lower - places, places - upper).clip(0) / scales)
    weights = (weights + model._parameters.floor) * model.availability
    return weights / weights.sum(axis=1, keepdims=True)


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - start


def main() -> None:
    rgb = np.random.default_rng(0).integers(0, 256, (COLORS, 3), dtype=np.uint8)
    model = lux.load()
    first = timed(model.posterior, rgb)[1]
    posterior, later = timed(model.posterior, rgb)
    direct = difference = 0.0
    for start in range(0, COLORS, BLOCK):
        expected, seconds = timed(direct_posterior, model, rgb[start : start + BLOCK])
        direct += seconds
        difference = max(difference, np.abs(expected - posterior[start : start + BLOCK]).max())
    print(f"Posterior of {COLORS:,} colours, in processor time. SciPy directly: {direct:.1f} s")
    print(
        f"  first call, which builds the tables: {first:.2f} s ({direct / first:.0f} times faster)"
    )
    print(f"  later calls: {later:.2f} s ({direct / later:.0f} times faster)")
    print(f"  largest difference: {difference:.1e}")
    del posterior
    print(f"  the best model: {timed(lux.load('best').posterior, rgb)[1]:.2f} s")

    for count in (COLORS // 10, COLORS):
        tracemalloc.start()
        size = lux.ColorModel(model._parameters).posterior(rgb[:count]).nbytes
        extra = tracemalloc.get_traced_memory()[1] - size
        tracemalloc.stop()
        print(f"Memory beyond the result, with tables, {count:,} colours: {extra / 1e6:.0f} MB")

    for name in ("lux", "paper", "best"):
        command = [sys.executable, "-c", LOAD.format(name)]
        seconds = np.median([float(subprocess.check_output(command)) for _ in range(5)])
        print(f"import lux and load({name!r}), after numpy and SciPy: {seconds:.3f} s")


if __name__ == "__main__":
    main()
