"""How time and memory grow with utterances and with frames, and what a second job gains.

    python -m benchmarks.scale    # 1,000 and 10,000 utterances; 100 and 1,000 frames
    python -m benchmarks.scale --utterances 100000 --frames 0

The scenes are simulated. Each figure comes from a fresh process with one thread and an empty
cache. Its time leaves out the imports, which would flatter the ratios; its memory is the peak
resident size.
"""

import argparse
import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from joblib.externals.loky import get_reusable_executor

import grounding
import sensors
from grounding import Recording
from grounding.simulation import lessons, remark, write_recording

REMARKS = 4  # a scene
RENDERED = 100  # arrangements, of which the scenes for learning are moved and tinted copies
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float  # of the main process; steadier than the clock on a busy machine
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:8.2f} s (CPU {self.cpu_seconds:6.1f} s) {self.megabytes:5.0f} MB"

    def against(self, base: "Cost") -> str:
        time, memory = self.seconds / base.seconds, self.megabytes / base.megabytes
        cpu = self.cpu_seconds / base.cpu_seconds
        return f"{self}   time ×{time:.2f} (CPU ×{cpu:.2f}), memory ×{memory:.2f}"


def learn(folder: Path) -> None:
    grounding.learn(Recording.open(folder))


def perceive(folder: Path, jobs: int = 1) -> None:
    Recording.open(folder).examples(jobs=jobs)


def plain_loop(folder: Path) -> None:
    """The peer: no recording, cache or worker."""
    for frame in (folder / "frames").iterdir():
        sensors.perceive(sensors.read_image(frame))


def _peak_megabytes() -> float:
    # Linux carries ru_maxrss over from the parent process, but starts this figure anew.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _timed(work: Callable[..., None], cache: Path, *arguments: object) -> Cost:
    os.environ["GROUNDING_CACHE"] = str(cache)
    if work is learn:
        import_module("grounding._learn")
        grounding.Lexicon.builtin()
    start, cpu_start = time.perf_counter(), time.process_time()
    work(*arguments)
    cost = Cost(time.perf_counter() - start, time.process_time() - cpu_start, _peak_megabytes())
    get_reusable_executor().shutdown()  # or this process would wait for joblib's idle workers
    return cost


def cost(work: Callable[..., None], cache: Path, *arguments: object) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_timed, work, cache, *arguments).result()


def write_talk(folder: Path, utterances: int) -> Path:
    """Remarks with no targets, about scenes of given objects, no two of which are the same."""
    rng = np.random.default_rng(0)
    originals = [(episode.blocks, episode.scene(exact=True)[0]) for episode in lessons(RENDERED)]
    with Recording.create(folder, simulated=True).writer(durable=False) as writer:
        for number in range(utterances // REMARKS):
            blocks, scene = originals[number % RENDERED]
            shift = rng.integers(-10, 11, 2)
            objects = [
                replace(
                    thing,
                    centroid=thing.centroid + shift,
                    box=np.add(thing.box, (*shift, 0, 0)),
                    outline=thing.outline + shift,
                    area=thing.area * rng.uniform(0.95, 1.05),
                    rgb=np.clip(thing.rgb + rng.normal(0, 3, 3), 0, 255),
                )
                for thing in scene.objects
            ]
            name = writer.add_scene(objects=replace(scene, objects=objects))
            for _ in range(REMARKS):
                writer.add_utterance(name, remark(rng, blocks).text)
    return folder


def scale_utterances(scratch: Path, count: int) -> None:
    print("Opening a recording and learning from it (target: time at most ×12)")
    small, large = (
        cost(learn, scratch / "cache", write_talk(scratch / f"talk-{n}", n))
        for n in (count // 10, count)
    )
    print(f"  {count // 10:7,} utterances {small}")
    print(f"  {count:7,} utterances {large.against(small)}")


def scale_frames(scratch: Path, count: int) -> None:
    print("Perceiving 640×480 JPEG frames (targets: time at most ×12, flat memory; two jobs ×1.6)")
    few, many = (
        write_recording(scratch / f"frames-{n}", lessons(n, remarks=1)).path
        for n in (count // 10, count)
    )
    peer = cost(plain_loop, scratch / "unused", few)
    small = cost(perceive, scratch / "few", few)
    large = cost(perceive, scratch / "many", many)
    again = cost(perceive, scratch / "many", many)
    double = cost(perceive, scratch / "double", many, 2)
    print(f"  {count // 10:7,} frames, a plain loop {peer}")
    print(f"  {count // 10:7,} frames               {small.against(peer)} of the plain loop")
    print(f"  {count:7,} frames               {large.against(small)}")
    for name, run in ("a second run", again), ("two jobs", double):
        speed = large.seconds / run.seconds
        print(f"  {count:7,} frames, {name:12} {run.seconds:8.2f} s   {speed:.2f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--utterances", type=int, default=10_000, help="0 leaves this part out")
    parser.add_argument("--frames", type=int, default=1_000, help="0 leaves this part out")
    options = parser.parse_args()
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    with TemporaryDirectory() as scratch:
        if options.utterances:
            scale_utterances(Path(scratch), options.utterances)
        if options.frames:
            scale_frames(Path(scratch), options.frames)


if __name__ == "__main__":
    main()
