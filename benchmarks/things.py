"""The `things` perceiver, beside its detector alone and the `regions` perceiver.

python -m benchmarks.things [photos] [kinds] [speed]
"""

import resource
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import median
from unittest import mock

import numpy as np

import sensors
from benchmarks import things_kinds
from benchmarks import things_scoring as scoring
from benchmarks.perception_corpora import Labelled, f1_by_group, photos
from benchmarks.things_scoring import Answer, Request
from benchmarks.things_tables import tables
from grounding import Lexicon
from grounding.meaning import _names
from sensors.things._detector import detector
from sensors.things._selection import overlaps, whole_objects

LEAST_SCORES = 0.05, 0.1, 0.15, 0.2, 0.3  # of a box
PRESENT = -4.6, -4.0, -3.4, -2.8, -2.2  # log odds of a name
DETECTOR_OK = 0.1  # the score from which the detector alone says that a thing is there
MOST_ABSENT_OK = 0.04  # a threshold for names is the laxest that keeps within this

Answerer = Callable[[Request], Answer]


def seen(photo: Labelled, perceiver: str) -> sensors.Scene:
    setup = sensors.Setup(perceiver=perceiver, workspace=photo.workspace, ignore=photo.ignore)
    return sensors.perceive(sensors.read_image(photo.path), setup)


