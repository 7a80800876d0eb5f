"""Scoring sets of objects and destinations, and the results as rows and as charts."""

from xml.etree import ElementTree

import pandas as pd
import pytest

import grounding
from grounding import Recording
from grounding.listener import Candidate, Destination, Resolution

OBJECTS = [
    {"id": name, "centroid": [x, 100], "box": [x - 20, 80, 40, 40], "rgb": [200, 30, 30]}
    for name, x in {"a": 100, "b": 200, "c": 300}.items()
]
A, B, C = ({"object": name} for name in "abc")
THERE = {"target": A, "destination": {"point": [400, 300]}}
# What was meant; the answer's status, referents and destination; carried out; wrongly ok.
CASES = [
    ({"target": A}, ("ok", "a", None), 1, 0),
    ({"target": A}, ("ok", "ab", None), 0, 1),
    ({"target": A}, ("ambiguous", "a", None), 0, 0),
    ({"targets": [A, B]}, ("ok", "ba", None), 1, 0),
    ({"targets": [A, B]}, ("ok", "a", None), 0, 1),
    ({"targets": [A, {"point": [9, 400]}]}, ("ok", "a", None), 0, 1),  # one was not perceived
    (THERE, ("ok", "a", Destination((412, 316))), 1, 0),
    (THERE, ("ok", "a", Destination((412, 317))), 0, 1),
    (THERE, ("ok", "b", Destination((400, 300))), 0, 1),
    (THERE, ("ok", "a", None), 0, 1),
    (THERE, ("ambiguous", "a", Destination((400, 300))), 0, 0),
    ({"target": A, "destination": C}, ("ok", "a", Destination((300, 100), "c")), 1, 0),
    ({"targets": []}, ("none", "a", None), None, 0),
    ({"targets": []}, ("ok", "a", None), None, 1),
]


@pytest.fixture
def recording(tmp_path, monkeypatch):
    """Each text is the number of its case, whose answer any lexicon then gives."""

    def answer(_, scene, text, *__):
        status, ids, destination = CASES[int(text.split()[0])][1]
        ranking = [Candidate(each, None, None, 0.4) for each in ids]
        return Resolution(status, ranking, referents=list(ids), destination=destination)

    monkeypatch.setattr("grounding.lexicon._lexicon.resolve", answer)
    with Recording.create(tmp_path / "moves").writer(durable=False) as writer:
        scene = writer.add_scene(objects=OBJECTS, size=(640, 480))
        for number, (meant, *_) in enumerate(CASES):
            writer.add_utterance(scene, f"{number} red", **meant, **{"../kind": next(iter(meant))})
    return tmp_path / "moves"


def test_a_request_is_carried_out_with_exactly_the_objects_and_within_half_a_width(recording):
    result = grounding.evaluate(recording)
    rows, figures = result.rows(), result.to_dict()

    assert [(row["carried_out"], row["wrong_ok"]) for row in rows] == [case[2:] for case in CASES]
    assert (figures["requests"], figures["carried_out"], figures["wrong_ok"]) == (
        14,
        4 / 12,
        7 / 14,
    )
    assert (figures["destinations"], figures["destination_accuracy"]) == (6, 3 / 6)
    assert figures["set_accuracy"] == 8 / 12
    assert (figures["n"], figures["accuracy"]) == (9, 8 / 9)  # of those with one target


def test_pandas_takes_the_rows_as_they_are(recording):
    result = grounding.evaluate(recording)
    means = pd.DataFrame(result.rows())[["correct", "carried_out", "wrong_ok"]].mean()
    assert list(means) == pytest.approx([8 / 9, 4 / 12, 7 / 14])


@pytest.mark.slow
def test_the_report_and_the_charts_show_instructions(cli, recording, tmp_path):
    report, folder = tmp_path / "report.html", tmp_path / "charts"
    outcome = cli("evaluate", recording, "--report", report, "--charts", folder, "--by", "../kind")
    cli("evaluate", recording, "--charts", folder, "--chart-format", "svg")

    assert "carried out 33.3%, wrongly ok 50.0%" in outcome.out
    assert "33.3%" in report.read_text(encoding="utf-8").partition('id="instructions"')[2]
    for name in "accuracy", "calibration", "instructions", "by-kind", "field-red":
        pdf = (folder / f"{name}.pdf").read_bytes()
        assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf
        assert ElementTree.parse(folder / f"{name}.svg").getroot().tag.endswith("svg")
    assert cli("evaluate", recording, "--charts", report).code == 2
