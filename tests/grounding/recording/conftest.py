import json

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def picture():
    """A red square around (35, 45) and a blue one around (115, 80), on a grey table."""
    rgb = np.full((120, 160, 3), 200, np.uint8)
    rgb[30:60, 20:50] = 200, 30, 30
    rgb[65:95, 100:130] = 30, 60, 200
    return rgb


@pytest.fixture
def by_hand(tmp_path, picture):
    """Write a recording as another program would. A line is a dict, or text as it is."""

    def write(scenes=({"id": "s1", "image": "a.png"},), utterances=(), events=None, **header):
        folder = tmp_path / "by-hand"
        folder.mkdir(exist_ok=True)
        Image.fromarray(picture).save(folder / "a.png")
        (folder / "recording.json").write_text(json.dumps({"format": 1, **header}))
        for name, lines in ("scenes", scenes), ("utterances", utterances), ("events", events):
            if lines is not None:
                text = [each if isinstance(each, str) else json.dumps(each) for each in lines]
                (folder / f"{name}.jsonl").write_text("".join(f"{t}\n" for t in text), "utf-8")
        return folder

    return write


@pytest.fixture
def snapshot():
    """Every file of a folder, with its bytes."""

    def take(folder):
        files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    return take
