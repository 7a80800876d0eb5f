"""Camera photos: of blocks, of everyday things, and of eight kinds of thing cut out."""

import io
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from PIL import Image

from benchmarks.prepare._files import LABELS, Json, read_lines, write, write_lines
from benchmarks.prepare._git import Clones

_KINDS = ("apple", "car", "cow", "cup", "dog", "horse", "pear", "tomato")  # ETH-80's folders 1 to 8
_OBJECTS, _VIEWS = 5, 6  # of each kind, and of each object
_CUT_OUT_PX = 150


def photos(clones: Clones, out: Path) -> None:
    rows = read_lines(LABELS / "photos.jsonl")
    for row, content in _originals(clones, rows):
        write(out / "photos" / row["file"], content)
    write_lines(out / "photos/labels.jsonl", rows)
    write(out / "photos/requests.jsonl", (LABELS / "requests.jsonl").read_bytes())


def things(clones: Clones, out: Path) -> None:
    rows = read_lines(LABELS / "things.jsonl")
    for row, content in _originals(clones, rows):
        photo = Image.open(io.BytesIO(content)).convert("RGB")
        width, height = (round(side * row["scale"]) for side in photo.size)
        photo = photo.resize((width, height), Image.Resampling.LANCZOS)
        _save(photo, out / "things" / row["file"], quality=90)
    write_lines(out / "things/labels.jsonl", rows)


def _originals(clones: Clones, rows: list[Json]) -> Iterator[tuple[Json, bytes]]:
    """A label names its photo's blob, which is the same at any commit."""
    return ((row, clones[row["repo"]].blob(row["blob"])) for row in rows)


def kinds(clones: Clones, out: Path) -> None:
    """ETH-80 (Leibe and Schiele 2003): five objects of each kind, from six sides."""
    repository = clones["Kai-Xuan/ETH-80"]
    files = repository.files()
    views = {
        f"{kind}/{number}-{side}.webp": (view, f"{folder}/{number}/maps/{Path(view).stem}-map.png")
        for folder, kind in enumerate(_KINDS, start=1)
        for number in range(1, _OBJECTS + 1)
        for side, view in enumerate(_spread_views(list(files), f"{folder}/{number}"))
    }
    needed = {path for pair in views.values() for path in pair}
    root = repository.export_files({path: files[path] for path in needed & files.keys()})
    for name, (view, outline) in views.items():
        cut = Image.open(root / view).convert("RGB")
        mask = Image.open(root / outline).convert("L").point(lambda value: 255 * (value > 127))
        cut.putalpha(mask)
        cut = cut.crop(mask.getbbox())
        cut.thumbnail((_CUT_OUT_PX, _CUT_OUT_PX), Image.Resampling.LANCZOS)
        _save(cut, out / "kinds" / name, quality=92)


def _spread_views(paths: list[str], folder: str) -> list[str]:
    """Every fourth view of an object, without those from the table's own level."""
    views = [
        path
        for path in paths
        if str(PurePosixPath(path).parent) == folder
        and path.endswith(".png")
        and "-090-" not in path
    ]
    return views[2::4][:_VIEWS]


def _save(picture: Image.Image, path: Path, quality: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, quality=quality)
