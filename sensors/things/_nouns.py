"""The list of everyday nouns, and what is a kind of what."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np


@dataclass(frozen=True)
class Nouns:
    names: tuple[str, ...]  # the usual name of each thing
    index: Mapping[str, int]  # every name in lower case, synonyms too
    covers: np.ndarray  # [i, j]: j is i, or a kind of i
    is_general: np.ndarray  # "container"
    is_particular: np.ndarray  # "mustard bottle", and "mug" as a kind of cup

    @property
    def is_basic(self) -> np.ndarray:
        """The level at which people name things: "bottle"."""
        return ~self.is_general & ~self.is_particular

    def kinds_of(self, name: str) -> np.ndarray:
        """Which of the nouns fall under this one."""
        return self.covers[self.index[name]]


@cache
def nouns() -> Nouns:
    listed = tomllib.loads(files(__package__).joinpath("nouns.toml").read_text(encoding="utf-8"))
    names: list[str] = []
    index: dict[str, int] = {}
    kinds: defaultdict[int, list[int]] = defaultdict(list)

    def entry(text: str) -> int:
        usual, *others = text.strip().split("/")
        if usual.lower() not in index:
            index[usual.lower()] = len(names)
            names.append(usual)
        index.update(dict.fromkeys(map(str.lower, others), index[usual.lower()]))
        return index[usual.lower()]

    for heading, members in listed["under"].items():
        entries = [entry(each) for each in members.split(",")]
        if heading:
            kinds[entry(heading)] += entries
    for at, name in enumerate(names):
        if name not in listed["idioms"] and (head := name.split()[-1].lower()) in index:
            kinds[index[head]].append(at)
    covers = np.eye(len(names), dtype=bool)
    for general, members in kinds.items():
        covers[general, members] = True
    for at in range(len(names)):  # Warshall's transitive closure
        covers[covers[:, at]] |= covers[at]
    is_general = np.isin(names, listed["general"])
    is_particular = covers[~is_general].sum(axis=0) > 1
    return Nouns(tuple(names), index, covers, is_general, is_particular & ~is_general)
