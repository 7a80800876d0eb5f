import csv
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pytest

from grounding.lexicon import Lexicon

BLOCKS = Path(__file__).parents[3] / "recordings" / "blocks"
PAINTS = {"red": [220, 30, 30], "green": [30, 170, 40], "blue": [30, 50, 220]}
MARKUP = '=1+1 <script>alert("x")</script> {{ 7*7 }} [bold]red'


def write(folder, utterances, scenes=6, **header):
    folder.mkdir()
    objects = [
        {"id": name, "rgb": rgb, "centroid": [100 + 200 * i, 240]}
        for i, (name, rgb) in enumerate(PAINTS.items())
    ]
    files = {
        "recording.json": [{"format": 1, **header}],
        "scenes.jsonl": [
            {"id": f"s{i}", "size": [640, 480], "objects": objects} for i in range(scenes)
        ],
        "utterances.jsonl": utterances,
    }
    for name, lines in files.items():
        (folder / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


@pytest.fixture
def recording(tmp_path):
    """Eighteen true requests, one wrongly labelled, one of a missed object, one with no target."""
    lines = [
        {
            "scene": f"s{i}",
            "text": f"the {name} one",
            "target": {"object": name},
            "speaker": f"p{i % 3}",
        }
        for i in range(6)
        for name in PAINTS
    ]
    lines += [
        {
            "scene": "s0",
            "text": MARKUP,
            "target": {"object": "blue"},
            "speaker": "<b>p3",
            "room": "@home",
        },
        {"scene": "s1", "text": "the red one", "target": {"point": [5, 5]}, "speaker": "p0"},
        {"scene": "s2", "text": "the green one", "speaker": "p0"},
    ]
    return write(tmp_path / "talk", lines, title="<i>Talk</i>")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_replay_answers_every_utterance_in_order(cli, recording):
    lines = cli("replay", recording, "--json").lines
    assert [line["ranking"][0]["id"] for line in lines[:18]] == list(PAINTS) * 6
    assert [line.get("correct") for line in lines[17:]] == [True, False, False, None]
    assert (lines[-1]["scene"], lines[-1]["text"], lines[-1]["status"]) == (
        "s2",
        "the green one",
        "ok",
    )
    assert "18 of 20 targets" in cli("replay", recording).out


def test_evaluate_counts_targets_and_a_missed_one_is_wrong(cli, recording):
    (result,) = cli("evaluate", recording, "--json", "--by", "speaker").lines
    assert (result["n"], result["accuracy"]) == (20, 0.9)
    assert result["interval"][0] < 0.9 < result["interval"][1]
    assert result["errors"]["perception"] == 1
    assert result["by"]["speaker"]["p1"]["accuracy"] == 1


def test_provenance_names_the_folds_and_follows_the_data(cli, recording):
    def provenance():
        (result,) = cli("evaluate", recording, "--folds", "speaker", "--seed", 4, "--json").lines
        return result["provenance"]

    before = provenance()
    assert before["folds"] == [["<b>p3"], ["p0"], ["p1"], ["p2"]]
    assert before["seed"] == 4 and before["settings"]["folds"] == "speaker"
    with (recording / "utterances.jsonl").open("a") as file:
        file.write('{"scene": "s0", "text": "blue", "speaker": "p0"}\n')
    assert provenance()["data_hash"] != before["data_hash"]


def test_a_second_lexicon_is_compared_on_the_same_utterances(cli, recording, tmp_path):
    Lexicon.empty().save(tmp_path / "empty.json")
    (result,) = cli("evaluate", recording, "--compare", tmp_path / "empty.json", "--json").lines
    (alone,) = cli("evaluate", recording, "--lexicon", tmp_path / "empty.json", "--json").lines
    assert result["comparison"]["difference"] == pytest.approx(0.9 - alone["accuracy"])
    assert result["comparison"]["p"] == pytest.approx(2 / 2**6)  # better in each of six scenes


def test_the_report_is_self_contained_and_users_text_stays_text(cli, recording, tmp_path):
    report, rows = tmp_path / "report.html", tmp_path / "rows.csv"
    assert cli("evaluate", recording, "--report", report, "--csv", rows).code == 0
    page = Page(report)
    assert all(re.match("data:|#", address) for address in page.addresses)
    assert "script" not in page.tags
    for shown in (
        MARKUP,
        "<i>Talk</i>",
        "<b>p3",
        "90.0%",
        "Words-as-classifiers",
        "Learning curve",
    ):
        assert shown in page.text
    with rows.open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [row["correct"] for row in table] == ["1"] * 18 + ["0"] * 2
    assert (table[18]["text"], table[18]["room"]) == ("'" + MARKUP, "'@home")


def test_the_report_says_whose_wins_it_counts_and_lists_only_words_that_were_said(cli, tmp_path):
    lines = [{"scene": "s0", "text": f"the {n} one", "target": {"object": n}} for n in PAINTS]
    empty, report = tmp_path / "empty.json", tmp_path / "report.html"
    Lexicon.empty().save(empty)
    cli("evaluate", write(tmp_path / "talk", lines), "--compare", empty, "--report", report)
    html = report.read_text(encoding="utf-8")
    # A lexicon with no words ranks one object first whatever is said, and so is wrong twice.
    head, row = re.search(
        r"<th>baseline</th>(.*?)<th>empty.json</th>(.*?)</tr>", html, re.S
    ).groups()
    cells = dict(zip(re.findall("<th>(.*?)<", head), re.findall("<td.*?>(.*?)<", row), strict=True))
    assert (cells["baseline alone wrong"], cells["baseline alone right"]) == ("2", "0")
    table = html.partition('id="words"')[2].partition("</section>")[0]
    assert {"the", "one"} <= set(re.findall("<bdi>(.*?)<", table)) <= {*PAINTS, "the", "one"}


def test_a_workbook_is_marked_and_read_back(cli, recording, tmp_path):
    path = tmp_path / "marks.xlsx"
    assert cli("evaluate", recording, "--sheet", path).code == 0
    book = openpyxl.load_workbook(path)
    rows = list(book.active.iter_rows(min_row=2))
    assert all(row[3].value == row[4].value for row in rows if row[3].value in PAINTS)
    assert {row[2].data_type for row in rows if row[2].value == MARKUP} == {"s"}
    assert len(book.active._images) == len(rows)
    for row, mark in zip(rows, ["yes", "yes", "no", "yes"], strict=False):
        row[6].value = mark
    book.save(path)

    again = cli("evaluate", recording, "--sheet", path)
    assert again.code == 2 and "may hold marks" in again.err
    (result,) = cli("evaluate", recording, "--marks", path, "--json").lines
    assert (result["semantic_accuracy"], result["marks"]["unmarked"]) == (0.75, len(rows) - 4)


def test_a_recording_without_targets_gets_a_report_and_a_sheet(cli, tmp_path):
    talk = write(tmp_path / "talk", [{"scene": "s0", "text": MARKUP}])
    report, sheet = tmp_path / "report.html", tmp_path / "marks.csv"
    (result,) = cli("evaluate", talk, "--report", report, "--sheet", sheet, "--json").lines
    assert (result["n"], result["accuracy"]) == (0, None)
    assert "--sheet" in Page(report).text
    assert "\"'=1+1" in sheet.read_text(encoding="utf-8")
    pictures = Page(tmp_path / "marks.pictures.html")
    assert MARKUP in pictures.text and "script" not in pictures.tags


def test_the_truth_judges_each_words_choice(cli, tmp_path):
    talk = write(
        tmp_path / "talk", [{"scene": "s0", "text": t} for t in ("red", "red", "blue", "zibble")], 1
    )
    scene = json.loads((talk / "scenes.jsonl").read_text())
    # The truth says that the blue-looking object is something else.
    scene["truth"] = [
        {"box": ["80", "220", "40", "40"], "color": "Red."},
        {"box": [280, 220, 40, 40], "color": "blue"},
        {"box": [480, 220, 40, 40], "color": "zibble"},
    ]
    (talk / "scenes.jsonl").write_text(json.dumps(scene) + "\n")
    (result,) = cli("evaluate", talk, "--json").lines
    assert result["association_share"] == result["semantic_accuracy"] == pytest.approx(2 / 3)


def test_ctrl_c_while_writing_keeps_the_earlier_report(cli, recording, tmp_path, monkeypatch):
    def interrupted(path, text, **_):
        path.write_bytes(text[:100].encode())
        raise KeyboardInterrupt

    report = tmp_path / "report.html"
    report.write_text("earlier")
    (recording / "utterances.jsonl").write_text("")
    monkeypatch.setattr(Path, "write_text", interrupted)
    assert cli("evaluate", recording, "--report", report).code == 130
    assert report.read_text() == "earlier"
    assert set(tmp_path.iterdir()) == {recording, report}


def test_an_empty_recording_and_an_empty_table_are_results(cli, tmp_path):
    talk = write(tmp_path / "talk", [])
    assert cli("replay", talk, "--json").lines == []
    assert cli("evaluate", talk, "--report", tmp_path / "none.html", "--json").lines[0]["n"] == 0
    (talk / "scenes.jsonl").write_text('{"id": "s0", "objects": []}\n')
    (talk / "utterances.jsonl").write_text(
        '{"scene": "s0", "text": "red", "target": {"point": [9, 9]}}\n'
    )
    (result,) = cli("evaluate", talk, "--report", tmp_path / "bare.html", "--json").lines
    assert (result["n"], result["accuracy"]) == (1, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--folds", "2", "--lexicon", "mine.json"], "--compare"),
        (["--report", "out", "--csv", "out"], "named twice"),
        (["--sheet", "marks.pdf"], ".xlsx or .csv"),
        (["--marks", "absent.csv"], "no such file"),
        (["--by", "mood"], "--by mood"),
    ],
)
def test_bad_options_exit_2_with_the_cause(cli, recording, options, cause):
    result = cli("evaluate", recording, *options)
    assert result.code == 2 and cause in result.err


