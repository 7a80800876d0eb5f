"""Requests about everyday things, and how an answer to one is scored."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.perception_corpora import Box, Labelled
from sensors.things._selection import overlaps

_LEAST_IOU = 0.5
_NEAR = 1.0  # of the moved object's long side: the widest gap that is still "next to"


@dataclass(frozen=True)
class Request:
    """Only `text` may reach the code that is scored."""

    photo: Labelled
    text: str
    meant: int | None  # which of the photo's labelled objects; None if it is absent
    kind: str = "name"
    place: tuple[str, int] | None = None  # a relation to a labelled object


@dataclass(frozen=True)
class Answer:
    is_ok: bool
    boxes: Sequence[Box]  # of the objects meant, the first-ranked first
    destination: Sequence[float] | None = None


def by_name(photos: Sequence[Labelled]) -> Iterator[Request]:
    """Each object by its first name, where no other object of the photo has that name."""
    for photo in photos:
        for at, thing in enumerate(photo.objects):
            name = thing["names"][0]
            if sum(name in each["names"] for each in photo.objects) == 1:
                yield Request(photo, f"give me the {name}", at)


def absent(photos: Sequence[Labelled]) -> Iterator[Request]:
    """Each first name of the other photos that shares no word with a name in this one."""
    names = sorted({each["names"][0] for photo in photos for each in photo.objects})
    for photo in photos:
        here = {word for each in photo.objects for name in each["names"] for word in name.split()}
        for name in names:
            if here.isdisjoint(name.split()):
                yield Request(photo, f"give me the {name}", None)


def composed(photos: Sequence[Labelled]) -> Iterator[Request]:
    """Model-written from the photos: a name with a colour, a size, a relation or a destination."""
    by_file = {f"{photo.group}/{photo.path.name}": photo for photo in photos}
    text = Path(__file__).with_name("things_requests.jsonl").read_text(encoding="utf-8")
    for line in map(json.loads, text.splitlines()):
        place = line.get("destination")
        place = place and (place["relation"], place["object"])
        yield Request(by_file[line["file"]], line["text"], line["object"], line["kind"], place)


def is_first(request: Request, answer: Answer) -> bool:
    if request.meant is None or not answer.boxes:
        return False
    meant = np.array(request.photo.objects[request.meant]["box"])
    return bool(overlaps(np.array(answer.boxes[0]), meant) >= _LEAST_IOU)


def is_carried_out(request: Request, answer: Answer) -> bool:
    is_right = answer.is_ok and len(answer.boxes) == 1 and is_first(request, answer)
    if not is_right or request.place is None or answer.destination is None:
        return is_right and request.place is None and answer.destination is None
    relation, landmark = request.place
    x, y, width, height = request.photo.objects[landmark]["box"]
    right, down = np.subtract(answer.destination, (x + width / 2, y + height / 2))
    gap_x, gap_y = abs(right) - width / 2, abs(down) - height / 2
    size = max(answer.boxes[0][2:])
    return {
        "in": gap_x <= 0 and gap_y <= 0,
        "near": max(gap_x, gap_y) <= (_NEAR + 0.5) * size,
        "left": right < 0 and gap_x > 0 and gap_y <= size / 2,
        "right": right > 0 and gap_x > 0 and gap_y <= size / 2,
        "below": down > 0 and gap_y > 0 and gap_x <= size / 2,
    }[relation]
