"""The two measures of Oates (2003), with a scene's `truth` in place of the human judge.

They are the share of content words that get an association, and semantic accuracy: over the
utterances that use such a word, how often the object where its field is highest fits the word.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from grounding._example import Example
from grounding.evaluation._corpus import Corpus
from grounding.evaluation._outcomes import is_unheard
from grounding.evaluation._statistics import Interval, share_interval
from grounding.simulation import RELATIONS, stands

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon
    from sensors import Scene, SceneObject

Truth = Mapping[str, Any]

_GROUP_OF_KEY = {"color": "hsi", "shape": "shape", "size": "area"}


@dataclass(frozen=True, slots=True)
class Pick:
    """Where a word's field is highest in the scene of an utterance that uses it."""

    index: int  # of the utterance
    example: Example
    word: str
    chosen: int | None  # None where the field has no value in this scene
    landmark: int | None = None


@dataclass(frozen=True, slots=True)
class WordMeasure:
    word: str
    group: str | None
    expected_group: str | None
    uses: int
    sensible: int


@dataclass(frozen=True, slots=True)
class PaperMeasures:
    association_share: float
    semantic_accuracy: float | None  # None if no content word has an association
    semantic_interval: Interval | None
    words: list[WordMeasure]


def pick(lexicon: Lexicon, word: str, index: int, example: Example) -> Pick:
    values = lexicon.field(word, example.scene) if example.scene.objects else None
    if values is None:
        return Pick(index, example, word, None)
    values = np.array(values, float)
    if values.ndim == 2:
        np.fill_diagonal(values, np.nan)
    if np.isnan(values).all():
        return Pick(index, example, word, None)
    best = np.unravel_index(np.nanargmax(values), values.shape)
    return Pick(index, example, word, *map(int, best))


def plain_word(typed: str) -> str:
    """A word as a lexicon spells it, however a person typed it."""
    return unicodedata.normalize("NFKC", typed).lower().strip(" .'")


def associated_group(lexicon: Lexicon, word: str) -> str | None:
    """What the tests chose for a word that the lexicon learned, else its built-in group."""
    return lexicon.words[word].group if word in lexicon.words else lexicon.group_of(word)


def paper_measures(lexicon: Lexicon, corpus: Corpus) -> PaperMeasures | None:
    """None if no utterance uses a word that the truth can judge."""
    words, verdicts, scenes = [], [], []
    for word, meaning, expected in _content_words(corpus):
        said = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)", re.IGNORECASE)
        uses = [
            (index, example)
            for index, example in enumerate(corpus.examples)
            if example.scene_id in corpus.truth
            and not is_unheard(example)
            and said.search(example.text)
        ]
        if not uses:
            continue
        group = associated_group(lexicon, word)
        picks = [pick(lexicon, word, *use) for use in uses] if group else []
        judged = [_fits(meaning, each, corpus.truth[each.example.scene_id]) for each in picks]
        words.append(WordMeasure(word, group, expected, len(uses), sum(judged)))
        verdicts += judged
        scenes += [each.example.scene_id for each in picks]
    if not words:
        return None
    return PaperMeasures(
        association_share=sum(word.group is not None for word in words) / len(words),
        semantic_accuracy=sum(verdicts) / len(verdicts) if verdicts else None,
        semantic_interval=share_interval(verdicts, scenes) if verdicts else None,
        words=words,
    )


def _content_words(corpus: Corpus) -> Iterator[tuple[str, str, str | None]]:
    """Each word that the truth can judge, its name there, and the group that it should get."""
    expected: dict[str, str | None] = {}
    for truth in (each for scene in corpus.truth.values() for each in scene):
        expected |= {value: _GROUP_OF_KEY.get(key) for key, value in _properties(truth).items()}
    expected = dict(sorted(expected.items(), key=lambda item: (item[1] or "", item[0])))
    expected |= dict.fromkeys(RELATIONS, "relation")
    for meaning, group in expected.items():
        names = [word for word, meant in corpus.glossary.items() if meant == meaning]
        for word in names or [meaning]:
            yield word, meaning, group


def _fits(meaning: str, picked: Pick, truths: Sequence[Truth]) -> bool:
    scene = picked.example.scene
    chosen, landmark = (
        _truth_of(index, scene, truths) for index in (picked.chosen, picked.landmark)
    )
    if chosen is None:
        return False
    if meaning not in RELATIONS:
        return meaning in _properties(chosen).values()
    here, there = _centre(chosen), None if landmark is None else _centre(landmark)
    return here is not None and there is not None and stands(meaning, here, there)


def _truth_of(index: int | None, scene: Scene, truths: Sequence[Truth]) -> Truth | None:
    """The true object that a perceived one is: by id, else the nearest of those that it covers."""
    if index is None:
        return None
    thing = scene.objects[index]
    if named := [each for each in truths if str(each.get("id")) == thing.id and not _centre(each)]:
        return named[0]
    covered = [each for each in truths if (at := _centre(each)) and scene.object_at(at) is thing]
    return min(covered, key=lambda each: _distance(each, thing), default=None)


def _distance(truth: Truth, thing: SceneObject) -> float:
    return float(np.hypot(*np.subtract(_centre(truth) or (0, 0), thing.centroid or (0, 0))))


def _properties(truth: Truth) -> dict[str, str]:
    words = {key: value for key, value in truth.items() if isinstance(value, str) and key != "id"}
    return {key: word for key, value in words.items() if (word := plain_word(value))}


def _centre(truth: Truth) -> tuple[float, float] | None:
    if centroid := truth.get("centroid"):
        return centroid[0], centroid[1]
    if box := truth.get("box"):
        return box[0] + box[2] / 2, box[1] + box[3] / 2
    return None
