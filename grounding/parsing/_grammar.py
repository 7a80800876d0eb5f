"""A language's closed-class words, read from one small file."""

import re
import tomllib
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from grounding._errors import InputError
from grounding._words import COMMA, STOP, normalized, runs_of, words_of
from grounding.parsing._frames import REASON_SLOTS, slots_of
from grounding.parsing._script import cut, is_unspaced, rejoined, with_suffixes
from grounding.parsing._tables import (
    Colors,
    Inflection,
    Places,
    Script,
    Teaching,
    Wording,
    WordOrder,
)

WordClass = Literal[
    "article", "copula", "pronoun", "subject", "pointer", "relative", "placeholder", "other",
    "and", "or", "but", "with", "link", "place", "between", "not", "than", "more", "most", "less",
    "least", "you", "your", "me", "my", "hedge", "halt",
]  # fmt: skip

# Cues give an utterance its mood and its clauses. Unlike a class, a cue keeps no word from being
# learned. docs/instructions.md explains each.
Cue = Literal[
    "pick", "want", "seek", "carry", "put", "lay", "stack", "point", "unable", "goal", "toward",
    "particle", "leave", "negation", "dont", "later", "speaker", "remark", "if", "because", "then",
    "before", "after", "whether", "how_many", "which", "where", "what_color", "ask", "repair",
    "retract", "pause", "instead", "again", "yes", "no", "all", "any", "indefinite", "except", "it",
    "them", "rest", "thing", "things", "plural", "row", "column", "pile", "cluster", "filler",
    "attributive", "case", "topic", "purpose", "nominal", "claim",
]  # fmt: skip

_SHORTEST_STEM = 3  # letters
_AND_SIGN = re.compile(r"(?<=\w) [&+] (?=\w)")

T = TypeVar("T")


Comparison = Literal["same", "different", "odd", "as", "color", "shape", "size"]


