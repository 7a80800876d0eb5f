import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from grounding.cli import main

ROOT = Path(__file__).parent.parent


def pytest_configure():
    """The workers, which start later, already fill the cores."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora, which is not part of the project. Its tests are slow."""
    folder = Path(os.environ.get("GROUNDING_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public corpora are absent; set GROUNDING_DATA to their folder")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """Keep the tests out of the user's own cache and state."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GROUNDING_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GROUNDING_STATE", str(tmp_path_factory.mktemp("state")))
        yield


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the `grounding` command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["grounding", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return Outcome(exit_.value.code or 0, *capsys.readouterr())

    return run