def test_no_output_replaces_a_part_of_the_recording(cli, recording):
    before = (recording / "utterances.jsonl").read_bytes()
    result = cli("evaluate", recording, "--csv", recording / "utterances.jsonl")
    assert result.code == 2 and "part of the recording" in result.err
    assert (recording / "utterances.jsonl").read_bytes() == before
    assert cli("evaluate", recording, "--csv", recording / "rows.csv").code == 0


@pytest.mark.parametrize("command", ["replay", "evaluate", "check"])
def test_an_utterance_of_too_many_words_is_refused_with_its_line(cli, tmp_path, command):
    talk = write(tmp_path / "talk", [{"scene": "s0", "text": "red " * n} for n in (400, 401)])
    result = cli(command, talk)
    assert result.code == 2
    assert "utterances.jsonl, line 2: 401 words" in result.out + result.err


def test_sound_that_the_lexicon_cannot_hear_is_named(cli):
    result = cli("replay", Path(__file__).parents[2] / "fixtures" / "format1" / "recording")
    assert result.code == 2 and "u4.wav" in result.err and "--transcribe" in result.err


@pytest.mark.slow
def test_the_shipped_recording_teaches_its_words_without_targets(cli):
    options = ["--folds", 2, "--no-targets", "--from-scratch", "--json"]
    (result,) = cli("evaluate", BLOCKS, *options).lines
    assert result["provenance"]["simulated"] and result["n"] == 36
    assert result["accuracy"] > 0.85 and result["semantic_accuracy"] > 0.9
    assert sum(word["group"] == word["expected_group"] for word in result["content_words"]) >= 13


def test_a_small_demo_carries_out_an_instruction_and_writes_its_files(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("grounding.evaluation._demo.LESSONS", 4)
    monkeypatch.setattr("grounding.evaluation._demo.REQUESTS", 2)
    result = cli("demo", "--out", tmp_path)
    assert result.code == 0 and re.search(r"Accuracy [\d.]+% of 6", result.out)
    assert "1. put 0 on 2\n  2. put 1 at" in result.out
    assert {path.name for path in tmp_path.iterdir()} == {
        "instruction.png",
        "lexicon.json",
        "report.html",
        "scene.png",
    }


@pytest.mark.slow
def test_the_demo_learns_answers_and_reports_from_any_folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli("demo")
    assert result.code == 0
    assert float(re.search(r"Accuracy ([\d.]+)% of 90", result.out)[1]) >= 90
    page = Page(tmp_path / "grounding-demo" / "report.html")
    assert "simulated" in page.text
    assert sum(address.startswith("data:image/png") for address in page.addresses) >= 14
    assert Lexicon.load(tmp_path / "grounding-demo" / "lexicon.json").group_of("red") == "hsi"
