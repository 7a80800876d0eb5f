"""Does a live session keep up with a 30 fps camera, in flat memory, and learn "heavy"?

    python -m benchmarks.live [SECONDS]

A real `grounding live --record` process watches a 640×480 MJPEG stream on loopback, while a client
fetches frames as the page does. Each round is a lesson, a request that arrives while that lesson is
being learned, and a picture of a field; nothing is ever reset. Each frame carries its number in its
top row of pixels, so the age of the frame behind an answer is read from the stored frame, and not
from the session's own claim.
The peer is the usual loop: `VideoCapture.read`, then perceive, then learn, all in one thread.
"""

import multiprocessing
import sys
import tempfile
import threading
import time
from contextlib import contextmanager

import cv2
import httpx
import numpy as np
import psutil
from threadpoolctl import threadpool_limits

import sensors
from grounding import Lexicon, Recording
from grounding._example import Example
from grounding.lexicon import Learner
from grounding.simulation import arrange, remark, render
from tests.fakes.ports import FakeScale
from tests.fakes.streams import MjpegServer
from tests.fakes.waiting import until
from tests.grounding.live.serving import get, post, running, serving

FPS = 30
BITS, BIT_PX = 20, 16  # the frame's number, in squares that survive JPEG
WORKSPACE = (0, 2 * BIT_PX, 640, 480 - 2 * BIT_PX)
ROUND_S = 2.0  # several times as fast as anyone types


class StampedCamera(MjpegServer):
    """Notes when each frame was taken."""

    def __init__(self, seed=0):
        self.taken, self.is_moving = [], False
        self._rng = np.random.default_rng(seed)
        super().__init__(None, FPS)
        self.rearrange()

    def rearrange(self):
        while True:
            self.blocks = arrange(self._rng, count=3)
            view = render(self.blocks)
            if not view.labels[: WORKSPACE[1] + 4].any():
                break
        self.picture = cv2.cvtColor(view.rgb, cv2.COLOR_RGB2BGR)

    def lesson(self):
        saying = remark(self._rng, self.blocks)
        return saying.text, self.blocks[saying.target].position

    def age(self, rgb, moment):
        bits = rgb[BIT_PX // 2, BIT_PX // 2 :: BIT_PX, 1][:BITS] > 127
        return moment - self.taken[int(bits @ 2 ** np.arange(BITS))]

    def _jpeg(self, index):
        bits = (len(self.taken) >> np.arange(BITS)) & 1
        self.taken.append(time.monotonic())
        slide = round(60 * np.sin(len(self.taken) / 10)) if self.is_moving else 0
        picture = np.roll(self.picture, slide, axis=1)
        picture[:BIT_PX, : BITS * BIT_PX] = np.repeat(255 * bits, BIT_PX)[:, None]
        return cv2.imencode(".jpg", picture)[1].tobytes()


@contextmanager
def viewer(url):
    """Ask for frames and for the state, as an open page does."""
    done = threading.Event()

    def watch():
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
            index = -1
            while not done.is_set():
                reply = client.get("/api/frame", params={"after": index})
                index = reply.json()["index"] if reply.status_code == 200 else index
                if index % 10 == 0:
                    get(client, "state")

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def usage(process):
    """Megabytes resident and seconds of CPU, in all the session's processes."""
    parent = psutil.Process(process.pid)
    each = [
        (p.memory_info().rss / 1e6, sum(p.cpu_times()[:2])) for p in [parent, *parent.children()]
    ]
    return np.sum(each, axis=0)


def perceived(client):
    return np.array([get(client, "state")["source"]["perceived"], time.monotonic()])


def play_round(client, camera):
    """The two answers with the moments at which they came, and the frames and seconds between."""
    text, point = camera.lesson()
    lesson = post(client, "utterances", text=text, target={"point": point}), time.monotonic()
    before = perceived(client)
    request = post(client, "utterances", text=camera.lesson()[0]), time.monotonic()
    learning = perceived(client) - before
    for word in [each["word"] for each in get(client, "lexicon")["words"] if each["field"]][:1]:
        client.get("/api/field", params={"word": word})
    return lesson, request, learning


def ours(seconds):
    """Frames a second and the frames' ages. It prints what the peer has no counterpart of."""
    workspace = ",".join(map(str, WORKSPACE))
    with StampedCamera() as camera, tempfile.TemporaryDirectory() as folder:
        with running(camera.url, "--record", folder, "--workspace", workspace) as (process, client):
            get(client, "scene")
            with viewer(client.base_url):
                begun, cpu = perceived(client), usage(process)[1]
                time.sleep(3)
                idle, cpu = perceived(client) - begun, usage(process)[1] - cpu
                begun, rounds, memory = perceived(client), [], []
                while (turn := time.monotonic()) - begun[1] < seconds:
                    rounds.append(play_round(client, camera))
                    memory.append(usage(process)[0])
                    camera.rearrange()
                    time.sleep(max(0.3, turn + ROUND_S - time.monotonic()))
                overall = np.divide(*perceived(client) - begun)
        recording = Recording.open(folder)
        lessons, requests, learning = zip(*rounds, strict=True)
        ages = [camera.age(recording.image(a["scene"]), moment) for a, moment in lessons + requests]
    learning = np.sum(learning, axis=0)
    print(f"{len(rounds)} lessons in {seconds:.0f} s, {learning[1]:.1f} s of it spent learning")
    print(
        f"frames a second: {np.divide(*idle):.1f} idle, {np.divide(*learning):.1f} while learning"
    )
    print(f"CPU for each frame when idle: {1000 * cpu / idle[0]:.0f} ms")
    alone, queued = (np.median([a["latency_ms"] for a, _ in some]) for some in (lessons, requests))
    print(f"median latency of an answer: {alone:.0f} ms, or {queued:.0f} ms right after a lesson")
    fifths = [f"{np.median(part):.0f}" for part in np.array_split(memory, min(5, len(memory)))]
    print(f"memory of all its processes in each fifth of the run: {', '.join(fifths)} MB")
    return overall, ages


def usual_loop(seconds):
    setup, learner = sensors.Setup(workspace=WORKSPACE), Learner(Lexicon.builtin())
    with StampedCamera() as camera:
        capture = cv2.VideoCapture(camera.url)
        frames, ages = 0, []
        begun = due = time.monotonic()
        while time.monotonic() - begun < seconds:
            rgb = cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2RGB)
            scene = sensors.perceive(rgb, setup)
            frames += 1
            if time.monotonic() > due:
                due += ROUND_S
                text, point = camera.lesson()
                learner.lexicon.resolve(scene, text)
                ages.append(camera.age(rgb, time.monotonic()))
                found = scene.object_at(point)
                learner.add(Example(str(frames), scene, text, found and scene.objects.index(found)))
                camera.rearrange()
        capture.release()
    return frames / seconds, ages


