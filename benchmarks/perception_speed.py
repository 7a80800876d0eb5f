"""Time on one thread and peak memory of sensors.perceive, beside both peers."""

import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

import sensors
from benchmarks.perception_corpora import photos
from benchmarks.perception_peers import felzenszwalb, hsv_bands
from grounding.simulation import lessons

REPEATS = 5  # the fastest counts, since other programs only ever add time
# In a fresh process. Linux gives the peak in kB, and unlike getrusage it starts again at exec.
PEAK = """
import pathlib, sys, sensors
from {module} import {function}
{function}(sensors.read_image(sys.argv[1]))
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def perceive_and_measure(rgb: np.ndarray) -> None:
    scene = sensors.perceive(rgb)
    for group in sensors.GROUPS.values():
        if not group.pairwise:
            group.measure(scene)


def milliseconds(function: Callable, rgb: np.ndarray, repeats: int) -> float:
    def once() -> float:
        start = time.process_time()
        function(rgb)
        return time.process_time() - start

    return 1000 * min(once() for _ in range(repeats))


def times(rgb: np.ndarray) -> list[float]:
    contenders = (perceive_and_measure, REPEATS), (hsv_bands, REPEATS), (felzenszwalb, 1)
    return [milliseconds(function, rgb, repeats) for function, repeats in contenders]


def report(name: str, measured: list[list[float]]) -> None:
    own, bands, graph = np.mean(measured, axis=0)
    print(
        f"{name:<28}{own:9.1f}{bands:11.1f}{graph:14.0f}{own / bands:9.2f}{graph / own:13.1f}",
        flush=True,
    )


def peak_megabytes(module: str, function: str, path: object) -> float:
    script = PEAK.format(module=module, function=function)
    return int(subprocess.check_output([sys.executable, "-c", script, str(path)])) / 1000


def main() -> None:
    cv2.setNumThreads(1)
    threadpool_limits(1)
    small, large, largest = defaultdict(list), {}, (0, None)
    for each in photos():
        rgb = sensors.read_image(each.path)
        largest = max(largest, (rgb.size, each.path))
        small[each.group].append(cv2.resize(rgb, (640, 480), interpolation=cv2.INTER_AREA))
        large[each.group] = cv2.resize(rgb, (1920, 1080), interpolation=cv2.INTER_AREA)
    times(next(iter(large.values())))  # imports and weights

    print("Processor time, ms           perceive  HSV bands  felzenszwalb  ÷ bands  times faster")
    everything = []
    for name, pictures in small.items():
        everything += (measured := [times(rgb) for rgb in pictures])
        report(f"  {name}", measured)
    report("all photos at 640×480", everything)
    report("simulated, 640×480", [times(each.view().rgb) for each in lessons(8, 0)])
    report("one a set-up at 1920×1080", [times(rgb) for rgb in large.values()])
    noise = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
    report("noise, 640×480", [times(noise)])

    print(f"\nPeak memory of a process that reads and searches {largest[0] / 3e6:.0f} MP")
    peers = "benchmarks.perception_peers"
    for module, function in ("sensors", "perceive"), (peers, "hsv_bands"), (peers, "felzenszwalb"):
        print(f"  {function:<14}{peak_megabytes(module, function, largest[1]):5.0f} MB")


if __name__ == "__main__":
    main()
