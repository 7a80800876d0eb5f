"""Accuracy stays within a point of what release 0.1.0 scored on the same splits.

The splits are smaller than those of docs/figures.md, so that they can run on every change.
"""

import json
import shutil

import pytest

from grounding.simulation import Language

MARGIN = 0.01  # a point of accuracy
RELEASED = {  # by these same tests, with commit 6fd54eb on the path
    "pentomino": 0.6795,
    "tabletop": 0.583,
    "tabletop, built in": 0.537,
    "colors-in-context": 0.8783,
    "simulated": 0.9944,
}
SEED = 9300  # no lexicon was learned, and no constant chosen, with seeds from here on


def holds(name, *results):
    accuracy = sum(each["accuracy"] * each["n"] for each in results) / sum(e["n"] for e in results)
    print(f"{name}: {accuracy:.4f}")
    assert accuracy >= RELEASED[name] - MARGIN


def part(recording, folder, keep):
    """A copy of the recording with the utterances for which `keep(index, utterance)` is true."""
    shutil.copytree(recording, folder, copy_function=shutil.copyfile)
    lines = (recording / "utterances.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    kept = (line for index, line in enumerate(lines) if keep(index, json.loads(line)))
    (folder / "utterances.jsonl").write_text("".join(kept), encoding="utf-8")
    return folder


@pytest.fixture
def trained(cli, tmp_path):
    """What `evaluate` says of one recording after learning from another."""

    def run(taught, tested):
        assert cli("learn", taught, "-o", tmp_path / "learned.json").code == 0
        return cli("evaluate", tested, "--lexicon", tmp_path / "learned.json", "--json").lines[0]

    return run


@pytest.fixture
def both_ways(trained, tmp_path):
    """Split a recording by the values of one key, and score each half after learning the other."""

    def run(recording, key, values):
        first = part(recording, tmp_path / "first", lambda _, said: said[key] in values)
        second = part(recording, tmp_path / "second", lambda _, said: said[key] not in values)
        return trained(first, second), trained(second, first)

    return run


def test_german_descriptions_by_other_speakers(data, both_ways):
    holds("pentomino", *both_ways(data / "pentomino", "speaker", {"r1", "r3", "r8", "r9"}))


def test_instructions_on_other_tables(data, both_ways):
    holds("tabletop", *both_ways(data / "tabletop", "scene", {"01", "04", "06", "09", "13"}))


def test_instructions_with_no_training(data, cli):
    holds("tabletop, built in", *cli("evaluate", data / "tabletop", "--json").lines)


def test_colours_described_by_other_speakers(data, trained, tmp_path):
    train, dev = (
        part(data / "colors-in-context" / name, tmp_path / name, lambda index, _: index % 4 == 0)
        for name in ("train", "dev")
    )
    holds("colors-in-context", trained(train, dev))


@pytest.mark.slow
def test_invented_words_are_learned_from_simulated_pixels_without_targets(cli, tmp_path):
    world = ["--invented", "--seed", SEED]
    cli("simulate", "-o", tmp_path / "lessons", "--scenes", 120, "--requests", 0, *world)
    cli("simulate", "-o", tmp_path / "requests", "--scenes", 0, "--requests", 60, *world)
    lexicon = tmp_path / "learned.json"
    (table,) = cli("learn", tmp_path / "lessons", "-o", lexicon, "--no-targets", "--json").lines
    grounded = {row["word"]: row["group"] for row in table["words"] if row["group"]}
    assert grounded == Language.invented(SEED).content_words
    holds(
        "simulated", *cli("evaluate", tmp_path / "requests", "--lexicon", lexicon, "--json").lines
    )
