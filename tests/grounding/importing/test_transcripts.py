"""Transcripts as Excel, R, Whisper, Premiere, ELAN and Praat write them."""

import json
import zipfile
from datetime import datetime, time, timedelta

import openpyxl
import pytest

from grounding import InputError
from grounding.importing import Options
from grounding.importing._transcript import read_transcript

TALK = [(1.2, 3.4, "the red cube"), (5, 7.48, "the blue ball")]
ELAN_TIMES = (
    "00:00:01.200\t1.2\t00:00:03.400\t3.4\t00:00:02.200\t2.2",
    "00:00:05.000\t5.0\t00:00:07.480\t7.48\t00:00:02.480\t2.48",
)


def read(path, needs_time=True, **options):
    return read_transcript(path, Options(**options), print, needs_time)


def timed(path, **options):
    return [(remark.start, remark.end, remark.text) for remark in read(path, **options)]


def said(path, **options):
    return [(r.fields.get("speaker"), r.text) for r in read(path, needs_time=False, **options)]


def workbook(path, rows, **formats):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, shown in formats.items():
        book.active[cell].number_format = shown
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "der große grüne Würfel"),
        ("cp1252", "it’s the red one"),
        ("utf-16", "the red one"),
        ("cp1251", "красный куб слева"),
        ("shift_jis", "赤いボールの左"),
    ],
)
def test_another_encoding_is_read_and_named(saved, caplog, encoding, text):
    table = saved("talk.txt", f"image\ttext\r\na.jpg\t{text}\r\n".encode(encoding))
    cues = saved("talk.srt", f"1\r\n00:00:01,000 --> 00:00:02,000\r\n{text}\r\n".encode(encoding))
    assert said(table) == said(cues) == [(None, text)]
    assert "talk.txt: read as" in caplog.text


def test_utf_8_needs_no_mention_and_an_encoding_can_be_given(saved, caplog):
    assert said(saved("a.csv", "\ufeffimage,text\na,grün")) == [(None, "grün")]
    assert said(saved("a.csv", "image,text\na,green")) == [(None, "green")]
    path = saved("a.csv", "image,text\na,grün".encode("cp850"))
    assert said(path, encoding="cp850") == [(None, "grün")]
    assert not caplog.text
    with pytest.raises(InputError, match="line 2: not utf-8"):
        said(path, encoding="utf-8")
    with pytest.raises(InputError, match='"klingon" is no encoding'):
        said(path, encoding="klingon")


@pytest.mark.parametrize(
    "form",
    [
        "start\tend\ttext\n1200\t3400\t{0}\n3400\t5000\t[BLANK_AUDIO]\n5000\t7480\t{1}\n",
        'start,end,text\n1200,3400," {0}"\n5000,7480," {1}"\n',
        "start_ms,end,text\n1200,3400,{0}\n5000,7480,{1}\n",
        "time (milliseconds),end,text\n1200,3400,{0}\n5000,7480,{1}\n",
        "time (mm:ss),end,text\n0:01.2,0:03.4,{0}\n0:05,0:07.48,{1}\n",
        "start [frames],end,text\n30,85,{0}\n125,187,{1}\n",
        '"Speaker Name","Start Time","End Time","Text"\n\n"A","00:00:01:05","00:00:03:10","{0}"\n'
        '\n"B","00:00:05:00","00:00:07:12","{1}"\n',
        "00:00:01:05 - 00:00:03:10\nSpeaker 1\n{0}\n\n00:00:05:00 - 00:00:07:12\nUnknown\n{1}\n",
        "00:00:01:05 - 00:00:03:10\n{0}\n\n00:00:05:00 - 00:00:07:12\n{1}\n",
        "tmin\ttier\ttext\ttmax\n1.2\tA\t{0}\t3.4\n3.4\tA\t?\t5\n5\tA\t{1}\t7.48\n",
        "Begin Time - msec\tEnd Time - msec\tdefault\n1200\t3400\t{0}\n5000\t7480\t{1}\n",
        '"#file:///a.mp4 -- offset: 0"\n\nBegin Time - hh:mm:ss.ms\tBegin Time - ss.msec\t'
        "End Time - hh:mm:ss.ms\tEnd Time - ss.msec\tDuration - hh:mm:ss.ms\tDuration - ss.msec\t"
        "A\tB\n{2}\t{0}\t\n{3}\t\t{1}\n",
        "default\t\t{2}\t{0}\ndefault\t\t{3}\t{1}\n",
        "talk\t7\t1200\t3400\t2200\t{0}\ntalk\t8\t5000\t7480\t2480\t{1}\n",
        "1.200000\t3.400000\t{0}\n5.000000\t7.480000\t{1}\n",
        "Timestamp,start,end,text\n2026-03-04 10:15,1.2,3.4,{0}\n2026-03-04 10:16,5,7.48,{1}\n",
    ],
    ids=[
        *("whisper", "whisper.cpp", "one-unit", "spelled-unit", "notation", "frames", "premiere"),
        *("premiere-text", "premiere-captions"),
        *("praat", "elan-ms", "elan-columns", "elan-default", "elan-numbers", "audacity", "form"),
    ],
)
def test_each_programs_table_gives_the_same_times(saved, form):
    text = form.format("the red cube", "the blue ball", *ELAN_TIMES)
    assert timed(saved("talk.txt", text), fps=25) == TALK


def test_whispers_json_is_read(saved):
    segments = [{"start": start, "end": end, "text": f" {text}"} for start, end, text in TALK]
    assert timed(saved("a.json", json.dumps({"text": "", "segments": segments}))) == TALK
    pieces = [{"offsets": {"from": a * 1000, "to": b * 1000}, "text": text} for a, b, text in TALK]
    assert timed(saved("a.json", json.dumps({"transcription": pieces}))) == TALK


