"""Corpora of rendered scenes: instructions over cubes, block moves, and sentences about shapes."""

import json
from pathlib import Path

import cv2
import numpy as np

from benchmarks.prepare._files import LABELS, Json, read_lines, table_rows, write, write_recording
from benchmarks.prepare._git import Clones

_TABLETOP_SIZE = [756, 660]
_TABLETOP_WORKSPACE = [60, 370, 640, 250]
_PAINT_RADIUS = 5  # px around a cube's centre, from which its colour is taken

_BLOCK_PX, _BLOCK_M = 48, 0.1524  # a block's side in our view from above, and in the corpus
_BOARD_PX = 640
_MARKS = 20  # logos, and as many numbers

_PANEL_PX = 150  # from one of NLVR's three panels to the next
_SHAPE_BGR = {"blue": (255, 153, 0), "yellow": (0, 255, 255), "black": (0, 0, 0)}
_PAINT_TOLERANCE = 30  # of 255; far less than those colours differ from each other and from grey


def tabletop(clones: Clones, out: Path) -> None:
    """Scalise, Li et al. (2018), twice: over the pictures, and over the model-labelled cubes."""
    repository = clones["personalrobotics/collaborative_manipulation_corpus"]
    labels = json.loads((LABELS / "tabletop.json").read_bytes())
    pictures, given, pointed, named = [], [], [], []
    for name, label in labels.items():
        png = repository.read(f"study2_images_without_red_arrows/Configuration_{name}.png")
        write(out / f"tabletop/frames/{name}.png", png)
        pictures.append({"id": name, "image": f"frames/{name}.png"})
        given.append({"id": name, "size": _TABLETOP_SIZE, "objects": _cubes(png, label["blocks"])})
    for row in table_rows(repository.read("data/evaluationDataAvg.csv").decode(errors="replace")):
        _, number, version = row["Scenario"].removesuffix(".png").split("_")
        if label := labels.get(name := number.zfill(2)):
            index = label["targets"][version]
            accuracy = round(float(row["AccuracyAvg"]), 2)
            said = {"scene": name, "text": row["Instruction"], "human_accuracy": accuracy}
            pointed.append(said | {"target": {"point": label["blocks"][index][1:]}})
            named.append(said | {"target": {"object": str(index)}})
    header = {
        "title": "Collaborative Manipulation Corpus",
        "language": "en",
        "listener": "opposite",
    }
    write_recording(out / "tabletop", pictures, pointed, workspace=_TABLETOP_WORKSPACE, **header)
    write_recording(out / "tabletop-objects", given, named, **header)


def _cubes(png: bytes, blocks: list[tuple[str, int, int]]) -> list[Json]:
    rgb = _decoded(png)[..., ::-1]

    def paint(x: int, y: int) -> list[int]:
        reach = _PAINT_RADIUS
        patch = rgb[y - reach : y + reach + 1, x - reach : x + reach + 1]
        return np.median(patch, (0, 1)).astype(int).tolist()

    return [
        {"id": str(i), "centroid": [x, y], "rgb": paint(x, y)} for i, (_, x, y) in enumerate(blocks)
    ]


def moves(clones: Clones, out: Path) -> None:
    """Bisk, Yuret and Marcu's (2016) commands of one move. `mark` is the logo or number."""
    repository = clones["lil-lab/blocks"]
    for split in "train", "dev":
        scenes, utterances = [], []
        speakers: dict[str, int] = {}
        worlds = json.loads(repository.read(f"BlockWorldSimulator/Assets/{split}set.json"))
        for number, world in enumerate(worlds):
            for step in (note for note in world["notes"] if note["type"] == "A0"):
                before, after = (
                    list(map(_pixel, world["states"][step[when]])) for when in ("start", "finish")
                )
                moved = int(np.hypot(*np.subtract(after, before).T).argmax())
                name = f"w{number}-{step['start']}"
                blocks = _blocks(before, first_mark=_MARKS * (world["decoration"] == "digit"))
                scenes.append({"id": name, "size": [_BOARD_PX, _BOARD_PX], "objects": blocks})
                utterances += [
                    {
                        "scene": name,
                        "speaker": f"{split}{speakers.setdefault(user, len(speakers))}",
                        "text": text.strip(),
                        "target": {"object": f"b{moved}"},
                        "destination": {"point": after[moved]},
                        "condition": world["decoration"],
                    }
                    for text, user in zip(step["notes"], step["users"], strict=True)
                ]
        title = f"Block moves, {split}"
        write_recording(out / "moves" / split, scenes, utterances, title=title, language="en")


def _pixel(place: list[float]) -> list[float]:
    right, away = (metres * _BLOCK_PX / _BLOCK_M for metres in (place[0], place[2]))
    return [round(_BOARD_PX / 2 + right, 1), round(_BOARD_PX / 2 - away, 1)]


def _blocks(centres: list[list[float]], first_mark: int) -> list[Json]:
    return [
        {
            "id": f"b{i}",
            "centroid": [x, y],
            "box": [round(x) - _BLOCK_PX // 2, round(y) - _BLOCK_PX // 2, _BLOCK_PX, _BLOCK_PX],
            "area": _BLOCK_PX**2,
            "extra": {"mark": [int(mark == first_mark + i) for mark in range(2 * _MARKS)]},
        }
        for i, (x, y) in enumerate(centres)
    ]


def shapes(clones: Clones, out: Path) -> None:
    """NLVR's true sentences (Suhr et al. 2017), with no targets and the objects as `truth`."""
    repository = clones["lil-lab/nlvr"]
    scenes, utterances = [], []
    for split in "dev", "test":
        root = repository.export(f"nlvr/{split}")
        for row in read_lines(root / f"{split}.json"):
            if row["label"] != "true":
                continue
            name, truth = f"{split}-{row['identifier']}", _truth(row["structured_rep"])
            # There is a picture for each of the six orders of the panels.
            orders = map(
                Path.read_bytes, sorted(root.glob(f"images/*/*-{row['identifier']}-?.png"))
            )
            picture = next((png for png in orders if _shows(_decoded(png), truth)), None)
            if picture is None:
                raise FileNotFoundError(f"no picture shows the objects of {name}")
            write(out / f"shapes/frames/{name}.png", picture)
            scenes.append({"id": name, "image": f"frames/{name}.png", "truth": truth})
            utterances.append({"scene": name, "text": row["sentence"]})
    write_recording(out / "shapes", scenes, utterances, title="NLVR, true sentences", language="en")


def _truth(panels: list[list[Json]]) -> list[Json]:
    return [
        {
            "box": [_PANEL_PX * i + each["x_loc"], each["y_loc"], each["size"], each["size"]],
            "shape": each["type"],
            "color": "blue" if each["color"] == "#0099ff" else each["color"].lower(),
        }
        for i, panel in enumerate(panels)
        for each in panel
    ]


def _shows(bgr: np.ndarray, truth: list[Json]) -> bool:
    def is_there(shape: Json) -> bool:
        x, y, width, height = shape["box"]
        seen = bgr[y + height * 2 // 3, x + width // 2]  # low enough to be inside a triangle
        return np.abs(seen - np.array(_SHAPE_BGR[shape["color"]])).max() < _PAINT_TOLERANCE

    return all(map(is_there, truth))


def _decoded(png: bytes) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))
