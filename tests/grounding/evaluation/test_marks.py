import pytest

from grounding import InputError
from grounding.evaluation import read_marks
from grounding.evaluation._csv import defused
from grounding.evaluation._sheet import _write_workbook

HEADER = "row,scene,utterance,word,chosen,landmark,makes sense\n"
ROWS = "1,a,x,red,1,,yes\n2,a,x,red,1,,no\n3,b,x,cone,2,,Y\n4,b,x,cone,2,,1\n5,b,x,cone,2,,\n"


def marks(tmp_path, text):
    path = tmp_path / "marks.csv"
    path.write_text(text, encoding="utf-8")
    return read_marks(path)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS,
        HEADER + ROWS.replace("red", "Red.", 1),
        "\ufeff" + (HEADER + ROWS).replace(",", ";").replace("\n", "\r\n"),
        "Marked on Monday\n\n" + HEADER.upper() + ROWS.replace("yes", " TRUE ") + ",,,,,,\n",
    ],
)
def test_semantic_accuracy_is_the_share_of_yeses_among_the_marked_rows(tmp_path, text):
    found = marks(tmp_path, text)
    assert (found.semantic_accuracy, found.marked, found.unmarked) == (0.75, 4, 1)
    assert found.words == {"cone": (2, 2), "red": (1, 2)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + ROWS + "6,b,x,cone,2,,x\n", 'line 7: "x"'),
        (HEADER + ROWS + "1,a,x,red,1,,no\n", "line 7: row 1 is marked twice"),
        (HEADER + ROWS + "6,b,x,cone,2,,,yes\n", "line 7: .* outside the columns"),
        (HEADER + "1,a,x,red,1,,\n", "nothing is marked"),
        (ROWS, "no header"),
    ],
)
def test_an_unclear_sheet_is_refused_with_the_place(tmp_path, text, message):
    with pytest.raises(InputError, match=f"marks.csv.*{message}"):
        marks(tmp_path, text)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "  =1", "＝1"])
def test_text_that_a_spreadsheet_would_compute_is_defused(text):
    assert defused(text) == "'" + text


def test_other_text_is_left_as_it_is():
    assert defused("the red one = a cube") == "the red one = a cube"


def test_a_workbook_opens_whatever_the_text_holds(tmp_path):
    _write_workbook(tmp_path / "a.xlsx", [[1, "s1", "red\uffff\x00", "red", 1, 2, "yes"]], [])
    assert read_marks(tmp_path / "a.xlsx").words == {"red": (1, 1)}
