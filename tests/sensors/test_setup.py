from pathlib import Path

import numpy as np
import pytest

from sensors import InputError, Setup, perceive
from tests.sensors.tables import BLUE, RED, block, table

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "format1" / "setup.json"


def test_a_format_1_file_opens_with_every_part():
    setup = Setup.load(FORMAT_1)
    assert (setup.size, setup.workspace) == ((160, 120), (10, 10, 140, 100))
    assert (setup.ignore, setup.white) == (((120, 10, 30, 30),), (245, 220, 196))
    assert (setup.table_transform @ (30, 40, 1)).tolist() == [40, 140, 1]
    assert setup.table_error_mm == 0.8
    empty = block(table(size=(160, 120)), (20, 70, 24, 24), BLUE)
    assert np.array_equal(setup.empty_table, empty)
    picture = block(block(empty, (70, 40, 24, 24), RED), (123, 14, 20, 20), RED)
    assert [each.box for each in perceive(picture, setup).objects] == [(70, 40, 24, 24)]


def test_saving_and_loading_keeps_everything(tmp_path):
    setup = Setup.load(FORMAT_1)
    setup.save(tmp_path / "again.json")
    assert Setup.load(tmp_path / "again.json") == setup != Setup(size=(160, 120))
    assert [each.name for each in tmp_path.iterdir()] == ["again.json"]


def test_a_file_saved_by_notepad_reads_alike(tmp_path):
    (tmp_path / "a.json").write_text(FORMAT_1.read_text(), "utf-8-sig", newline="\r\n")
    assert Setup.load(tmp_path / "a.json") == Setup.load(FORMAT_1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1,\n "white": }', "line 2: not valid JSON"),
        ("[]", "not a set-up file"),
        ('{"format": 2}', "format 2 is newer"),
        ('{"format": 1, "workspase": [0, 0, 5, 5]}', "unknown key 'workspase'"),
        ('{"format": 1, "size": [4, 4], "workspace": [0, 0, 5, 5]}', "outside the 4×4 frame"),
        ('{"format": 1, "ignore": [0, 0, 5, 5]}', "expected four numbers"),
        ('{"format": 1, "white": [0, 200, 200]}', "from 1 to 255"),
        ('{"format": 1, "empty_table": "table.png"}', "empty_table"),
        ('{"format": 1, "table_transform": [[1, 0, 0], [1, 0, 0], [0, 0, 1]]}', "onto a line"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match=rf"a\.json.*{message}"):
        Setup.load(tmp_path / "a.json")
