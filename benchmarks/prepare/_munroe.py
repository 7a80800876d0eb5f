"""Randall Munroe's colour survey, as McMahan and Stone (2015) curated and split it."""

import colorsys
import gzip
import json
from pathlib import Path

import numpy as np

from benchmarks.prepare._files import write
from benchmarks.prepare._git import Clones

_SAMPLE_STEMS = {"melon": "melon", "yellowish green": "yellowishgreen", "brick red": "brickred"}


def munroe(clones: Clones, out: Path) -> None:
    """Of each label's held-out rows, the first are for development, and the rest for the test."""
    release, authors = clones["MrTyton/Color_Noun_Mixing"], clones["braingineer/magis_deprecated"]
    data = release.export("Data/data")
    development = authors.export("magis/data/interface/xkcdcolor/5dev")
    splits = {split: ["label,r,g,b"] for split in ("train", "dev", "test")}
    for line in release.read("Data/corpusindex.txt").decode().splitlines():
        label, stem = line.split(",")
        count = len(json.loads((development / f"{_respelled(stem)}.dev").read_bytes()))
        held_out = np.loadtxt(data / f"{stem}.test", delimiter=",")
        train = np.stack([np.loadtxt(data / f"{stem}.{letter}_train") for letter in "hsv"], 1)
        for split, hsv in ("train", train), ("dev", held_out[:count]), ("test", held_out[count:]):
            splits[split] += [_row(_respelled(label), each) for each in hsv.tolist()]
    for split, lines in splits.items():
        packed = gzip.compress("\n".join([*lines, ""]).encode(), mtime=0)
        write(out / f"munroe/{split}.csv.gz", packed)
    write(out / "munroe/authors-lux.json", authors.read("magis/models/color/assets/lux.json"))
    _write_sample(out / "munroe/release-sample", data, release.read("lux.xml"))


def _respelled(name: str) -> str:
    return name.replace("fuschia", "fuchsia")


def _row(label: str, hsv: list[float]) -> str:
    return ",".join([label, *(str(round(255 * value)) for value in colorsys.hsv_to_rgb(*hsv))])


def _write_sample(folder: Path, data: Path, parameters: bytes) -> None:
    """Three labels in the release's own layout."""
    write(folder / "lux.xml", parameters)
    index = (f"{label},{stem}\n" for label, stem in _SAMPLE_STEMS.items())
    write(folder / "corpusindex.txt", "".join(index))
    for stem in _SAMPLE_STEMS.values():
        for file in data.glob(f"{stem}.*"):
            write(folder / "data" / file.name, file.read_bytes())
