"""The paper's plain kernel fields (Oates 2003), as an ablation of the listener.

A word's field is p(word | x) = p(x | word) p(word) / p(x), from two Gaussian kernel estimates over
the group that the significance tests chose. There is no grammar, LUX, landmark or weighing: the
fields of an utterance's words are multiplied.
"""

import re
from collections import defaultdict

import numpy as np
from scipy.spatial.distance import cdist

from grounding.listener import Candidate, Resolution
from sensors import GROUPS, SensorGroup

MOST_POINTS = 1500  # in one kernel estimate
FLOOR = 1e-3  # keeps one word from ruling an object out


class PlainFields:
    def __init__(self, examples, lexicon):
        """The lexicon gives each word's group, and nothing else."""
        chosen = {w: row.group for w, row in lexicon.words.items() if row.group}
        self.chosen = {w: group for w, group in chosen.items() if group != "relation"}
        self.groups = {name: _group(name, examples) for name in set(self.chosen.values())}
        seen, said = defaultdict(list), defaultdict(list)
        for example in examples:
            points = {name: self._points(name, example.scene) for name in self.groups}
            for name, values in points.items():
                seen[name].append(values)
            meant = slice(None) if example.target is None else [example.target]
            for word in _words(example.text) & self.chosen.keys():
                said[word].append(points[self.chosen[word]][meant])
        self.seen = {name: _thinned(values) for name, values in seen.items()}
        self.said = {word: _thinned(values) for word, values in said.items()}

    def resolve(self, scene, text, **_):
        scores = np.zeros(len(scene.objects))
        for word in _words(text) & self.said.keys():
            name = self.chosen[word]
            points, seen = self._points(name, scene), self.seen[name]
            # Scott's rule, with one bandwidth for both densities so that their ratio is sound.
            width = seen.std(axis=0) * len(self.said[word]) ** (-1 / (seen.shape[1] + 4)) + 1e-9
            given, usual = (
                np.exp(-cdist(points / width, sample / width, "sqeuclidean") / 2).mean(axis=1)
                for sample in (self.said[word], seen)
            )
            scores += np.log(np.nan_to_num(given / (usual + 1e-30)) + FLOOR)
        shares = np.exp(scores - scores.max(initial=-np.inf))
        ranking = [
            Candidate(scene.objects[index].id, None, None, shares[index] / shares.sum())
            for index in np.argsort(-scores, kind="stable")
        ]
        return Resolution("ok", ranking)

    def _points(self, name, scene):
        group = self.groups[name]
        columns = []
        for values, period in zip(group.measure(scene).T, group.periods, strict=True):
            angles = 2 * np.pi * values / (period or 1)
            columns += [np.cos(angles), np.sin(angles)] if period else [values]
        return np.column_stack(columns)


def _group(name, examples):
    if name in GROUPS:
        return GROUPS[name]
    values = next(o.extra[name] for e in examples for o in e.scene.objects if name in o.extra)
    return SensorGroup.from_extra(name, (None,) * len(values))


def _thinned(parts):
    points = np.vstack(parts)
    points = points[~np.isnan(points).any(axis=1)]
    return np.random.default_rng(0).permutation(points)[:MOST_POINTS]


def _words(text):
    return set(re.findall(r"\w+", text.lower()))
