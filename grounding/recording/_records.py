"""What the lines of a format-1 recording hold, and the limits on them."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from grounding._example import Listener

if TYPE_CHECKING:
    from sensors import Scene

FORMAT = 1

MAX_TEXT_CHARACTERS = 10_000  # some ten minutes of speech
MAX_OBJECTS = 1_000  # in a scene; relations grow with its square
MAX_NESTING = 32  # levels of lists and objects under a key that the format does not define
MAX_DIMENSIONS = 4_096  # of one measurement; room for a neural embedding
MAX_MAGNITUDE = 1e15  # sums of squares stay finite, and microseconds since 1970 need a unit


def _relative_path(name: str) -> str:
    path = PureWindowsPath(name)  # reads both kinds of slash, and knows drives
    if path.anchor or ".." in path.parts or not path.parts or "\0" in name:
        raise ValueError("must be a relative path inside the recording's folder")
    return path.as_posix()


def _sized(box: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if min(box[2:]) < 0:
        raise ValueError("expected x, y, width, height, with no negative size")
    return box


def _eight_bit(rgb: tuple[float, float, float]) -> tuple[float, float, float]:
    if min(rgb) < 0 or max(rgb) > 255:
        raise ValueError("red, green and blue run from 0 to 255")
    return rgb


def _as_vectors(extra: Any) -> Any:
    """A bare number is a vector of one, and null is no measurement."""
    if not isinstance(extra, Mapping):
        return extra
    return {
        name: (value,) if isinstance(value, int | float) else value
        for name, value in extra.items()
        if value is not None
    }


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _without_point(value: Any) -> Any:
    """Data frames write the id 14 as 14.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _language_tag(tag: str) -> str:
    tag = unicodedata.normalize("NFKC", tag)
    if not re.fullmatch(r"[^\W\d_]+([-_ ]\w+)*", tag):
        raise ValueError("expected a code such as en, de, pt-BR or und")
    return re.sub(r"^[^-_]+", lambda primary: primary[0].lower(), tag)


Number = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=1_000),
    BeforeValidator(_without_point),
]
RelativePath = Annotated[Name, AfterValidator(_relative_path)]
Point = tuple[Number, Number]
Box = Annotated[tuple[Number, Number, Number, Number], AfterValidator(_sized)]
Pixels = Annotated[int, Field(gt=0, le=MAX_MAGNITUDE)]
Workspace = tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(ge=0)], Pixels, Pixels]
Rgb = Annotated[tuple[float, float, float], AfterValidator(_eight_bit)]
Vector = Annotated[tuple[Number, ...], Field(min_length=1, max_length=MAX_DIMENSIONS)]
Extra = Annotated[dict[Name, Vector], BeforeValidator(_as_vectors)]


