"""The lexicon: words with their meanings, ready to listen and to speak."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

import lux
from grounding._errors import InputError
from grounding._example import Example, Listener
from grounding._files import BUILTIN_FILE
from grounding._inputs import (
    Picture,
    SetupLike,
    as_groups,
    as_path,
    as_scene,
    check_listener,
    checked_text,
)
from grounding.association import Association
from grounding.lexicon._groups import groups_of
from grounding.lexicon._millimetres import with_millimetres
from grounding.lexicon._pointing import Pointer, pointed_example
from grounding.lexicon._storage import read_lexicon, write_lexicon
from grounding.lexicon._word_table import word_rows, words_html
from grounding.listener import Resolution, Situation, describe, resolve, target_senses
from grounding.meaning import Sense, View
from grounding.parsing import Grammar, Vocabulary, read_terms, with_names
from grounding.teaching import (
    Belief,
    belief,
    forgotten,
    is_unusable_definition,
    most_informative,
    place_words,
    taught,
)
from lux._model import _one_color
from sensors import Scene, SensorGroup
from sensors._perceived_groups import APPEARANCE


class Lexicon:
    """What words mean. Get one from `grounding.learn`, `Lexicon.load` or `Lexicon.builtin`.

    A lexicon never changes, so threads can share one. Where a method takes a scene, it also takes
    a picture (an RGB array, a PIL image or a path), which it perceives.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        words: Mapping[str, Association] | None = None,
        sounds: dict[str, Any] | None = None,
    ) -> None:
        if not isinstance(vocabulary, Vocabulary):
            raise InputError("get a lexicon from Lexicon.load(path), .builtin() or grounding.learn")
        self._vocabulary = vocabulary
        self.words: Mapping[str, Association] = words or {}
        self.sounds = sounds

    def __repr__(self) -> str:
        meanings = {*self._vocabulary.attributes, *self._vocabulary.relations}
        return f"<Lexicon of {len(meanings)} words with a meaning, language {self.language!r}>"

    def _repr_html_(self) -> str:
        return words_html(repr(self)[1:-1], self.words, self.group_of)

    @staticmethod
    @cache
    def builtin() -> "Lexicon":
        """English: LUX for colour, and words for size, shape and place from simulated scenes."""
        return Lexicon.load(BUILTIN_FILE)

    @classmethod
    def empty(cls, language: str = "und") -> "Lexicon":
        """One that knows no word at all."""
        return cls(Vocabulary(Grammar(language=checked_text(language, "language"))))

    @classmethod
    def untaught(cls, language: str) -> "Lexicon":
        """One that knows the closed classes and verbs of a shipped language, such as "ja", and no
        content word."""
        grammar = Grammar.of(language)
        if not grammar.classes:
            shipped = ", ".join(Grammar.shipped())
            raise InputError(f"no language file ships for {language!r}, only for {shipped}")
        return cls(Vocabulary(grammar, borrows_colors=True))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, groups: Iterable[SensorGroup] = ()) -> "Lexicon":
        """Read a lexicon. Pass as `groups` those of your own functions that it was learned over."""
        return cls(*read_lexicon(as_path(path), as_groups(groups)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one JSON file, whole or not at all."""
        write_lexicon(as_path(path), (self._vocabulary, dict(self.words), self.sounds))

    @property
    def language(self) -> str:
        return self._vocabulary.grammar.language

    def rows(self) -> list[dict[str, Any]]:
        """The word table as `pandas.DataFrame` takes it: a row a word, and columns such as `q_hsi`
        for each sensor group. `meaning` is what `group_of` gives."""
        return word_rows(self.words, self.group_of)

    def resolve(
        self,
        scene: Scene | Picture,
        text: str,
        *,
        listener: Listener = "beside",
        narrowing: Resolution | None = None,
        after: Resolution | None = None,
        setup: SetupLike | None = None,
    ) -> Resolution:
        """What `text` asks for in a scene, with every object ranked as its referent.

        `listener="opposite"` seats "you" at the top of the picture, facing the speaker. `narrowing`
        is an earlier, ambiguous answer that this text may reply to. `after` is the answer to the
        turn before, which says what "it", "them" and "the other one" mean. `setup` is the camera's.
        """
        check_listener(listener)
        if not all(isinstance(each, Resolution | None) for each in (narrowing, after)):
            raise InputError("narrowing and after each take an earlier answer of resolve")
        text, scene = checked_text(text), as_scene(scene, setup)
        answer = resolve(self._in(scene), scene, text, listener, narrowing, after)
        return with_millimetres(replace(answer, scene=scene), scene)

    def teach(
        self,
        scene: Scene | Picture,
        text: str,
        target: Pointer | None = None,
        *,
        targets: Sequence[Pointer] = (),
        landmark: Pointer | None = None,
        destination: Pointer | None = None,
        listener: Listener = "beside",
        groups: Iterable[SensorGroup] = (),
        setup: SetupLike | None = None,
    ) -> "Lexicon":
        """A new lexicon that has had one more lesson.

        `text` is said of `target`, which is an object's id or a pixel on it: "this is a blicket",
        "this is not a blicket", or a request that was answered wrongly. `targets` are several such
        objects, and `landmark` the one that a relation is to. A definition needs no target.
        `destination` is the pixel that the target was to go to, or the object that it was to go on.
        `groups` are your own sensor groups, which a word may be about too.
        """
        check_listener(listener)
        scene = as_scene(scene, setup)
        example = pointed_example(scene, text, target, targets, landmark, listener, destination)
        return after_lesson(self, example, as_groups(groups))

    def forget(self, word: str) -> "Lexicon":
        """A new lexicon to which the word is unknown."""
        key = entry_of(self, checked_text(word, "word"))
        rows = {name: row for name, row in self.words.items() if name != key}
        return Lexicon(forgotten(self._vocabulary, key), rows, self.sounds)

    def belief(self, word: str) -> list[Belief]:
        """What the word may be about, likeliest first. Empty if it has no meaning."""
        sense = self._sense(word)
        return belief(sense) if sense else []

    def most_informative(self, scene: Scene | Picture, word: str) -> str | None:
        """The id of the object of which it would help most to hear whether a taught word applies.
        None if no answer about this scene would tell much."""
        scene = as_scene(scene)
        if (sense := self._sense(word)) is None:
            return None
        index = most_informative(Situation(self._vocabulary, View(scene)), sense)
        return None if index is None else scene.objects[index].id

    def describe(self, scene: Scene | Picture, *, setup: SetupLike | None = None) -> dict[str, str]:
        """For each object's id, a short description that singles it out."""
        scene = as_scene(scene, setup)
        descriptions = describe(Situation(self._in(scene), View(scene)))
        return {each.id: text for each, text in zip(scene.objects, descriptions, strict=True)}

    def group_of(self, word: str) -> str | None:
        """The sensor group in which a word or unit has its meaning, learned or built in."""
        if (sense := self._sense(word)) is None:
            return None
        evidence = self._vocabulary.evidence.get(word)
        return (
            evidence.confirmed if evidence and evidence.confirmed in sense.groups else sense.group
        )

    def field(self, word: str, scene: Scene | Picture) -> np.ndarray | None:
        """How well a word applies to each object, from 0 to 1; for a relation, n×n values indexed
        [object, landmark]. None if it has no meaning, or the scene lacks its measurements."""
        scene = as_scene(scene)
        vocabulary = self._in(scene)
        sense, situation = self._sense(word, vocabulary), Situation(vocabulary, View(scene))
        if sense is None or not all(situation.is_measured(f.group) for f in sense.fields):
            return None
        return situation.applicability(sense)

    def units(self, text: str) -> list[str]:
        """The words and multi-word units of a text."""
        terms = read_terms(self._vocabulary, checked_text(text))
        return [term.text for term in terms if not term.classes & {"stop", "comma"}]

    def heard(self, text: str, rgb: Sequence[float]) -> "Lexicon":
        """For the rest of a conversation: the lexicon with the colour words that `text` says of its
        target shifted to take in `rgb`. The shift is never saved."""
        try:
            color = _one_color(rgb)[0]
        except lux.InputError as error:
            raise InputError(f"rgb: {error}") from None
        return with_habits(self, [(checked_text(text), color.tolist())])

    def with_sounds(self, sounds: dict[str, Any]) -> "Lexicon":
        return Lexicon(self._vocabulary, self.words, sounds)

    def _in(self, scene: Scene) -> Vocabulary:
        """With the nouns that this scene's labels and embeddings can judge."""
        if space := self._vocabulary.spaces.get(APPEARANCE):
            View(scene).coordinates(space.domain)  # which refuses another model's embeddings
        return _in_scene(self._vocabulary, scene)

    def _sense(self, word: str, vocabulary: Vocabulary | None = None) -> Sense | None:
        """A word's only sense; of two, the one that it was used in more."""
        terms = read_terms(vocabulary or self._vocabulary, checked_text(word, "word"))
        if len(terms) != 1:
            return None
        senses = [sense for sense in (terms[0].relation, terms[0].attribute) if sense]
        chosen = self.words[word].group if word in self.words else None
        return max(
            senses,
            key=lambda s: (s.group == chosen, " " in word and s is senses[0], s.uses),
            default=None,
        )


def as_lexicon(lexicon: Lexicon | str | os.PathLike[str]) -> Lexicon:
    """A lexicon, or the one in a file."""
    if not isinstance(lexicon, Lexicon | str | os.PathLike):
        raise InputError(f"expected a Lexicon or its file's path, not {type(lexicon).__name__}")
    return lexicon if isinstance(lexicon, Lexicon) else Lexicon.load(lexicon)


def _in_scene(vocabulary: Vocabulary, scene: Scene) -> Vocabulary:
    return with_names(vocabulary, scene, lambda: Lexicon.builtin()._vocabulary)


def after_lesson(lexicon: Lexicon, example: Example, groups: Iterable[SensorGroup] = ()) -> Lexicon:
    """`Lexicon.teach`, for an Example."""
    before = lexicon._vocabulary
    in_scene = partial(_in_scene, scene=example.scene)
    after = taught(before, example, groups_of([example], before, groups), in_scene)
    rows = dict(lexicon.words)
    for word, evidence in after.evidence.items():
        if evidence is not before.evidence.get(word):
            row = rows.get(word, Association(word, 0, None, {}, {}, {}))
            rows[word] = replace(row, count=row.count + 1)
    return Lexicon(after, with_provisional(after, rows), lexicon.sounds)


def with_provisional(
    vocabulary: Vocabulary, rows: Mapping[str, Association]
) -> dict[str, Association]:
    """The table, with a row for each taught word, saying which meanings no test has confirmed."""
    marked = dict(rows)
    for word, evidence in vocabulary.evidence.items():
        row = rows.get(word) or Association(word, evidence.count, None, {}, {}, {})
        is_provisional = vocabulary.has_meaning(word) and not evidence.confirmed
        marked[word] = (
            row if row.provisional == is_provisional else replace(row, provisional=is_provisional)
        )
    return marked


def with_habits(lexicon: Lexicon, uses: Iterable[tuple[str, Sequence[float]]]) -> Lexicon:
    """`Lexicon.heard`, for each text with its colour."""
    vocabulary = lexicon._vocabulary
    model = vocabulary.color_model
    # A new word that may be a synonym of "red" must not bend "red".
    new = [
        vocabulary.attributes.get(w) for w, each in vocabulary.evidence.items() if not each.known
    ]
    for text, rgb in uses:
        for sense in vocabulary.once(("affirmed", text), partial(target_senses, vocabulary, text)):
            if (colors := sense.main.colors) and sense not in new:
                model = model.heard(
                    max(colors, key=colors.__getitem__), np.rint(rgb).astype(np.uint8)
                )
    if model is vocabulary.color_model:
        return lexicon
    return Lexicon(replace(vocabulary, conversation=model), lexicon.words, lexicon.sounds)


def latest_words(lexicon: Lexicon) -> list[str]:
    """The words that lessons have given a meaning, the one taught last first."""
    vocabulary = lexicon._vocabulary
    return [word for word in reversed([*vocabulary.evidence]) if vocabulary.has_meaning(word)]


def entry_of(lexicon: Lexicon, word: str) -> str:
    """The name under which the lexicon knows a word or one of its forms."""
    vocabulary = lexicon._vocabulary
    said = " ".join(vocabulary.split(word))
    for name, evidence in vocabulary.evidence.items():
        if said in (name, *evidence.forms):
            return name
    if vocabulary.has_meaning(said) or said in lexicon.words or said in vocabulary.fillers:
        return said
    if said in place_words(vocabulary.grammar):
        return said
    if stem := vocabulary.grammar.stem(said, vocabulary.has_meaning):
        return stem[0]
    raise InputError(f"{word!r} is not a word of this lexicon")


def save_as_builtin(lexicon: Lexicon, path: Path) -> None:
    write_lexicon(path, (lexicon._vocabulary, dict(lexicon.words), None), is_built_in=True)


def cannot_define(lexicon: Lexicon, text: str) -> bool:
    return is_unusable_definition(lexicon._vocabulary, text)


def asks_to_stop(lexicon: Lexicon, text: str) -> bool:
    """Whether a word of the text orders a halt, in the lexicon's language or in English."""
    grammars = (lexicon._vocabulary.grammar, Grammar.of(lexicon.language), Grammar.of("en"))
    return any("halt" in each.classes_of(word) for each in grammars for word in each.split(text))