@pytest.mark.parametrize(
    ("timecode", "fps", "seconds"),
    [
        ("01:00:00;00", 29.97, 3599.9964),  # 107,892 frames
        ("00;01;00;02", 29.97, 60.06),
        ("01:00:00:00", 30_000 / 1001, 3603.6),
        ("00:10:00:15", 30.02, 600.5),
    ],
)
def test_timecodes_follow_smpte(saved, timecode, fps, seconds):
    (remark,) = read(saved("a.csv", f"time,text\n{timecode},red"), fps=fps)
    assert remark.start == pytest.approx(seconds)


def test_a_unit_in_doubt_is_asked_for(saved):
    assert timed(saved("a.csv", "start,end,text\n1,3,red")) == [(1, 3, "red")]
    for rows, unit, start in ("1500,2500", "ms", 1.5), (f"{90 / 86400},", "days", 90):
        path = saved("a.csv", f"onset,stop,text\n{rows},red")
        with pytest.raises(InputError, match="--time-unit"):
            read(path)
        assert read(path, time_unit=unit)[0].start == start
    with pytest.raises(InputError, match="--fps"):
        read(saved("a.csv", "time,text\n00:00:01:40,red"), fps=25)


def test_tiers_in_turn_are_speakers_and_tiers_side_by_side_need_a_choice(saved):
    turns = "tmin\ttier\ttext\ttmax\n1\tAna\tred\t2\n3\tBo\tblue\t4\n"
    assert said(saved("a.Table", turns)) == [("Ana", "red"), ("Bo", "blue")]
    path = saved("a.Table", turns + "1.2\thands\tpoints\t1.8\n")
    with pytest.raises(InputError, match=r"--tier .* Ana, Bo, hands"):
        read(path)
    assert said(path, tiers=("Bo",)) == [(None, "blue")]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ('image\ttext\tspeaker\na\tx\tana\nb\ty\t"\nc\tz\t"', [("ana", each) for each in "xyz"]),
        ('image\ttext\na\t"red\nb\tblue\nc\t2"', [(None, '"red'), (None, "blue"), (None, '2"')]),
        ('image\ttext\na\t"Red," she said', [(None, '"Red," she said')]),
        ('image,text\na.jpg,"the red\noh, no"', [(None, "the red oh, no")]),
        ('image,text\na.jpg,"the \\"red\\" one"', [(None, 'the "red" one')]),
        ("image,text,speaker,target\na,none,NA,NA\nb,NA,ana,#N/A", [(None, "none")]),
        ('"image"\t"text"\t"speaker"\n"1"\t"a"\t"red"\t"ana"', [("ana", "red")]),
        ("image, text, speaker\na, red, ana", [("ana", "red")]),
        ("Timestamp,image,text\n3/4/2026 10:15:00,a,red", [(None, "red")]),
        ("image,text,speaker\na,gru\u0308n,Zoe\u0308\xa0B", [("Zoë B", "grün")]),
    ],
    ids=range(10),
)
def test_no_row_is_lost_or_shifted(saved, text, meant):
    assert said(saved("talk.csv", text)) == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('image,text\ns1.jpg,"the red\nother.jpg,that is 2"', "line 2: a quotation mark"),
        ("image,text,speaker\na,oh, the red one\nb,blue,ana", 'line 2: is "the red one" part'),
    ],
)
def test_a_row_in_doubt_is_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        said(saved("talk.csv", text))


@pytest.mark.parametrize(
    ("times", "shown", "seconds"),
    [
        ([time(0, 1, 59), time(0, 2)], "h:mm", [119, 120]),
        ([time(1, 59), time(2, 0)], "h:mm", [119, 120]),
        ([time(0, 1), time(0, 2)], "h:mm:ss", [60, 120]),
        ([timedelta(hours=25, minutes=30), timedelta(hours=26)], "[h]:mm:ss", [1530, 1560]),
    ],
)
def test_a_workbooks_times_mean_what_was_typed(tmp_path, times, shown, seconds):
    rows = [["time", "text"], *([each, "red"] for each in times)]
    path = workbook(tmp_path / "a.xlsx", rows, A2=shown, A3=shown)
    assert [remark.start for remark in read(path)] == seconds


def test_what_a_workbook_holds_elsewhere_does_no_harm(tmp_path):
    rows = [
        ["Timestamp", "image", "text", "speaker", "lookup", "sum"],
        [datetime(2026, 3, 4, 10, 15), "a", "the_x000D_\nred", "#N/A", "#REF!", "=1+1"],
    ]
    assert said(workbook(tmp_path / "a.xlsx", rows, XFD999999="0.00")) == [(None, "the red")]
    rows[1][3] = "#REF!"
    with pytest.raises(InputError, match="D2 holds #REF!"):
        said(workbook(tmp_path / "a.xlsx", rows))


def test_a_strict_workbook_is_read(tmp_path):
    usual = workbook(tmp_path / "a.xlsx", [["image", "text"], ["a", "red"]])
    with zipfile.ZipFile(usual) as old, zipfile.ZipFile(tmp_path / "strict.xlsx", "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode()
            for part in "spreadsheetml", "officeDocument":
                xml = xml.replace(
                    f"schemas.openxmlformats.org/{part}/2006", f"purl.oclc.org/ooxml/{part}"
                )
            new.writestr(name, xml)
    assert said(tmp_path / "strict.xlsx") == [(None, "red")]
