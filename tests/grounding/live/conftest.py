import pytest

from tests.grounding.live.tables import TWINS, blicket_table, record_tables, write_tables


@pytest.fixture(scope="session")
def twins(tmp_path_factory):
    """A folder with one picture: two red cubes and a blue sphere."""
    return write_tables(tmp_path_factory.mktemp("live") / "twins", [TWINS])


@pytest.fixture(scope="session")
def blickets(tmp_path_factory):
    """A folder of ten pictures, each with one green block."""
    tables = map(blicket_table, range(10))
    return write_tables(tmp_path_factory.mktemp("live") / "blickets", tables)


@pytest.fixture(scope="session")
def stills(tmp_path_factory):
    """A recording of the twins and of one other table, on which a session starts at once."""
    return record_tables(tmp_path_factory.mktemp("live") / "stills", [TWINS, blicket_table(0)])
