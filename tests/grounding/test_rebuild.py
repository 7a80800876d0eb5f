"""The fitted files that ship are what `grounding rebuild` would make of today's sources."""

from importlib import invalidate_caches
from itertools import count

import numpy as np
import pytest

import lux
from grounding._rebuild import FITTED, Settings
from grounding._stamps import code_digest, read_stamp
from sensors._scorer import Scorers

FIT = '''
from {package}.constants import STEPS

def fit(data):
    """Fit."""
    return sum(_step(data) for _ in range(STEPS))

def _step(data):
    return data * 0.5

def unused():
    return 1
'''
PACKAGES = (f"fitting_{number}" for number in count())


@pytest.mark.parametrize("name", FITTED)
def test_no_shipped_file_is_stale(name):
    assert not FITTED[name].changes(Settings()), f"run `grounding rebuild {name}`"


def test_the_colour_models_were_fitted_to_the_surveys_training_split(data, cli):
    survey = data / "munroe" / "train.csv.gz"
    assert cli("rebuild", "lux", "paper", "best", "--check", "--survey", survey).code == 0


@pytest.fixture
def digest_of(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def digest(fit=FIT, constants="STEPS = 3"):
        (folder := tmp_path / next(PACKAGES)).mkdir()
        (folder / "fit.py").write_text(fit.format(package=folder.name))
        (folder / "constants.py").write_text(constants)
        invalidate_caches()
        return code_digest((f"{folder.name}.fit:fit",), (folder.name,))

    return digest


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ('"""Fit."""', '"""Fit it well."""  # a comment', False),
        ("data * 0.5", "(\n        data * .50\n    )", False),
        ("def _step(data)", "def _step(data: float) -> float", False),
        ("    return data", "    data: float\n    return data", False),
        ("return 1", "return 2", False),
        ("0.5", "0.6", True),
        ("sum(", "max(", True),
        ("data * ", "data / ", True),
    ],
)
def test_only_what_a_fit_computes_counts_in_its_stamp(digest_of, old, new, counts):
    assert old in FIT
    assert (digest_of(FIT.replace(old, new)) != digest_of()) == counts


def test_a_constant_of_another_module_counts(digest_of):
    assert digest_of(constants="STEPS = 4") != digest_of()


def test_a_rebuilt_colour_model_opens_and_names_its_sources(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("lux._joint._STEPS", 5)
    survey, made = tmp_path / "survey.csv", tmp_path / "made.npz"
    survey.write_text("label,r,g,b\n" + "red,220,20,20\nblue,20,20,220\n" * 9)
    assert cli("rebuild", "lux", "--survey", survey, "-o", made, "--seed", 3).code == 0
    assert list(lux.load(made).labels) == ["blue", "red"]
    assert read_stamp(made) == FITTED["lux"].stamp(Settings(seed=3, survey=survey))
    result = cli("rebuild", "lux", "--check", "--survey", survey)
    assert (result.code, result.out) == (1, "lux: stale, by its survey\n")


def test_a_small_rebuild_of_perception_gives_scorers_of_the_shipped_cues(
    cli, tmp_path, monkeypatch
):
    small = {"PICTURES": 6, "_JOINING_PASSES": [(0, 6, 5)], "_ALONE_STEPS": 5, "_CONTEXT_STEPS": 5}
    for name, value in small.items():
        monkeypatch.setattr(f"sensors._fitting._fit.{name}", value)
    assert cli("rebuild", "perception", "-o", tmp_path / "made.npz").code == 0
    with (tmp_path / "made.npz").open("rb") as made, FITTED["perception"].path.open("rb") as ships:
        for new, old in zip(Scorers.read(made), Scorers.read(ships), strict=True):
            assert list(map(np.shape, new.layers)) == list(map(np.shape, old.layers))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name what to rebuild"),
        (["colours"], "name what to rebuild"),
        (["all"], "--survey"),
        (["lux", "--survey", "absent.csv"], "absent.csv"),
        (["lexicon", "perception", "-o", "one.json"], "one file"),
    ],
)
def test_what_cannot_be_rebuilt_is_refused_before_any_fit(cli, arguments, message):
    result = cli("rebuild", *arguments)
    assert result.code == 2 and message in result.err