def cropped(photo: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """The workspace, and what to add to a box in it."""
    rgb = sensors.read_image(photo.path)
    x, y, width, height = photo.workspace or (0, 0, *rgb.shape[1::-1])
    return np.ascontiguousarray(rgb[y : y + height, x : x + width]), np.array([x, y, 0, 0])


def f1(found: Mapping[int, Sequence], labelled: Sequence[Labelled]) -> dict[str, float]:
    return f1_by_group((photo, found[at], found[at]) for at, photo in enumerate(labelled))


def left_out(by_setting: Mapping[float, Mapping[str, float]]) -> float:
    """Each set-up's figure at the setting that is best for the others."""
    groups = list(next(iter(by_setting.values())))
    chosen = (
        max(by_setting.values(), key=lambda each: sum(each.values()) - each[group])[group]
        for group in groups
    )
    return float(np.mean(list(chosen)))


def suppressed(boxes: np.ndarray, scores: np.ndarray, least: float) -> list[np.ndarray]:
    """The usual non-maximum suppression."""
    kept: list[np.ndarray] = []
    for box in boxes[np.argsort(-scores)][: (scores >= least).sum()]:
        if all(overlaps(box, other) <= 0.5 for other in kept):
            kept.append(box)
    return kept


def report_f1(labelled: Sequence[Labelled], scenes: Mapping[str, list[sensors.Scene]]) -> None:
    for name, each in scenes.items():
        boxes = {at: [o.box for o in scene.objects] for at, scene in enumerate(each)}
        print(f"F1, {name}: {np.mean(list(f1(boxes, labelled).values())):.3f}")
    ours: dict = {least: {} for least in LEAST_SCORES}
    alone: dict = {least: {} for least in LEAST_SCORES}
    for at, photo in enumerate(labelled):
        rgb, shift = cropped(photo)
        found = detector().detect(rgb)
        regions = np.array([each.box for each in sensors.perceive(rgb).objects])
        for least in LEAST_SCORES:
            cuts = whole_objects(rgb, found, regions, 100, least)
            ours[least][at] = [shift + np.r_[c.corner, c.mask.shape[::-1]] for c in cuts]
            alone[least][at] = [shift + b for b in suppressed(found.boxes, found.scores, least)]
    for name, tried in (("things", ours), ("the detector alone", alone)):
        figure = left_out({least: f1(boxes, labelled) for least, boxes in tried.items()})
        print(f"F1, {name}, its threshold chosen without each set-up: {figure:.3f}")


def listener(labelled: Sequence[Labelled], scenes: Sequence[sensors.Scene]) -> Answerer:
    def answer(request: Request) -> Answer:
        scene = scenes[labelled.index(request.photo)]
        said = Lexicon.builtin().resolve(scene, request.text)
        boxes = {each.id: each.box for each in scene.objects}
        place = said.destination and said.destination.point
        return Answer(said.status == "ok", [boxes[each] for each in said.referents], place)

    return answer


def detector_alone(labelled: Sequence[Labelled], requests: Sequence[Request]) -> Answerer:
    """Its best box for the name, or for the whole of a longer request."""

    def query(request: Request) -> str:
        return request.text.replace("give me the", "a photo of a")

    @cache
    def scored(at: int) -> dict[str, Answer]:
        photo, (rgb, shift) = labelled[at], cropped(labelled[at])
        texts = sorted({query(each) for each in requests if each.photo is photo})
        boxes, scores = detector().boxes(rgb, detector().embed(texts))
        counted = photo.counted(boxes + shift)
        boxes, scores = boxes[counted] + shift, scores[counted]
        return {
            text: Answer(bool(column.max() >= DETECTOR_OK), [boxes[column.argmax()]])
            for text, column in zip(texts, scores.T, strict=True)
        }

    return lambda request: scored(labelled.index(request.photo))[query(request)]


def outcomes(answer: Answerer, requests: Sequence[Request]) -> np.ndarray:
    """For each request: first, `ok` and right, `ok` and wrong."""
    rows = []
    for request in requests:
        is_right = scoring.is_carried_out(request, said := answer(request))
        rows.append((scoring.is_first(request, said), is_right, said.is_ok and not is_right))
    return np.array(rows)


def print_names(title: str, named: np.ndarray, absent: np.ndarray) -> None:
    first, right, wrong = named.mean(axis=0)
    print(
        f"{len(named)} names, {title}: first {first:.1%}, ok and right {right:.1%}, "
        f"ok and wrong {wrong:.1%}; ok for {len(absent)} absent ones {absent[:, 2].mean():.1%}"
    )


def report_photos() -> None:
    labelled = list(photos(corpus="things"))
    scenes = {name: [seen(photo, name) for photo in labelled] for name in ("things", "regions")}
    report_f1(labelled, scenes)
    named, absent, composed = (
        list(each(labelled)) for each in (scoring.by_name, scoring.absent, scoring.composed)
    )
    answerers = {name: listener(labelled, each) for name, each in scenes.items()}
    peer = answerers["the detector alone"] = detector_alone(labelled, named + absent + composed)
    for name, answer in answerers.items():
        print_names(name, outcomes(answer, named), outcomes(answer, absent))
        always = (lambda request: replace(peer(request), is_ok=True)) if answer is peer else answer
        first, right, wrong = outcomes(always, composed).mean(axis=0)
        print(
            f"{len(composed)} model-written requests, {name}: first {first:.1%}, "
            f"carried out {right:.1%}, wrong ok {wrong:.1%}"
        )

    tried = []
    for threshold in PRESENT:
        with mock.patch.object(_names, "PRESENT", threshold):
            tried.append([outcomes(answerers["things"], each) for each in (named, absent)])
    groups = [np.array([each.photo.group for each in requests]) for requests in (named, absent)]
    held = []
    for group in np.unique(groups[0]):
        fitting = (t for t in tried if t[1][groups[1] != group, 2].mean() <= MOST_ABSENT_OK)
        chosen = next(fitting, tried[-1])
        held.append([rows[each == group] for rows, each in zip(chosen, groups, strict=True)])
    title = "things, its threshold chosen without each set-up"
    print_names(title, *map(np.vstack, zip(*held, strict=True)))


def report_kinds() -> None:
    for name in ("things", "regions"):
        setup = sensors.Setup(perceiver=name)
        perceived = [(sensors.perceive(rgb, setup), pasted) for rgb, pasted in tables(40)]
        for count, share in things_kinds.after_examples(perceived, 40, (1, 3)).items():
            print(f"Kinds, {name}: first after {count} example(s) {share:.1%}", flush=True)
        for remarks in (200, 400) if name == "things" else ():
            runs = [things_kinds.from_remarks(perceived, remarks, seed) for seed in range(5)]
            counts = [list(run.values()).count("appearance") for run in runs]
            print(f"Kinds, {remarks} remarks with no pointing: of 8 words in appearance, {counts}")


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def report_speed() -> None:
    """CPU time. The detector alone has its queries embedded beforehand."""
    setup, (first, *frames) = sensors.Setup(perceiver="things"), [rgb for rgb, _ in tables(4)]
    scene, ask = sensors.perceive(first, setup), Lexicon.builtin().resolve
    ask(scene, "the goblet")
    pairs = [(seconds(sensors.perceive, f, setup), seconds(detector().detect, f)) for f in frames]
    ours, alone = map(median, zip(*pairs, strict=True))
    print(f"A frame of five: {ours:.2f} s, {ours / alone:.1f} times the detector's {alone:.2f} s")
    for title, words in (("listed", "cup pear dog"), ("new", "beaker quince poodle")):
        taken = median(seconds(ask, scene, f"the {w} left of the apple") for w in words.split())
        print(f"A request with a {title} noun: {1000 * taken:.0f} ms")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")


if __name__ == "__main__":
    parts = {"speed": report_speed, "photos": report_photos, "kinds": report_kinds}
    for part in sys.argv[1:] or parts:
        parts[part]()
