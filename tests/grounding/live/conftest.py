import pytest

from tests.grounding.live.tables import TWINS, blicket_table, write_tables


@pytest.fixture(scope="session")
def twins(tmp_path_factory):
    """A folder with one picture: two red cubes and a blue sphere."""
    return write_tables(tmp_path_factory.mktemp("live") / "twins", [TWINS])


@pytest.fixture(scope="session")
def blickets(tmp_path_factory):
    """A folder of ten pictures, each with one green block."""
    tables = map(blicket_table, range(10))
    return write_tables(tmp_path_factory.mktemp("live") / "blickets", tables)
