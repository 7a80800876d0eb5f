"""Teaching an invented word by pointing, beside a nearest-example baseline.

    python -m benchmarks.teaching accuracy [--photos] [--trials N]
    python -m benchmarks.teaching time

Each lesson is "this is a blicket" of one block among five, on a table taken at random from those
that hold such a block. Each test is "the blicket" on another table, which holds exactly one.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table as Printed

from benchmarks import _labelled_tables as tables
from benchmarks._labelled_tables import Labels, Table
from grounding import Lexicon, Recording
from grounding.live import Options, open_session
from grounding.live._requests import Circumstances, Pointer
from grounding.meaning import AREA, COLOR, SHAPE, View
from sensors import Scene

LESSON, REQUEST = "this is a blicket", "the blicket"
TESTS = 5  # tables for each word, after each lesson
WORLDS, TABLES = 8, 80  # simulated cameras, and tables under each
Scores = dict[str, list[bool]]


def nearest_example(examples: Sequence[tuple[Scene, int]], scene: Scene) -> int:
    """The baseline: the object nearest to any example, in colour, shape and size together."""

    def points(scene: Scene) -> np.ndarray:
        found = (View(scene).coordinates(domain) for domain in (COLOR, SHAPE, AREA))
        return np.hstack([each for each in found if each is not None])

    shown = np.array([points(each)[index] for each, index in examples])
    return int(np.linalg.norm(points(scene)[:, None] - shown, axis=2).min(axis=1).argmin())


def fitting(table: Table, meaning: Labels) -> list[int]:
    return [at for at, labels in enumerate(table.labels) if meaning.items() <= labels.items()]


def trial(
    rng: np.random.Generator,
    start: Lexicon,
    world: Sequence[Table],
    about: Sequence[str],
    most: int,
) -> Iterator[tuple[str, bool]]:
    """One word, taught `most` times: the name of each measure, with whether it was met."""
    order = [world[at] for at in rng.permutation(len(world))]
    labels = order[0].labels[rng.integers(len(order[0].labels))]
    meaning = {key: labels[key] for key in about}
    lessons = [at for at, table in enumerate(order) if fitting(table, meaning)][:most]
    rest = [table for at, table in enumerate(order) if at not in lessons]
    tests = [table for table in rest if len(fitting(table, meaning)) == 1][:TESTS]
    if len(lessons) < most or not all(meaning.values()):
        return
    lexicon, examples = start, []
    for count, table in enumerate((order[at] for at in lessons), 1):
        target = int(rng.choice(fitting(table, meaning)))
        id = table.scene.objects[target].id
        lexicon = lexicon.teach(table.scene, LESSON, target=id)
        examples.append((table.scene, target))
        if count == 1:
            answer = lexicon.resolve(table.scene, REQUEST)
            yield "same table", answer.status == "ok" and answer.referents == [id]
        for test in tests:
            (right,), answer = fitting(test, meaning), lexicon.resolve(test.scene, REQUEST)
            is_right = answer.ranking[0].id == test.scene.objects[right].id
            yield f"{count}", is_right
            yield f"{count} baseline", nearest_example(examples, test.scene) == right
            yield f"{count} ok", answer.status == "ok" and is_right
            yield "ok and wrong", answer.status == "ok" and not is_right
    for table in [table for table in rest if not fitting(table, meaning)][:TESTS]:
        yield "absent", lexicon.resolve(table.scene, REQUEST).status != "ok"


def scores(
    start: Lexicon, worlds: Sequence[Sequence[Table]], words: Sequence[Sequence[str]], trials: int
) -> Scores:
    rng, found = np.random.default_rng(0), defaultdict(list)
    for number in range(trials):
        about = words[number // len(worlds) % len(words)]
        for name, is_met in trial(rng, start, worlds[number % len(worlds)], about, 2 + len(about)):
            found[name].append(is_met)
    return found


def accuracy(name: str, found: Scores) -> str:
    share = {key: f"{100 * np.mean(values):.1f}" for key, values in found.items()}
    after = [f"{n}: {share[n]} ({share[f'{n} baseline']})" for n in "1234" if n in share]
    return (
        f"{name}, {len(found['same table'])} words. Same table: {share['same table']}. "
        f"First after {', '.join(after)}. Ok and right at last: {share[f'{len(after)} ok']}. "
        f"Ok and wrong: {share['ok and wrong']}. Not ok if absent: {share['absent']}."
    )


def measure_accuracy(trials: int, with_photos: bool) -> None:
    rng, either, both = np.random.default_rng(0), [["color"], ["shape"]], [["color", "shape"]]

    def report(name: str, *, start: Lexicon | None = None, times: float = 1) -> None:
        words = both if "both" in name else [["color"]] if "boxes" in name else either
        found = scores(start or Lexicon.builtin(), worlds, words, round(times * trials))
        print(accuracy(name, found), flush=True)

    print("Percentages; the nearest example's are in brackets.")
    worlds = [tables.simulated(rng, TABLES) for _ in range(WORLDS)]
    report("simulated, a colour or a shape", times=3)
    report("simulated, both together")
    report("simulated, from Lexicon.empty()", start=Lexicon.empty())
    worlds = [tables.drawn(rng, 2 * TABLES)]
    report("drawn, a colour or a shape")
    report("drawn, both together", times=0.5)
    worlds = [tables.boxed(worlds[0])]
    report("boxes, a colour", times=0.5)
    if with_photos:
        setups = (tables.dealt(rng, each, 2 * TABLES) for each in tables.photographed().values())
        worlds = [each for each in setups if each]
        report("photos, a colour or a shape")


def timing(world: Sequence[Table], lessons: int = 520) -> Printed:
    """In a recorded live session, with the significance tests at work in the background. Eight
    words are taught in turn, so each has its full evidence long before the end."""
    rng, spent = np.random.default_rng(0), defaultdict(list)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        wall, cpu = time.perf_counter(), time.thread_time()
        yield
        spent[name].append((time.perf_counter() - wall, time.thread_time() - cpu))

    with tempfile.TemporaryDirectory() as folder:
        source = Recording.create(Path(folder, "tables"))
        with source.writer() as writer:
            for number in range(lessons + 1):
                writer.add_scene(objects=world[number % len(world)].scene)
        with open_session(str(source.path), Options(record=Path(folder, "session"))) as session:
            for _ in range(20):
                with timed("a request before any lesson"):
                    session.say("the red one", Circumstances())
            for number in range(lessons):
                scene, labels = world[number % len(world)]
                target = int(rng.integers(len(labels)))
                word = f"zu{labels[target][('color', 'shape')[number % 2]][::-1]}"
                pointing = Circumstances(target=Pointer(object=scene.objects[target].id))
                with timed("a lesson"):
                    session.say(f"this is a {word}", pointing)
                for name in ("a request straight after it", "the same request again"):
                    with timed(name):
                        session.say(f"the {word}", Circumstances())
                session.step(1)
    printed = Printed("ms (of CPU)", "median", "median of the last 40", "99th percentile")
    for name, times in spent.items():
        pairs = np.median(times, 0), np.median(times[-40:], 0), np.percentile(times, 99, 0)
        printed.add_row(name, *(f"{1000 * wall:.0f} ({1000 * cpu:.0f})" for wall, cpu in pairs))
    return printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "time"])
    parser.add_argument("--trials", type=int, default=64, help="words taught for most lines")
    parser.add_argument("--photos", action="store_true", help="also on the real photos")
    options = parser.parse_args()
    if options.what == "accuracy":
        measure_accuracy(options.trials, options.photos)
    else:
        Console().print(timing(tables.simulated(np.random.default_rng(100), 70)))


if __name__ == "__main__":
    main()
