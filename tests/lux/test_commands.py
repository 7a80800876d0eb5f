import numpy as np
import pytest
from PIL import Image

import lux
from lux import _joint


@pytest.fixture
def tables(tmp_path, monkeypatch):
    monkeypatch.setattr(_joint, "_STEPS", 10)
    rows = [f"red,{200 + i},{i},{i}\n[b]$blue$,{i},{i},{200 + i}" for i in range(20)]
    for split in ("train", "test"):
        (tmp_path / f"{split}.csv").write_text("\n".join(["label,r,g,b", *rows, "rare,0,255,0"]))
    return tmp_path


@pytest.mark.parametrize("color", ["#008080", "0,128,128", "teal"])
def test_color_names_a_colour(cli, color):
    (line,) = cli("color", color, "--json").lines
    probabilities = [name["probability"] for name in line["names"]]
    assert line["names"][0]["label"] == "teal"
    assert probabilities == sorted(probabilities, reverse=True)


def test_color_describes_among_others_and_tests_a_description(cli):
    (line,) = cli("color", "navy", "--among", "blue", "--is", "pale orange", "--json").lines
    assert "navy" in line["description"] or "dark" in line["description"]
    assert line["is"]["pale orange"] < 0.01


def test_a_fitted_model_names_scores_and_draws(cli, tables):
    model = tables / "mine.npz"
    fitted = cli("lux", "fit", tables / "train.csv", "-o", model, "--min-count", 2, "--json")
    assert fitted.lines[0]["labels"] == 2
    assert "[b]$blue$" in cli("color", "blue", "--model", model, "--top", 1).out

    scored = cli("lux", "evaluate", tables / "test.csv", "--model", model, "--json").lines
    assert [line["model"] for line in scored] == [str(model), "HM", "GM"]
    assert (scored[0]["top1"], scored[0]["n"], scored[0]["unknown"]) == (1, 40, 1)
    printed = cli("lux", "evaluate", tables, "--model", model).out
    assert all(figure in printed for figure in ("39.55%", "13.61", "14.41", "14.14", "100.00%"))

    picture = tables / "red.png"
    assert cli("lux", "plot", "red", "--model", model, "--data", tables, "-o", picture).code == 0
    red, green, blue = np.asarray(Image.open(picture).convert("RGB")).reshape(-1, 3).T
    assert ((red > 180) & (green < 50) & (blue < 50)).sum() > 500


def test_a_composed_description_is_drawn_without_data():
    assert len(lux.plot("dusty plum").axes) == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["color", "tael"], "not a colour"),
        (["color", "teal", "--model", "bset"], "no such file"),
        (["lux", "fit", "absent.csv"], "absent.csv: No such file"),
        (["lux", "fit", "train.csv", "-o", "train.csv"], "ends in .npz"),
        (["lux", "fit", "train.csv", "--method", "magic"], "not a method"),
        (["lux", "fit", "train.csv", "--min-count", 99], "no label is said 99 times"),
        (["lux", "evaluate", ".", "--split", "dev"], "holds no dev.csv"),
        (["lux", "plot", "cube"], "not a colour description"),
        (["lux", "plot", "red", "-o", "red.doc"], "ends in .png"),
    ],
)
def test_bad_input_exits_2_with_its_cause(cli, tables, monkeypatch, arguments, cause):
    monkeypatch.chdir(tables)
    outcome = cli(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err
    assert len(list(tables.iterdir())) == 2
