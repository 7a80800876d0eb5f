"""Names: words that stand for one class of a nominal group, as "BMW" or "7" does for a mark.

A command that moves something names other objects than its target, and a numeral may be a name
or a count. So a name is not asked to be true of every target, only of far more than by luck.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import bdtrc

from grounding._example import Example
from grounding.listener import Situation
from grounding.meaning import Field, Sense, Space, View
from grounding.parsing import Vocabulary, read_terms

_LOG_ODDS = (-9.0, 5.0)  # of a name being true of another class, and of its own
_FALSE_NAMES = 0.01  # the chance of any false name in a recording
_LEAST_SHARE = 0.03  # of a name's uses in which it names the target, and no landmark
_ALWAYS = 0.9  # of a word's uses beside a name, which make it a part of that name


def names_in(
    vocabulary: Vocabulary, spaces: Iterable[Space], examples: Sequence[Example]
) -> dict[str, Sense]:
    """The names that the moves among these examples show, in each nominal group."""
    moves = [e for e in examples if e.destination is not None and e.target is not None]
    return {
        word: sense
        for space in spaces
        if moves and space.domain.kind == "nominal"
        for word, sense in _names(vocabulary, space, moves).items()
    }


def naming_only(vocabulary: Vocabulary, examples: Sequence[Example]) -> list[Example]:
    """Of each move that names its target, the name alone. The rest says where it is to go."""
    shortened, situation = [], None
    for example in examples:
        if example.destination is not None and example.target is not None:
            if not situation or situation.view.scene is not example.scene:
                situation = Situation(vocabulary, View(example.scene))
            said = [
                term.key
                for term in read_terms(vocabulary, example.text, situation.setting.measured)
                if term.attribute
                and term.attribute.main.domain.kind == "nominal"
                and situation.applicability(term.attribute)[example.target] > 0.5
            ]
            example = replace(example, text=" ".join(dict.fromkeys(said)) or example.text)
        shortened.append(example)
    return shortened


def _names(vocabulary: Vocabulary, space: Space, moves: Sequence[Example]) -> dict[str, Sense]:
    classes: dict[bytes, int] = {}
    scenes: dict[int, list[int]] = {}  # each object's class, or −1
    said, targets = list[set[str]](), list[int]()
    for move in moves:
        if id(move.scene) not in scenes:
            points = space.points(View(move.scene))
            scenes[id(move.scene)] = [
                -1 if np.isnan(row).any() else classes.setdefault(row.tobytes(), len(classes))
                for row in (() if points is None else points.astype(np.float32))
            ]
        if (of_objects := scenes[id(move.scene)]) and of_objects[move.target or 0] >= 0:
            said.append(_candidates(vocabulary, move.text))
            targets.append(of_objects[move.target or 0])
    if len(classes) < 2 or not targets:
        return {}
    basis = space.basis(np.array([np.frombuffer(row, np.float32) for row in classes]))
    odds = np.where(np.eye(len(classes)), *_LOG_ODDS[::-1])
    weights = np.linalg.lstsq(basis, odds, rcond=None)[0].T
    uses = Counter(word for words in said for word in words)
    return {
        word: Sense((Field(space.domain, weights[named]),), float(uses[word]))
        for word, named in _aligned(said, np.array(targets)).items()
    }


def _candidates(vocabulary: Vocabulary, text: str) -> set[str]:
    """Numerals, and the words that mean nothing yet."""
    grammar = vocabulary.grammar
    words = {grammar.numeral(word) or word for word in grammar.split(text)}
    return {
        word
        for word in words
        if grammar.classes_of(word) <= {"number"}
        and word not in vocabulary.fillers
        and word not in vocabulary.attributes
        and word not in vocabulary.relations
    }


def _aligned(said: Sequence[set[str]], targets: np.ndarray) -> dict[str, int]:
    """Each name's class. The surest comes first, and accounts for the targets that it names."""
    words = sorted({word for each in said for word in each})
    index = {word: number for number, word in enumerate(words)}
    cells = np.array([(index[w], at) for at, each in enumerate(said) for w in each]).reshape(-1, 2)
    holds = sparse.csr_matrix((np.ones(len(cells)), cells.T), (len(words), len(said)))
    is_target = targets[:, None] == np.arange(targets.max() + 1)
    uses = holds @ np.ones(len(said))
    threshold = _FALSE_NAMES / (len(words) * is_target.shape[1] or 1)
    names: dict[int, int] = {}
    is_unnamed = np.ones(len(said), bool)
    while is_unnamed.any() and words:
        counts = holds @ (is_target & is_unnamed[:, None]).astype(float)
        # Luck is the chance that a use meets an unnamed target of the class.
        luck = (is_target & is_unnamed[:, None]).mean(axis=0)
        is_enough = (counts >= _LEAST_SHARE * uses[:, None]) & (counts > 1)
        is_enough[list(names)] = False
        rows, columns = np.nonzero(is_enough)
        p = bdtrc(counts[rows, columns] - 1, uses[rows].astype(int), luck[columns])
        if not len(rows) or p.min() > threshold:
            break
        best = np.lexsort((-counts[rows, columns], p))[0]
        names[rows[best]] = columns[best]
        is_unnamed[holds[rows[best]].indices] &= targets[holds[rows[best]].indices] != columns[best]
    for name, named in list(names.items()):  # "King" is never said without "Burger"
        together = (holds @ holds[name].T).toarray()[:, 0]
        for word in np.flatnonzero((together >= _ALWAYS * uses) & (together >= uses[name] / 4)):
            names.setdefault(int(word), named)
    return {words[word]: int(named) for word, named in names.items()}