def plain_load(url, seconds):
    """It runs in a process of its own, so that its decoder's threads count as the session's do."""
    setup, capture, frames = sensors.Setup(workspace=WORKSPACE), cv2.VideoCapture(url), 0
    with threadpool_limits(1):  # as in the session; idle BLAS threads would spin
        sensors.perceive(capture.read()[1], setup)  # the first call loads what it needs
        begun, cpu = time.monotonic(), time.process_time()
        while time.monotonic() - begun < seconds:
            sensors.perceive(cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2RGB), setup)
            frames += 1
    return frames / seconds, (time.process_time() - cpu) / seconds


def loads(seconds=10):
    """Frames a second and the share of a core, for a still table and for one that slides about."""
    workspace = ",".join(map(str, WORKSPACE))

    def session(client, process):
        begun, cpu = perceived(client), usage(process)[1]
        time.sleep(seconds)
        frames, took = perceived(client) - begun
        return frames / took, (usage(process)[1] - cpu) / took

    for is_moving in (False, True):
        with StampedCamera() as camera:
            camera.is_moving = is_moving
            with running(camera.url, "--workspace", workspace) as (process, client):
                get(client, "scene")
                rows = {"grounding live": session(client, process)}
                with viewer(client.base_url):
                    rows["with a page open"] = session(client, process)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                rows["usual loop"] = pool.apply(plain_load, (camera.url, seconds))
        for name, (fps, cpu) in rows.items():
            table = "moving" if is_moving else "still"
            share = cpu / rows["usual loop"][1]
            print(
                f"{table:7}{name:17}{fps:5.1f} fps, {cpu:4.0%} of a core: {share:.2f} of the loop's"
            )


def heavy(lessons=15, requests=10):
    """Weights have nothing to do with looks, so only the scale can explain the word."""
    rng = np.random.default_rng(0)
    with FakeScale() as scale, serving("sim", sensor=scale.port) as client:

        def weigh_new_scene():
            post(client, "step")
            ids = rng.permutation([each["id"] for each in get(client, "scene")["objects"]]).tolist()
            for id in ids:
                scale.grams = int(rng.normal(220, 30) if id == ids[0] else rng.normal(50, 12))
                until(
                    lambda: get(client, "state")["sensor"]["reading"] == {"weight": [scale.grams]}
                )
                post(client, "readings", target={"object": id})
            return ids[0]

        grounded = None
        for number in range(1, lessons + 1):
            post(client, "utterances", text="the heavy one", target={"object": weigh_new_scene()})
            word = next(each for each in get(client, "lexicon")["words"] if each["word"] == "heavy")
            grounded = (grounded or number) if word["group"] == "weight" else None
        right = 0
        for _ in range(requests):
            meant = weigh_new_scene()
            right += post(client, "utterances", text="the heavy one")["ranking"][0]["id"] == meant
    print(f'"heavy" after {lessons} lessons: group {word["group"]}, since lesson {grounded}')
    print("  q: " + ", ".join(f"{group} {q:.2g}" for group, q in word["q"].items()))
    print(f"  picks the heavy block of five in {right} of {requests} new scenes")


def main():
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 60
    results = {"grounding live": ours(seconds), "usual loop": usual_loop(min(seconds, 40))}
    print(f"{'':16}{'fps':>6}   frame's age when the answer arrives: median, 95%, most (ms)")
    for name, (fps, ages) in results.items():
        spread = ", ".join(f"{1000 * age:.0f}" for age in np.percentile(ages, [50, 95, 100]))
        print(f"{name:16}{fps:6.1f}   {spread}")
    loads()
    heavy()


if __name__ == "__main__":
    main()
