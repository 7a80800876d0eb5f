"""Thinning crowded scenes, since relations and comparisons cost the square of their objects.

The tests of single objects see every object. What comes after them sees, for each utterance, the
objects that it may be about and a sample of the rest.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from grounding._example import Example
from grounding.association import Corpus
from grounding.listener import Situation
from grounding.meaning import View
from grounding.parsing import Vocabulary

_CROWDED = 64  # objects, from which a scene is thinned
_KEPT = 40  # objects; relations are as well learned among these as on a full table
_NEIGHBOURS = 8  # of the target, among which its landmark mostly is
_BEST_FITS = 2  # kept for each describing word, so that "the green one" is still there


def thinned_corpus(corpus: Corpus, vocabulary: Vocabulary, rng: np.random.Generator) -> Corpus:
    """The corpus itself if no scene is crowded."""
    situations = {
        scene: Situation(vocabulary, view)
        for scene, view in enumerate(corpus.views)
        if view.count > _CROWDED
    }
    if not situations:
        return corpus
    # Utterances about one target share a scene, as the tests must know.
    alike: dict[tuple, list[int]] = {}
    for number, (example, scene) in enumerate(zip(corpus.examples, corpus.scene_of, strict=True)):
        if scene in situations:
            about = example.text if example.target is None else example.target
            alike.setdefault((scene, about), []).append(number)
    examples = list(corpus.examples)
    for (scene, _), numbers in alike.items():
        view, said = corpus.views[scene], [examples[number] for number in numbers]
        words = dict.fromkeys(word for number in numbers for word in corpus.sentences[number])
        pointed = [at for e in said for at in (e.target, e.landmark, *e.targets) if at is not None]
        likely = _likely(situations[scene], said[0].target, words)
        kept = _filled(view, [*pointed, *list(likely)[:_KEPT]], rng)
        for number, example in zip(numbers, _said_of(said, kept), strict=True):
            examples[number] = example
    return corpus.with_scenes(examples)


def thinned_view(view: View, rng: np.random.Generator) -> View:
    """A random part of a crowded scene; any other as it is."""
    if view.count <= _CROWDED:
        return view
    objects = view.scene.objects
    return View(replace(view.scene, objects=tuple(objects[at] for at in _filled(view, [], rng))))


def _likely(situation: Situation, target: int | None, words: Iterable[str]) -> Iterator[int]:
    if target is not None:
        distances = np.linalg.norm(situation.pixels - situation.pixels[target], axis=1)
        yield from np.argsort(distances)[: _NEIGHBOURS + 1].tolist()
    for sense in filter(None, map(situation.vocabulary.attribute, words)):
        if all(situation.is_measured(field.group) for field in sense.fields):
            yield from np.argsort(-situation.applicability(sense))[:_BEST_FITS].tolist()


def _filled(view: View, wanted: Sequence[int], rng: np.random.Generator) -> list[int]:
    """The wanted objects, the outermost ones, which set the table's extent, and some at random."""
    places = np.nan_to_num(view.centroids, nan=view.table[0].mean())
    kept = {*wanted, *places.argmin(axis=0).tolist(), *places.argmax(axis=0).tolist()}
    others = max(_KEPT - len(kept), _KEPT // 2)
    return sorted({*kept, *rng.choice(view.count, others, replace=False).tolist()})


def _said_of(examples: Sequence[Example], kept: Sequence[int]) -> Iterator[Example]:
    """Examples of one scene, with only the kept objects."""
    whole = examples[0].scene
    scene = replace(whole, objects=tuple(whole.objects[at] for at in kept))
    for each in examples:
        target, landmark = (
            None if at is None else kept.index(at) for at in (each.target, each.landmark)
        )
        targets = tuple(map(kept.index, each.targets))
        yield replace(each, scene=scene, target=target, landmark=landmark, targets=targets)
