import colorsys
import gzip
import json

import numpy as np
import pytest
from scipy import stats

import lux
from lux._loading import read_responses

EXPECTED = [("blå", 0, 0, 255), ("dark teal", 0, 80, 80)]


def rows(responses):
    pairs = zip(responses.said, responses.rgb.tolist(), strict=True)
    return [(responses.labels[label], *rgb) for label, rgb in pairs]


@pytest.mark.parametrize(
    "text",
    [
        "label,r,g,b\nblå,0,0,255\ndark teal,0,80,80\n",
        "\ufeffLabel;R;G;B\r\nblå;0,0;0,0;255,0\r\nDark  Teal ;0;80;79,8\r\n",
        "My survey, 2024,,\n\nlabel,r,g,b,\n,,,\nblå,0,0,255,\n\ndark teal,0,80,80",
        "who\tBlue\tGreen\tRed\tColour name\n1\t255\t0\t0\tblå\n2\t80\t80\t0\tdark teal",
        "Hex,Ord\n#00f,blå\n005050,dark teal",
        'label, colour\nblå, "0,0,255"\n"dark\nteal", #005050',
        "color,r,g,b\nbla\u030a,0,0,255\ndark teal,0,80,80",
        "name,answer,r,g,b\nana,blå,0,0,255\nbo,NA,1,2,3\nana,dark teal,0,80,80",
        "id,name,hex\n1,blå,#00f\n2,dark teal,#005050",
        "blå,0,0,255\ndark teal,0,80,80",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "a.csv").write_bytes(text.encode())
    (tmp_path / "train.csv.gz").write_bytes(gzip.compress(text.encode()))
    assert rows(read_responses(tmp_path / "a.csv", "train")) == EXPECTED
    assert rows(read_responses(tmp_path, "train")) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"label,r,g,b\n", "no responses"),
        (b"label,x,y,z\nred,255,0,0", "line 1: expected a header"),
        (b"a,z,r,g,b\n1,red,255,0,0", "line 1: which of a, z is the label"),
        (b"speaker,r,g,b\n1,255,0,0", "line 1: no column is named label"),
        (b"label,r,g,b,r\nred,1,2,3,4", "two columns are named r"),
        (b"title\nlabel,r,g,b\n\nred,256,0,0", "line 4: .*'256'"),
        (b"label,r,g,b\nred,255,0", "line 2: expected 4 values, not 3"),
        (b"label,r,g,b\nred,254,5,0,0", "line 2: expected 4 values, not 5"),
        (b"label,r,g,b\n,255,0,0", "line 2: the label is empty"),
        (b'label,r,g,b\n"red,255,0,0\nblue",0,0,255', "line 2: a quotation mark"),
        (b"label,r,g,b\nred,0.9,0.1,0.1", "from 0 to 1"),
        (b"label,hex\nblue,123", "line 2: .*leading zeros"),
        (b"name,Wort,r,g,b\nana,rot,255,0,0", "which of name, wort is the label"),
    ],
)
def test_a_broken_table_gets_a_message_with_its_line_and_cause(content, message, tmp_path):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(lux.InputError, match=rf"a\.csv.*{message}"):
        lux.fit(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("name", "text"), [("a.json", "[1]"), ("a.json", "{}"), ("a.xml", "<LUX/>"), ("a.xml", "<")]
)
def test_other_files_are_not_taken_for_the_releases_parameters(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(lux.InputError, match="not the release's parameters"):
        lux.load(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "scale", "message"),
    [("", 2, "label 1 has no name"), ("red", None, "'red' has no number for scaleupper")],
)
def test_a_fault_in_the_releases_parameters_names_its_label(name, scale, message, tmp_path):
    dimension = {"mulower": 0, "muupper": 9, "shapelower": 2, "shapeupper": 2, "scalelower": 2}
    label = {"availability": 0.5, "hue_adjust": False}
    label["parameters"] = [dimension | {"scaleupper": scale}] * 3
    components = [{"name": name, "parameters": label}]
    (tmp_path / "a.json").write_text(json.dumps({"components": components}))
    with pytest.raises(lux.InputError, match=message):
        lux.load(tmp_path / "a.json")


@pytest.fixture(scope="module")
def authors(data):
    return lux.load(data / "munroe" / "authors-lux.json")


def test_the_releases_folder_holds_the_same_responses_as_the_table(data):
    released = rows(read_responses(data / "munroe" / "release-sample", "test"))
    melons = rows(read_responses(data / "munroe", "dev").with_labels(("melon",)))
    assert len(melons) == 17
    assert set(melons) < set(released)  # its test files hold the development split too
    assert read_responses(data / "munroe" / "release-sample", "train").counts.tolist() == [
        244,
        868,
        2912,
    ]


def test_the_releases_xml_gives_means_and_deviations(data):
    lower = lux.load(data / "munroe" / "release-sample" / "lux.xml").thresholds("fawn")["hue"][
        "lower"
    ]
    assert (lower["edge"], lower["scale_sd"]) == pytest.approx((37.203, 1.976), abs=1e-3)


def test_the_posterior_follows_the_papers_formula(data, authors):
    components = json.loads((data / "munroe" / "authors-lux.json").read_text())["components"]
    rgb = np.random.default_rng(0).integers(0, 256, (100, 3), dtype=np.uint8)
    hsv = np.array([colorsys.rgb_to_hsv(*color) for color in rgb / 255]) * (360, 100, 100)
    weights = []
    for label in (component["parameters"] for component in components):
        hue = (hsv[:, 0] + 180) % 360 - 180 if label["hue_adjust"] else hsv[:, 0]
        weight = label["availability"]
        for x, p in zip((hue, hsv[:, 1], hsv[:, 2]), label["parameters"], strict=True):
            weight *= stats.gamma.sf(p["mulower"] - x, p["shapelower"], scale=p["scalelower"])
            weight *= stats.gamma.sf(x - p["muupper"], p["shapeupper"], scale=p["scaleupper"])
        weights.append(weight)
    assert np.abs(authors.posterior(rgb) - (weights / np.sum(weights, axis=0)).T).max() < 1e-3


def test_the_authors_parameters_reproduce_the_papers_row(data, authors):
    scores = lux.evaluate({"authors": authors}, data / "munroe")["authors"]
    assert (scores.top1, scores.top5, scores.top10) == pytest.approx(
        (0.3955, 0.698, 0.8046), abs=2e-4
    )
    assert scores.perplexity == pytest.approx(13.61, abs=0.02)
    assert (scores.label_bits, scores.aic) == pytest.approx((2.05e6, 4.13e6), abs=0.01e6)
    assert (scores.n, scores.parameters) == (544_764, 15_751)
