import csv
import io
from contextlib import suppress
from datetime import time

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grounding import InputError
from grounding.importing import Options, _table

CLEAN = 'time,text,speaker,x,y\n1.5,"red, small",Zoë,1234.5,20\n62,blue,p2,,\n'
MEANT = [
    (1.5, "red, small", {"speaker": "Zoë", "target": {"point": [1234.5, 20]}}),
    (62, "blue", {"speaker": "p2"}),
]
SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def read_table(path, **options):
    return _table.read_table(path, Options(**options), warn=print)


def meaning(path, **options):
    return [(remark.start, remark.text, remark.fields) for remark in read_table(path, **options)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Study 3, day 2\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
        "sep=;\nTIME;Text ; Speaker;X;Y\n1,5;red, small;Zoë;1.234,5;20\n62;blue;p2;;\n",
        "time\ttext\tspeaker\tx\ty\n1,5\tred, small\tZoë\t1 234,5\t20\n62\tblue\tp2\n",
        'Start (ms),Utterance,Participant,target_x,targetY\n1500,"red,\nsmall",Zoë,"1,234.5",20\n'
        "62000,blue,p2,NA,NA",
        ',y,x,speaker,text,time,\n0,20,1234.5,Zoë, "red, small",0:01.5,\n1,,,p2,blue,00:01:02,\n',
        CLEAN.replace("\n62", "\n\ufefftime,text,speaker,x,y\n62"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(saved, text):
    assert meaning(saved("talk.csv", text)) == MEANT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header row"),
        ("1.5,red\n", "no header row"),
        ("time,text\n1,red, small\n", 'line 2: "small" is under no heading'),
        ('time,text\n1,"red\n2,blue\n', "line 2: a quotation mark"),
        ("time,text\n\nsoon,red\n", 'line 3: column "time": "soon" is not a time'),
        ("time,text\n1:75,red\n", "not a time"),
        ("time;text\n1,234;red\n", "could be 1.234 or 1234; give --decimal"),
        ("time;text\n1.234;red\n", "could be 1.234 or 1234"),
        ("time,text,x\n1,red,5\n", "both x and y"),
        ("photo,file,text\na,b,red\n", '"photo" and "file" could each be "image"'),
    ],
)
def test_what_is_unclear_is_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_table(saved("talk.csv", text))


def test_other_cells_or_an_option_settle_the_decimal_mark(saved):
    assert meaning(saved("a.csv", "time;text\n1,234;a\n0,5;b\n"))[0][0] == 1.234
    assert meaning(saved("b.csv", "time;text\n1.234;a\n0,5;b\n"))[0][0] == 1234
    assert meaning(saved("c.csv", "time;text\n1,234;a\n"), decimal=",")[0][0] == 1.234


def test_unknown_columns_are_kept(saved):
    (remark,) = read_table(saved("talk.csv", "image,text,Age group,scene\na,red,7,kitchen\n"))
    assert (remark.image, remark.fields) == ("a", {"age_group": "7", "scene_": "kitchen"})


def test_a_workbook_reads_like_a_clean_table(tmp_path):
    rows = [
        ["Study 3"],
        [],
        [None, "Time", "Text", "Speaker", "x", "y"],
        [None, time(0, 0, 1, 500_000), "red, small", "Zoë", 1234.5, 20],
        [None, 62.0, "blue", "p2"],
    ]
    assert meaning(workbook(tmp_path / "talk.xlsx", notes=[["hello"]], talk=rows)) == MEANT


def test_merged_cells_and_short_times_mean_what_the_sheet_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in ["image", "text", "time"], [7, "red", time(1, 30)], [None, "blue", 1.234]:
        book.active.append(row)
    book.active["C2"].number_format = "h:mm"
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "talk.xlsx")
    assert [(r.image, r.start) for r in read_table(tmp_path / "talk.xlsx")] == [
        ("7", 90),
        ("7", 1.234),
    ]


def test_two_sheets_need_a_choice(tmp_path):
    sheets = {name: [["time", "text"], [1, name]] for name in ("pilot", "main")}
    path = workbook(tmp_path / "talk.xlsx", **sheets)
    with pytest.raises(InputError, match="--sheet: pilot, main"):
        read_table(path)
    assert meaning(path, sheet="main") == [(1, "main", {})]


def test_a_formula_with_no_result_is_not_an_empty_cell(tmp_path):
    path = workbook(tmp_path / "talk.xlsx", talk=[["time", "text", "speaker"], [1, "red", "=A1"]])
    with pytest.raises(InputError, match="formula in C2"):
        read_table(path)


WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8)
TEXTS = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@SEEDED
@given(
    st.lists(st.tuples(st.integers(0, 10**6), TEXTS), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(",."),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_rows_survive_any_dialect(saved, rows, delimiter, mark, line_end, quoting):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
    writer.writerow(["time", "text"])
    writer.writerows((f"{ticks / 100:.2f}".replace(".", mark), text) for ticks, text in rows)
    assert meaning(saved("talk.csv", file.getvalue())) == [(t / 100, text, {}) for t, text in rows]


@SEEDED
@given(st.text('0123456789,;.:e-"\n\t s\0', max_size=30))
def test_any_body_gives_remarks_or_a_message(saved, body):
    with suppress(InputError):
        remarks = read_table(saved("talk.csv", "time,text,x,y\n" + body))
        assert len(remarks) <= body.count("\n") + 1
