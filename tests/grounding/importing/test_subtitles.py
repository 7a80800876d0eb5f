from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grounding import InputError
from grounding.importing._subtitles import read_subtitles

SRT = "1\n00:00:01,000 --> 00:00:02,500\nthe red\ncube\n\n2\n01:00:03,000 --> 01:00:04,000\n7\n"
VTT = """WEBVTT a title
Kind: captions

NOTE not
said

STYLE
::cue { color: red }

first
00:01.000 --> 00:02.500 align:start
the <c.loud>red</c>&nbsp;<00:02.000>cube

01:00:03.000 --> 01:00:04.000
7
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("clean.srt", SRT),
        ("windows.SRT", "\ufeff" + SRT.replace("\n", "\r\n")),
        ("points.srt", SRT.replace(",", ".")),
        ("packed.srt", SRT.replace("\n\n", "\n")),
        ("unnumbered.srt", SRT[2:].replace("\n2\n", "\n")),
        ("styled.srt", SRT.replace("the red", '{\\an8}<i>the</i> <font color="red">red</font>')),
        ("silent-cue.srt", "0\n00:00:00,000 --> 00:00:01,000\n\n" + SRT),
        ("web.vtt", VTT),
    ],
)
def test_subtitles_as_people_save_them_read_alike(saved, name, text):
    remarks = read_subtitles(saved(name, text))
    assert [(r.start, r.end, r.text) for r in remarks] == [
        (1, 2.5, "the red cube"),
        (3603, 3604, "7"),
    ]


@pytest.mark.parametrize(
    ("cues", "meant"),
    [
        (["<v Amy>red</v> <v.loud Bo B>blue"], [("Amy", "red"), ("Bo B", "blue")]),
        (["Amy: red", "Bo B: blue"], [("Amy", "red"), ("Bo B", "blue")]),
        (["Look: red", "a < b > c"], [(None, "Look: red"), (None, "a < b > c")]),
    ],
)
def test_voices_are_speakers(saved, cues, meant):
    text = "WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{cue}\n" for cue in cues)
    assert [
        (r.fields.get("speaker"), r.text) for r in read_subtitles(saved("a.vtt", text))
    ] == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SRT.replace("03,000 -->", "03,000 ->"), "line 7: .* is not like"),
        (SRT.replace("01:00:04", "00:00:04"), "line 7: the cue ends before"),
        (SRT.replace("01:00:03,000 --> 01:00:04,000\n", ""), "line 6: .* belongs to no cue"),
    ],
)
def test_a_broken_cue_is_not_read_as_talk(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_subtitles(saved("talk.srt", text))


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from((SRT + VTT).split("\n")), max_size=10), st.sampled_from(["srt", "vtt"])
)
def test_lines_in_any_order_never_put_times_into_the_talk(saved, lines, suffix):
    with suppress(InputError):
        for remark in read_subtitles(saved(f"talk.{suffix}", "\n".join(lines))):
            assert remark.start <= remark.end
            assert "-->" not in remark.text
