from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grounding import InputError
from grounding.importing import Options
from grounding.importing._subtitles import read_subtitles
from grounding.importing._transcript import read_transcript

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
        ("spaces.vtt", VTT.replace("&nbsp;", "\n \n").replace("\n\n01:", "\n  \nsecond\n01:")),
        ("timed-id.vtt", VTT.replace("first", "00:00:01 take 1")),
        ("gaps.srt", SRT.replace("red\n", "red\n\n").replace("\n\n2", "\n \n2")),
        ("youtube.sbv", "0:00:01.000,0:00:02.500\nthe red\ncube\n\n1:00:03.000,1:00:04.000\n7\n"),
        (
            "aegisub.ass",
            "[Events]\nDialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,{\\i1}the red\\Ncube\n"
            "Dialogue: 0,1:00:03.00,1:00:04.00,Default,,0,0,0,,7\n",
        ),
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
        (["Amy: red", "Bo: blue", "ok"], [("Amy", "red"), ("Bo", "blue"), (None, "ok")]),
        (["[SPEAKER_00]: red"], [("SPEAKER_00", "red")]),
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


def talk(saved, *cues):
    """The remarks in cues of one second each, or of the length that is given with one."""
    text, start = "WEBVTT\n", 0
    for cue in cues:
        shown, length = cue if isinstance(cue, tuple) else (cue, 1)
        text += f"\n00:{start:06.3f} --> 00:{start + length:06.3f}\n{shown}\n"
        start += length
    remarks = read_transcript(saved("a.vtt", text), Options(), print, True)
    return [(round(r.start), round(r.end), r.text) for r in remarks]


def test_rolling_captions_give_each_line_once(saved):
    red, blue = "the<00:00.500><c> red</c>", "the<00:01.500><c> blue</c>"
    cues = [f" \n{red}", ("the red\n ", 0.01), f"the red\n{blue}", ("the blue\n ", 0.01)]
    meant = [(0, 1, "the red"), (1, 2, "the blue"), (2, 3, "the blue")]
    assert talk(saved, *cues, f"the blue\n{blue}") == meant
    assert talk(saved, "the red", "the red\nthe blue", "the blue\nthe blue") == meant


@pytest.mark.parametrize(("on", "off"), [("<u>", "</u>"), ('<font color="#00ff00">', "</font>")])
def test_a_moving_highlight_gives_each_sentence_once(saved, on, off):
    sentence = [f"{on}the{off} red", "the red", f"the {on}red{off}"]
    assert talk(saved, *sentence, *sentence) == [(0, 3, "the red"), (3, 6, "the red")]


def test_what_is_said_twice_stays_and_noises_go(saved):
    cues = ["red", "red", "[Music]", "(door closes)", "♪ la la ♪", ">> blue [laughs]"]
    assert talk(saved, *cues) == [(0, 1, "red"), (1, 2, "red"), (5, 6, "blue")]


@pytest.mark.parametrize(
    ("times", "meant"),
    [
        ("0:0:4.90 --> 0:0:4.790", (4.09, 4.79)),
        ("00:00:04.90 --> 00:00:04.790", (4.09, 4.79)),
        ("00:00:04.5 --> 00:00:04.75", (4.5, 4.75)),
        ("0:00:04.50 --> 0:00:05.20", (4.5, 5.2)),
    ],
)
def test_unpadded_milliseconds_are_no_fraction(saved, times, meant):
    (remark,) = read_subtitles(saved("a.vtt", f"WEBVTT\n\n{times}\nred\n"))
    assert (remark.start, remark.end) == meant
