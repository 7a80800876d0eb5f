"""A folder of images, and finding one by the name that a person or a detector gave it."""

import difflib
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grounding._errors import InputError

SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jfif", ".webp", ".tif", ".tiff", ".bmp", ".gif"),
    *(".ppm", ".pgm", ".jp2", ".avif", ".heic", ".heif"),
}


class UnknownPicture(InputError):
    """No image has the name."""


class Pictures:
    """The images in and under a folder, or a single one, by scene id and in counting order."""

    def __init__(self, source: Path) -> None:
        self.folder = source if source.is_dir() else source.parent
        files = sorted(_images(source), key=_counting_order) if source.is_dir() else [source]
        if not files:
            raise InputError(f"{source}: there are no images in this folder")
        names = [file.relative_to(self.folder) for file in files]
        stems = Counter(name.with_suffix("") for name in names)
        self._subfolders = {part for name in names for part in _parts(name.parent.as_posix())}
        self.files: dict[str, Path] = {}
        self._exact: dict[str, str] = {}
        self._endings: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        self._numbered: defaultdict[str, list[str]] = defaultdict(list)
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


def _counting_order(path: Path) -> tuple[list[str | int], str]:
    """2.png comes before 10.png."""
    parts = re.split(r"(\d+)", str(path).casefold())
    return [int(part) if part.isdecimal() else part for part in parts], str(path)


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(unicodedata.normalize("NFKC", name).casefold().replace("\\", "/")).parts
