"""A folder of images, and finding one by the name that a person or a detector gave it."""

import difflib
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from grounding._errors import InputError

SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jfif", ".webp", ".tif", ".tiff", ".bmp", ".gif"),
    *(".ppm", ".pgm", ".jp2", ".avif", ".heic", ".heif"),
}

# What annotation tools add to an uploaded file's name.
_LABEL_STUDIO_PREFIX = re.compile(r"^[0-9a-f]{8}(?:-[0-9a-f]{4}-[-0-9a-f]{22})?(?:-|__)")
_ROBOFLOW_ENDING = re.compile(r"(?:_(?:jpe?g|png|bmp|webp|tiff?|heic))?\.rf\.[0-9a-z]+$")


class UnknownPicture(InputError):
    """No image has the name."""


class Pictures:
    """The images in and under a folder, or a single one, by scene id and in counting order."""

    def __init__(self, source: Path) -> None:
        self.folder = source if source.is_dir() else source.parent
        files = sorted(_images(source), key=counting_order) if source.is_dir() else [source]
        if not files:
            raise InputError(f"{source}: there are no images in this folder")
        names = [file.relative_to(self.folder) for file in files]
        stems = Counter(name.with_suffix("") for name in names)
        self._subfolders = {part for name in names for part in _parts(name.parent.as_posix())}
        self.files: dict[str, Path] = {}
        self._exact: dict[str, str] = {}
        self._endings: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        self._numbered: defaultdict[str, list[str]] = defaultdict(list)
        self._uploaded: defaultdict[str, list[str]] = defaultdict(list)
        self._renamed: set[str] = set()
        for name, file in zip(names, files, strict=True):
            stem = name.with_suffix("")
            scene = (stem if stems[stem] == 1 else name).as_posix()
            if scene in self.files:  # a.jpg.png beside a.jpg and a.png
                scene = name.as_posix()
            self.files[scene] = file
            self._exact[name.as_posix()] = scene
            for parts in _parts(name.as_posix()), _parts(stem.as_posix()):
                for start in range(len(parts)):
                    self._endings[parts[start:]].append(scene)
            original, was_renamed = _before_upload(name.name)
            self._uploaded[original].append(scene)
            if was_renamed:
                self._renamed.add(scene)
            if name.stem.isdecimal():  # a spreadsheet turns 007 into 7
                self._numbered[name.stem.lstrip("0")].append(scene)

    def find(self, name: str) -> str:
        """The scene id of the image with this name. Case, suffix and folders may be left off."""
        if name in self._exact:
            return self._exact[name]
        parts = _parts(name)
        # A path from another computer may begin with folders that are not here.
        endings = (self._endings.get(parts[start:]) for start in range(len(parts)))
        scenes = next(filter(None, endings), None)
        if scenes is None and name.isdecimal():
            scenes = self._numbered.get(name.lstrip("0"))
        if scenes is None:  # one of the two names may be the other after an upload
            original, was_renamed = _before_upload(name)
            others = self._uploaded.get(original, ())
            scenes = [scene for scene in others if was_renamed != (scene in self._renamed)]
            parts = parts[-1:]  # the tool's folders are its own
        if not scenes:
            raise UnknownPicture(f'no image "{name}" in {self.folder}')
        if len(scenes) > 1:
            files = " or ".join(str(self.files[scene]) for scene in scenes[:3])
            raise InputError(f'"{name}" could be {files}')
        # But day2/1.png is not day1/1.png, nor the 1.png that lies beside the folder day2.
        file = self.files[scenes[0]]
        if parts[-2:-1] not in ((), _parts(file.absolute().parent.name)) and (
            file.parent != self.folder or parts[-2] in self._subfolders
        ):
            raise UnknownPicture(f'no image "{name}" in {self.folder}')
        return scenes[0]

    def has(self, name: str) -> bool:
        try:
            return bool(self.find(name))
        except UnknownPicture:
            return False

    def suggestion(self, name: str) -> str:
        """The end of a message about a name that was not found."""
        close = difflib.get_close_matches(name, self._exact, n=1)
        return f'; did you mean "{close[0]}"?' if close else ""


def _images(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__MACOSX"))
            and not Path(parent, name, "recording.json").exists()
        ]
        for name in names:
            if not name.startswith(".") and Path(name).suffix.lower() in SUFFIXES:
                yield Path(parent, name)


def _before_upload(name: str) -> tuple[str, bool]:
    """The words of a file's name before Label Studio or Roboflow changed it, and if they did."""
    path = PurePosixPath(*_parts(unquote(name).rpartition("?d=")[2]))
    stem = path.stem if path.suffix in SUFFIXES else path.name
    original = _ROBOFLOW_ENDING.sub("", _LABEL_STUDIO_PREFIX.sub("", stem))
    was_renamed = original != stem or unquote(name) != name or "?d=" in name
    return " ".join(re.findall(r"[^\W_]+", original)), was_renamed


def counting_order(path: Path) -> tuple[list[str | int], str]:
    """2.png comes before 10.png."""
    parts = re.split(r"(\d+)", str(path).casefold())
    return [int(part) if part.isdecimal() else part for part in parts], str(path)


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(unicodedata.normalize("NFKC", name).casefold().replace("\\", "/")).parts
