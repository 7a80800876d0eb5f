"""Whole instructions about real photos, with the built-in lexicon.

A request is carried out if it is `ok` with exactly the right objects and, for a command, a
destination inside its rectangle. Any other `ok` is wrong. The peer always acts on its first-ranked
object, as a plain ranker would.

    python -m benchmarks.instructions [--errors] [--held-out] [--cache DIR]
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from joblib import Memory

import sensors
from benchmarks._corpora import DATA
from benchmarks.perception_corpora import Labelled, photos
from grounding import Lexicon, Resolution
from sensors import Scene

# Both are model-written. The errors on the second are not to be read, or it stops being a guide.
OWN_REQUESTS = Path(__file__).with_name("instructions.jsonl")
HELD_OUT = Path(__file__).with_name("instructions_held_out.jsonl")

Line = dict[str, Any]


def perceived(photo: Labelled) -> Scene:
    workspace = tuple(photo.workspace) if photo.workspace else None
    scene = sensors.perceive(sensors.read_image(photo.path), sensors.Setup(workspace=workspace))
    kept = photo.counted([each.box for each in scene.objects])
    return replace(scene, objects=tuple(scene.objects[index] for index in kept))


def is_right(request: Line, scene: Scene, chosen: list[str], point: Any) -> bool:
    meant = [scene.object_at(each) for each in request["points"]]
    ids = {each.id for each in meant if each}
    if request["kind"] == "any":
        return len(chosen) == 1 and chosen[0] in ids
    if not meant or len(ids) < len(meant) or set(chosen) != ids:
        return False
    if not (area := request.get("destination")):
        return point is None
    return point is not None and all(0 <= point[i] - area[i] <= area[i + 2] for i in (0, 1))


def outcome(request: Line, scene: Scene, answer: Resolution) -> str:
    if answer.status != "ok":
        return "missed" if request["points"] else "refused"
    point = answer.destination and answer.destination.point
    return "carried out" if is_right(request, scene, answer.referents, point) else "wrong ok"


def score(requests: list[Line], scenes: Mapping[str, Scene], errors: bool) -> dict[str, Counter]:
    counts: defaultdict[str, Counter] = defaultdict(Counter)
    for request in requests:
        scene = scenes[request["file"]]
        answer = Lexicon.builtin().resolve(scene, request["text"])
        found = outcome(request, scene, answer)
        first = [each.id for each in answer.ranking[:1]]
        marks = [
            found,
            "all",
            "peer right" if is_right(request, scene, first, None) else "peer wrong",
        ]
        marks += ["present"] * bool(request["points"])
        for kind in (request["kind"], "all"):
            counts[kind].update(marks)
        if errors and found in ("missed", "wrong ok"):
            meant = [(o := scene.object_at(each)) and o.id for each in request["points"]]
            print(
                f"{found}: {request['file']}: {request['text']!r}: meant {meant}, got "
                f"{answer.status} {answer.referents} {answer.reading} "
                f"{answer.destination.point if answer.destination else ''} {answer.reason or ''}"
            )
    return counts


def print_table(title: str, counts: Mapping[str, Counter]) -> None:
    print(
        f"\n{title}\n{'kind':12}{'n':>5}{'carried out':>13}{'wrong ok':>10}{'peer':>8}{'wrong':>8}"
    )
    for kind, n in sorted(counts.items(), key=lambda each: (each[0] == "all", each[0])):
        done, peer = (
            f"{n[name] / n['present']:.1%}" if n["present"] else "–"
            for name in ("carried out", "peer right")
        )
        wrong, peer_wrong = n["wrong ok"] / n["all"], n["peer wrong"] / n["all"]
        print(f"{kind:12}{n['all']:5}{done:>13}{wrong:10.1%}{peer:>8}{peer_wrong:8.1%}")


def requests_in(path: Path) -> list[Line]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="list the failures")
    parser.add_argument("--held-out", action="store_true", help="also score the held-out requests")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the perceived scenes")
    options = parser.parse_args()
    perceive = Memory(options.cache, verbose=0).cache(perceived)
    scenes = {
        each.path.relative_to(DATA / "photos").as_posix(): perceive(each) for each in photos()
    }
    given = DATA / "photos" / "requests.jsonl"
    for path in (given, OWN_REQUESTS):
        print_table(path.name, score(requests_in(path), scenes, options.errors))
    if options.held_out:
        print_table("requests.jsonl, every third", score(requests_in(given)[2::3], scenes, False))
        print_table(HELD_OUT.name, score(requests_in(HELD_OUT), scenes, False))


if __name__ == "__main__":
    main()
