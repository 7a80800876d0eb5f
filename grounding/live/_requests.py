"""What a client may ask of a session."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from grounding.live._state import Kind
from grounding.recording import MAX_OBJECTS, MAX_TEXT_CHARACTERS

_FARTHEST = 1e6  # pixels or millimetres


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("there are no words in it")
    return text


Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_CHARACTERS), AfterValidator(_not_blank)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
OptionalName = Annotated[
    Name | None, BeforeValidator(lambda name: None if str(name).strip() == "" else name)
]
Coordinate = Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST)]
Point = tuple[Coordinate, Coordinate]

_POINTER_FORMS = 'expected either {"point": [x, y]} or {"object": "id"}'


class Body(BaseModel):
    """A misspelt key is refused: `tagret` must not turn a lesson into an order to the robot."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )


class Pointer(Body):
    """A point in the picture, or the id of an object that is in view."""

    point: Point | None = None
    object: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _has_keys(cls, given: Any) -> Any:
        if isinstance(given, str | int | list):
            raise ValueError(_POINTER_FORMS)
        return given

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if (self.point is None) == (self.object is None):
            raise ValueError(_POINTER_FORMS)
        return self


class Circumstances(Body):
    """All of an utterance but its words."""

    kind: Kind | None = None  # by default a statement if it has a target, and else a request
    target: Pointer | None = None
    reply_to: OptionalName = None
    speaker: OptionalName = None
    condition: OptionalName = None
    key: OptionalName = None  # the client's own: sent again, it gets the same answer back


class Typed(Circumstances):
    text: Text


Pointers = Annotated[list[Pointer], Field(max_length=MAX_OBJECTS)]


class Correction(Body):
    """What is not given stays as it was last corrected. No `targets` means to do nothing."""

    utterance: Name
    target: Pointer | None = None
    targets: Pointers | None = None
    destination: Pointer | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.target is not None and self.targets is not None:
            raise ValueError('give either "target" or "targets"')
        if self.target is None and self.targets is None and self.destination is None:
            raise ValueError('expected "target", "targets" or "destination"')
        return self


class Reset(Body):
    keep_words: bool | None = None  # by default they are kept if the lexicon is frozen


class Study(Body):
    """Only the keys that are given change."""

    speaker: OptionalName = None
    condition: OptionalName = None
    frozen: bool = False
    blank: bool = False


class Forget(Body):
    speaker: Name


class Save(Body):
    what: Literal["lexicon", "setup"]


class Move(Body):
    by: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] = 1


class AboutPicture(Body):
    text: Text
    use_setup: bool | None = Field(
        None,
        description="Whether the session's workspace and calibration are true of this picture. "
        "By default they are only where the session has no source.",
    )


class Word(Body):
    word: Name
