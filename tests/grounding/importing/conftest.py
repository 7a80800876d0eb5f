from itertools import count

import numpy as np
import pytest
from PIL import Image

from grounding import Recording


@pytest.fixture
def photos(tmp_path):
    """Three photos of a red square at x 20–50, y 30–60, and a blue one at x 100–130, y 65–95."""
    rgb = np.full((120, 160, 3), 200, np.uint8)
    rgb[30:60, 20:50] = 200, 30, 30
    rgb[65:95, 100:130] = 30, 60, 200
    folder = tmp_path / "photos"
    folder.mkdir()
    for name in "10.png", "002.png", "Würfel.JPG":
        Image.fromarray(rgb).save(folder / name)
    return folder


@pytest.fixture
def saved(tmp_path):
    """Write text, with its line ends as given, to a file of this name."""

    def save(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.fixture
def imported(cli, tmp_path):
    """Run `grounding import`, and open what it made."""
    numbers = count()

    def run(*arguments):
        output = tmp_path / f"recording-{next(numbers)}"
        outcome = cli("import", *arguments, "-o", output)
        assert outcome.code == 0, outcome.err
        return Recording.open(output)

    return run


@pytest.fixture
def refused(cli, tmp_path):
    """Run `grounding import`, which must fail and leave nothing. Gives the message."""

    def run(*arguments):
        before = set(tmp_path.iterdir())
        outcome = cli("import", *arguments, "-o", tmp_path / "refused")
        assert outcome.code == 2
        assert set(tmp_path.iterdir()) == before
        return outcome.err

    return run