class Grammar(BaseModel):
    """Closed-class words by class. The default knows none, and only splits text into words."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    language: str = "und"
    classes: dict[WordClass, tuple[str, ...]] = {}
    numbers: dict[str, int] = {}
    ordinals: dict[str, int] = {}
    rewrites: dict[str, str] = {}
    synonyms: dict[str, tuple[str, ...]] = {}  # by the word whose meaning they borrow
    colors: Colors = Colors()
    inflection: Inflection = Inflection()
    places: Places = Places()
    order: WordOrder = WordOrder()
    script: Script = Script()
    cues: dict[Cue, tuple[str, ...]] = {}
    teach: Teaching = Teaching()
    comparisons: dict[Comparison, tuple[str, ...]] = {}
    say: Wording = Wording()
    reasons: dict[str, str] = {}

    @field_validator("reasons")
    @classmethod
    def _have_their_slots(cls, reasons: dict[str, str]) -> dict[str, str]:
        for name, frame in reasons.items():
            if name in REASON_SLOTS and not slots_of(frame) <= REASON_SLOTS[name]:
                raise ValueError(f"{name} may have only the slots {sorted(REASON_SLOTS[name])}")
        return reasons

    @staticmethod
    @cache
    def of(language: str) -> "Grammar":
        """The shipped file for a code such as "en" or "de-AT", or else an empty grammar."""
        code = re.split("[-_]", language.lower())[0]
        shipped = Grammar.shipped()
        return Grammar.load(shipped[code]) if code in shipped else Grammar(language=code)

    @staticmethod
    @cache
    def shipped() -> dict[str, Path]:
        """The language files that come with the package, by code."""
        folder = Path(__file__).parent / "languages"
        return {path.stem: path for path in sorted(folder.glob("*.toml"))}

    @classmethod
    def load(cls, path: Path) -> "Grammar":
        try:
            grammar = cls.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
            raise InputError(f"{path}: not a TOML file in UTF-8: {error}") from error
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise InputError(f"{path}: {place}: {first['msg']}") from error
        if misnamed := [name for name in grammar.reasons if name not in REASON_SLOTS]:
            raise InputError(f"{path}: reasons.{misnamed[0]} is none of {', '.join(REASON_SLOTS)}")
        return grammar

    def extended(self, other: "Grammar", without: Container[str]) -> "Grammar":
        """With the other's words and frames where this has none, but for the words `without`."""

        def merged(own: Any, added: Any) -> Any:
            if isinstance(added, dict):
                return own | {
                    key: merged(own.get(key, type(value)()), value)
                    for key, value in added.items()
                    if isinstance(value, dict | list) or key not in without
                }
            if isinstance(added, list):
                return [*own, *(w for w in added if w not in own and str(w) not in without)]
            return own or added

        mine = self.model_dump(mode="json", exclude_unset=True)
        if self.classes and other.script.unspaced != self.script.unspaced:
            return self  # the other's words would never be found
        return Grammar.model_validate(merged(mine, other.model_dump(mode="json")))

    def split(self, text: str, known: Collection[str] = ()) -> list[str]:
        """Lower-case words, with STOP and COMMA for punctuation and rewrites applied.

        A closed-class entry of several words or characters is one word, with spaces inside.
        Text without spaces is cut into this file's entries, the `known` words and what is left.
        """
        if conjunctions := self.classes.get("and"):
            text = _AND_SIGN.sub(lambda _: f" {conjunctions[0]} ", text)
        if self.script.unspaced:
            runs = runs_of(self.spelled(text))
            words = [word for run in runs for word in cut(run, self._listed, known)]
            words = with_suffixes(words, self.script.suffixes, self._closed)
        else:
            words = rejoined(words_of(text), known) if known else words_of(text)
        return self._joins.applied(self._rewrites.applied(words))

    def spelled(self, text: str) -> str:
        """In lower case, with one form of each character."""
        return normalized(text).translate(self._variants)

    def is_listed(self, word: str) -> bool:
        """Whether it is a word of this file's classes, cues or frames."""
        return word in self._closed

    def may_be_a_word(self, text: str) -> bool:
        """Not if a closed-class word is a part of it, unless that is a kana that spells a sound."""
        parts = with_suffixes(cut(text, self._listed), self.script.suffixes, self._closed)
        closed = [part for part in parts if part in self._closed]
        return len(closed) < len(parts) and all(len(p) == 1 and p < "\u3100" for p in closed)

    def root(self, word: str) -> str:
        """Without its suffixes."""
        while ending := next((e for e in self.script.suffixes if word[1:].endswith(e)), ""):
            word = word.removesuffix(ending)
        return word

    def agreeing(self, word: str) -> Iterator[str]:
        """The other forms that the word may have."""
        endings = (*self.inflection.agreement, "") if self.inflection.agreement else ()
        forms = (root + ending for root in self._roots(word) for ending in endings)
        return (form for form in dict.fromkeys(forms) if form != word)

    def _roots(self, word: str) -> list[str]:
        roots = [word.removesuffix(ending) for ending in self.inflection.agreement]
        shortest = 1 if is_unspaced(word) else _SHORTEST_STEM
        return [root for root in roots if shortest <= len(root) < len(word)] or [word]

    def reason(self, name: str, **slots: object) -> str:
        """A sentence of the listener's, in English where this language has no frame for it."""
        grammars = (self, Grammar.of(self.language), Grammar.of("en"))
        return next(each.reasons[name] for each in grammars if name in each.reasons).format(**slots)

    @cached_property
    def completed(self) -> "Grammar":
        """A file with closed classes but no cues takes those of its language's shipped file."""
        if self.cues or not self.classes:
            return self
        return self.extended(Grammar.of(self.language), without=())

    def once(self, build: Callable[["Grammar"], T]) -> T:
        """What `build` makes of this grammar, which outlives the vocabularies of many lessons."""
        if build not in self._built:
            self._built[build] = build(self)
        return self._built[build]

    @cached_property
    def _built(self) -> dict[object, Any]:
        return {}

    def classes_of(self, word: str) -> frozenset[str]:
        """The word's closed classes; empty for a content word."""
        if self.classes and word.isdecimal():
            return frozenset({"number"})
        return self._classes.get(word, frozenset())

    def marks_of(self, text: str) -> frozenset[str]:
        """The lists among `comparisons` and `places.words` that hold a word or a unit."""
        return self._marks.get(text, frozenset())

    def synonym(self, word: str) -> str | None:
        """The word whose meaning this one borrows, as long as it has none of its own."""
        return self._synonyms.get(word)

    @cached_property
    def translations(self) -> dict[str, tuple[str, ...]]:
        """For each word in `colors`, the English ones under which it is listed."""
        found: dict[str, tuple[str, ...]] = {}
        for name, words in (*self.colors.words.items(), *self.colors.loosely.items()):
            for word in map(self.entry, words):
                found[word] = (*found.get(word, ()), name)
        return found

    def value_of(self, word: str) -> int:
        """The number or place that a numeral or an ordinal stands for, else 0."""
        if word.isdecimal():
            return int(word[:3])
        return self._values.get(word, 0)

    def numeral(self, word: str) -> str | None:
        """The digits of a word that is a number and nothing else."""
        is_number = self.classes_of(word) == {"number"}
        return (word if word.isdecimal() else str(self.value_of(word))) if is_number else None

    def stem(self, word: str, is_word: Callable[[str], bool]) -> tuple[str, str] | None:
        """A known word of which this one is a form, and the class that its ending adds."""
        for ending, replacement, added in self.inflection.endings:
            root = word.removesuffix(ending)
            is_plain_form = root.isdecimal() or ending.startswith("'")  # as "7s" and "HP's" are
            if root == word or len(root + replacement) < (1 if is_plain_form else _SHORTEST_STEM):
                continue
            undoubled = [root[:-1]] if root[-2:] == root[-1:] * 2 and not replacement else []
            for stem in (root + replacement, *undoubled):
                if is_word(stem):
                    return stem, added
        return next(((form, "") for form in self.agreeing(word) if is_word(form)), None)

    def _words(self, entry: str) -> list[str]:
        return runs_of(self.spelled(entry)) if self.script.unspaced else words_of(entry)

    def entry(self, text: str) -> str:
        """A listed word or phrase as `split` spells it."""
        return " ".join(self._words(text))

    @cached_property
    def _variants(self) -> dict[int, str]:
        return {ord(pair[0]): pair[1] for line in self.script.variants for pair in line.split()}

    @cached_property
    def _closed(self) -> frozenset[str]:
        frames = (*self.teach.defines, *self.teach.describes)
        entries = (
            *self._classes,
            *self.rewrites,
            *(entry for listed in self.cues.values() for entry in listed),
            *(frame.format(word=" ", meaning=" ") for frame in frames),
        )
        return frozenset(word for entry in entries for word in self._words(entry))

    @cached_property
    def _listed(self) -> frozenset[str]:
        """A place's word of one character is left out, since it is often part of another word."""
        others = (*self._marks, *self.places.amounts, *self.places.millimetres)
        # Nor is one that counts only at the end of a clause, where nothing else takes it.
        final = {e[0] for cue in self.cues.values() for e in cue if e[1:] == "$"} - set(
            self._classes
        )
        longer = (each for each in others if len(each) > 1)
        return (self._closed - final) | {
            *self.script.suffixes,
            *self._synonyms,
            *self.places.words.get("step", ()),
            *longer,
        }

    @cached_property
    def _rewrites(self) -> "_Rewrites":
        words = self._words
        return _Rewrites({tuple(words(a)): words(b) for a, b in self.rewrites.items()})

    @cached_property
    def _joins(self) -> "_Rewrites":
        return _Rewrites({tuple(entry.split()): [entry] for entry in self._classes if " " in entry})

    @cached_property
    def _marks(self) -> dict[str, frozenset[str]]:
        found: dict[str, frozenset[str]] = {}
        for name, entries in (*self.comparisons.items(), *self.places.words.items()):
            for entry in map(self.entry, entries):
                found[entry] = found.get(entry, frozenset()) | {name}
        return found

    @cached_property
    def _synonyms(self) -> dict[str, str]:
        return {self.entry(w): meant for meant, words in self.synonyms.items() for w in words}

    @cached_property
    def _values(self) -> dict[str, int]:
        return {self.entry(word): n for word, n in (self.numbers | self.ordinals).items()}

    @cached_property
    def _classes(self) -> dict[str, frozenset[str]]:
        found = {STOP: frozenset({"stop"}), COMMA: frozenset({"comma"})}
        listed = (*self.classes.items(), ("number", self.numbers), ("ordinal", self.ordinals))
        for name, words in listed:
            for word in map(self.entry, words):
                found[word] = found.get(word, frozenset()) | {name}
        return found


class _Rewrites:
    """Replaces runs of words, the longest first."""

    def __init__(self, replacements: Mapping[tuple[str, ...], list[str]]) -> None:
        self._replacements = {said: meant for said, meant in replacements.items() if said}
        self._firsts = {said[0] for said in self._replacements}
        self._longest = max(map(len, self._replacements), default=0)

    def applied(self, words: Sequence[str]) -> list[str]:
        rewritten: list[str] = []
        at = 0
        while at < len(words):
            lengths = range(self._longest * (words[at] in self._firsts), 0, -1)
            runs = (tuple(words[at : at + length]) for length in lengths)
            said = next((run for run in runs if run in self._replacements), (words[at],))
            rewritten += self._replacements.get(said, said)
            at += len(said)
        return rewritten