def _check_plain(value: Any, depth: int = 1) -> None:
    """Refuse what could be read but not written again."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{value} is not a JSON number; use null")
    if isinstance(value, dict | list | tuple):
        if depth > MAX_NESTING:
            raise ValueError(f"nested deeper than the limit of {MAX_NESTING} levels")
        for part in value.values() if isinstance(value, dict) else value:
            _check_plain(part, depth + 1)


def _kept(value: Any) -> Any:
    _check_plain(value)
    return value


Unknown = Annotated[Any, AfterValidator(_kept)]
_FIRST_THAT_FITS = Field(union_mode="left_to_right")


@cache
def _known_keys(kind: type[BaseModel]) -> frozenset[str]:
    return frozenset(kind.model_fields)


class Record(BaseModel):
    """A JSON object whose unknown keys are kept, in `model_extra`."""

    model_config = ConfigDict(
        extra="allow", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, fields: Any) -> Any:
        """A hand-typed "Target" is the target, not an unknown key to be passed over."""
        known = _known_keys(cls)
        if not isinstance(fields, dict) or fields.keys() <= known:
            return fields
        folded = {}
        for key, value in fields.items():
            name = _lower(key) if _lower(key) in known else key
            if name in folded:
                raise ValueError(f'"{name}" is given twice')
            if name not in known:
                _check_plain(value)
            folded[name] = value
        return folded

    def to_dict(self) -> dict[str, Any]:
        """The record as it is stored: without the keys that were not given."""
        return self.model_dump(exclude_unset=True, exclude_defaults=True)


class GroupRecord(Record):
    """What an `extra` key holds. A period of None is linear; no `kind` leaves it to the values."""

    periods: tuple[Annotated[Number, Field(gt=0)] | None, ...] | None = None
    kind: Literal["linear", "circular", "nominal", "embedding"] | None = None

    @model_validator(mode="after")
    def _periods_suit_kind(self) -> Self:
        if self.kind and (self.kind == "circular") != any(self.periods or ()):
            raise ValueError('"periods" go with the kind "circular", and with no other')
        return self


class Header(Record):
    """The contents of recording.json."""

    format: Annotated[int, Field(ge=1)]
    title: str | None = None
    language: Annotated[Name, AfterValidator(_language_tag)] = "en"
    listener: Annotated[Listener, BeforeValidator(_lower)] = "beside"
    workspace: Workspace | None = None
    setup: RelativePath | None = None
    groups: dict[Name, GroupRecord] | None = None

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer(cls, fields: Any) -> Any:
        version = fields.get("format") if isinstance(fields, dict) else None
        if str(version).replace(".", "", 1).isdecimal() and float(str(version)) > FORMAT:
            raise ValueError(
                f"format {version} is newer than this release reads ({FORMAT}); "
                "upgrade lux-grounding"
            )
        return fields


class ObjectRecord(Record):
    """An object that is given rather than perceived."""

    id: Name
    centroid: Point | None = None
    box: Box | None = None
    area: Annotated[float, Field(ge=0, le=MAX_MAGNITUDE)] | None = None
    rgb: Rgb | None = None
    raw_rgb: Rgb | None = None
    shape: Vector | None = None
    outline: Annotated[tuple[Point, ...], Field(min_length=1)] | None = None
    extra: Extra | None = None
    # Format 1 keeps unknown keys, so a file may hold these in a form of its own, which is not used.
    label: Annotated[Name | Unknown, _FIRST_THAT_FITS] = None
    appearance: Annotated[Vector | Unknown, _FIRST_THAT_FITS] = None
    appearance_model: Name | None = None


class Reading(Record):
    """Values from a device, which belong to the object found at `point`."""

    point: Point | None = None
    extra: Extra


class _Truth(Record):
    """What an object really is. Its place is checked, so that it is never silently not found."""

    centroid: Point | None = None
    box: Box | None = None


def _checked_truth(fields: dict[str, Any]) -> dict[str, Any]:
    return _Truth.model_validate(fields).model_dump(mode="json", exclude_unset=True)


class SceneRecord(Record):
    """A line of scenes.jsonl."""

    id: Name
    image: RelativePath | None = None
    time: Number | None = None
    size: tuple[Pixels, Pixels] | None = None
    workspace: Workspace | None = None
    setup: RelativePath | None = None
    objects: Annotated[tuple[ObjectRecord, ...], Field(max_length=MAX_OBJECTS)] | None = None
    readings: tuple[Reading, ...] | None = None
    truth: list[Annotated[dict[str, Any], AfterValidator(_checked_truth)]] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.image is None and self.objects is None:
            raise ValueError('a scene needs "image" or "objects"')
        seen = set()
        for thing in self.objects or ():
            if thing.id in seen:
                raise ValueError(f'two objects have the id "{thing.id}"')
            seen.add(thing.id)
        return self


class Target(Record):
    """An object, named by a point on it or by the id that it is stored under."""

    point: Point | None = None
    object: Name | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.point is None and self.object is None:
            raise ValueError('expected {"point": [x, y]} or {"object": "id"}')
        return self

    def index_in(self, scene: Scene) -> int | None:
        """Where the object is in `scene.objects`, or None if perception missed it."""
        wanted = self.object
        if wanted is None and self.point is not None:
            found = scene.object_at(self.point)
            wanted = None if found is None else found.id
        return next((i for i, thing in enumerate(scene.objects) if thing.id == wanted), None)


class Place(Target):
    """Where an object is to go: a point, or the stored object that it goes on."""

    def point_in(self, scene: Scene) -> tuple[float, float] | None:
        index = None if self.point else self.index_in(scene)
        return self.point if index is None else scene.objects[index].centroid


def _blank_is_none(value: Any) -> Any:
    return None if isinstance(value, str) and not value.strip() else value


OptionalName = Annotated[Name | None, BeforeValidator(_blank_is_none)]


class Utterance(Record):
    """A line of utterances.jsonl. `original` holds what an amended key first was."""

    id: OptionalName = None
    scene: Name
    text: Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)] | None = None
    audio: RelativePath | None = None
    time: Number | None = None
    speaker: OptionalName = None
    condition: OptionalName = None
    reply_to: OptionalName = None
    target: Target | None = None
    targets: Annotated[tuple[Target, ...], Field(max_length=MAX_OBJECTS)] | None = None
    landmark: Target | None = None
    destination: Place | None = None
    original: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.text is None and self.audio is None:
            raise ValueError('an utterance needs "text" or "audio"')
        _check_plain(self.original)
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _keep_notes(cls, fields: Any, validate: Callable[[Any], Self]) -> Self:
        """A transcript's own column, such as "destination": "bin", stays an unknown key."""
        if not isinstance(fields, dict):
            return validate(fields)
        notes = {
            key: value
            for key, value in fields.items()
            if isinstance(value, str | int | float) and key.lower() in ("targets", "destination")
        }
        _check_plain(notes)
        said = validate({key: value for key, value in fields.items() if key not in notes})
        (said.model_extra if said.model_extra is not None else {}).update(notes)
        said.model_fields_set.update(notes)
        return said

    def pointed(self) -> list[tuple[str, Target]]:
        """Everything that was pointed at, each with its role."""
        roles = [("target", each) for each in (self.target, *(self.targets or ()))]
        roles += [("landmark", self.landmark), ("destination", self.destination)]
        return [(role, each) for role, each in roles if each is not None]

    def meant_in(self, scene: Scene) -> dict[str, Any]:
        """What was pointed at, under the names that `Example` has for it."""
        found = (each.index_in(scene) for each in self.targets or ())
        only = self.targets[0] if self.targets and len(self.targets) == 1 else None
        target = self.target or only
        return {
            "target": target and target.index_in(scene),
            "targets": tuple(dict.fromkeys(index for index in found if index is not None)),
            "landmark": self.landmark and self.landmark.index_in(scene),
            "destination": self.destination and self.destination.point_in(scene),
        }


class Event(Record):
    """A line of events.jsonl. What is particular to its `type` is in `model_extra`."""

    type: Name | None = None
    time: Number | None = None
    utterance: OptionalName = None
    scene: OptionalName = None
    speaker: OptionalName = None
