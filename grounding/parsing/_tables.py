"""The tables of a language file that have fields of their own."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from grounding.parsing._frames import slots_of

Share = Annotated[float, Field(ge=0, le=1)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Inflection(_Table):
    endings: tuple[tuple[str, str, Literal["", "more", "most", "hedge"]], ...] = ()
    agreement: tuple[str, ...] = ()  # words that differ only in these endings are one word
    plurals: tuple[tuple[str, str], ...] = ()  # [the article that it needs or "", ending]
    adverbs: tuple[str, ...] = ()  # endings of words that say how to act, and not on what
    participles: tuple[str, ...] = ()  # endings of words like "leaning" in "leaning on the ball"


class WordOrder(_Table):
    verb_last: bool = False  # a clause ends with its verb
    landmark_first: bool = False  # as in "the ball's left", where English has "left of the ball"
    postposed: tuple[str, ...] = ()  # words that follow their phrase, though the verb is not last


class Script(_Table):
    unspaced: bool = False  # words are found in the text; otherwise each Han or kana is one
    suffixes: tuple[str, ...] = ()  # each ends the word before it
    variants: tuple[str, ...] = ()  # pairs of characters: the first is read as the second

    @field_validator("variants")
    @classmethod
    def _are_pairs(cls, variants: tuple[str, ...]) -> tuple[str, ...]:
        if odd := [pair for line in variants for pair in line.split() if len(pair) != 2]:
            raise ValueError(f"{odd[0]!r} is not a pair of characters")
        return variants


class Wording(_Table):
    """The frames in which descriptions and questions are said."""

    phrase: str = "{words}"
    placeholder: str = ""
    relation: str = "{phrase} {relation} {landmark}"
    ordinal: str = "{ordinal} {words} {region}"
    question: str = "{first} / {last}?"
    joint: str = ""  # follows each word before the noun
    jointless: tuple[str, ...] = ()  # the endings of the words that need none

    @model_validator(mode="after")
    def _has_its_slots(self) -> Self:
        for name, field in type(self).model_fields.items():
            if name != "jointless" and slots_of(getattr(self, name)) != (
                wanted := slots_of(field.default)
            ):
                raise ValueError(f"{name} needs exactly the slots {sorted(wanted)}")
        return self


PlaceClass = Literal[
    "on", "in", "to", "of", "near", "far", "left", "right", "up", "down", "middle", "corner",
    "edge", "side", "surface", "particle", "step", "bit", "boundary", "between",
]  # fmt: skip


class Places(_Table):
    """The words that say where something is to go. Elsewhere they keep their other meanings."""

    words: dict[PlaceClass, tuple[str, ...]] = {}
    amounts: dict[str, float] = {}  # besides the numbers
    millimetres: dict[str, float] = {}  # in each unit of length
    spots: dict[str, tuple[Share, Share]] = {}  # from the workspace's left, and from its top


class Colors(_Table):
    """Words by the English colour word that translates them. Learning starts from its meaning."""

    words: dict[str, tuple[str, ...]] = {}
    # Names of things, and words with other meanings. They count where only colour is measured.
    loosely: dict[str, tuple[str, ...]] = {}


class Teaching(_Table):
    """The frames in which a word is defined, each with the slots {word} and {meaning}."""

    defines: tuple[str, ...] = ()
    describes: tuple[str, ...] = ()  # of a well-known word, these only state a fact

    @model_validator(mode="after")
    def _has_its_slots(self) -> Self:
        for frame in (*self.defines, *self.describes):
            if slots_of(frame) != {"meaning", "word"} or frame.count("{") != 2:
                raise ValueError(f"{frame!r} needs exactly the slots ['meaning', 'word']")
        return self
