"""Colors in Context: a person describes one of three colour patches to another."""

import colorsys
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.prepare._files import Json, table_rows, write_recording
from benchmarks.prepare._git import Clones

_HLS_RANGES = {"H": 360, "L": 100, "S": 100}
_MANDARIN_SPEAKER = "演说者"
_MANDARIN_SPLITS = ("train", "train", "train", "dev", "test")  # games are dealt in order of id
_PATCHES = ("click", "alt1", "alt2")

Round = tuple[Json, Json]  # a scene and its utterance


def colors_in_context(clones: Clones, out: Path) -> None:
    """Monroe, Hawkins, Goodman and Potts (2017), in the paper's split."""
    repository = clones["forkunited/ltprg"]
    games = repository.export("examples/games/csv/color")
    parts = json.loads(repository.read("examples/games/splits/color_game_34_33_33"))["parts"]
    for split in "train", "dev":
        rounds = [each for game in parts[split] for each in _english_rounds(games, game)]
        _write(out / "colors-in-context" / split, rounds, f"Colors in Context, {split}", "en")


def _english_rounds(games: Path, game: str) -> Iterator[Round]:
    states, messages, clicks = (
        table_rows((games / kind / game).read_text("utf-8"))
        for kind in ("state", "utterance", "action")
    )
    won = {row["roundNum"]: row["outcome"] == "true" for row in clicks}
    for turn, row in {row["roundNum"]: row for row in states}.items():
        lines = [
            message["contents"]
            for message in messages
            if message["roundNum"] == turn and message["sender"] == "speaker"
        ]
        if lines:
            patches = [_rgb(row, f"l{{}}_{i}") for i in range(3)]
            text, target = ". ".join(lines), row["lTargetIndex"]
            yield _round(game, row, patches, text, target, won[turn])


def colors_mandarin(clones: Clones, out: Path) -> None:
    """The same game in Mandarin (Monroe, Hu, Jong and Potts 2018)."""
    repository = clones["futurulus/colors-in-context"]
    messages, clicks = (
        table_rows(repository.read(f"languageAnalysis/{name}.csv").decode())
        for name in (
            "data_input_cleaned/colorReferenceMessageChinese_filtered",
            "data_input_raw/colorReferenceClicksChinese",
        )
    )
    said = defaultdict(list)
    for message in messages:
        if message["sender"] == _MANDARIN_SPEAKER:
            said[message["gameid"], message["roundNum"]].append(message["contents"])
    played = {key: row for row in clicks if (key := (row["gameid"], row["roundNum"])) in said}
    numbers = {game: number for number, game in enumerate(sorted({game for game, _ in played}))}
    for split in "train", "dev":
        rounds = [
            _mandarin_round(f"g{numbers[game]}", row, "。".join(said[game, turn]))
            for (game, turn), row in played.items()
            if _MANDARIN_SPLITS[numbers[game] % len(_MANDARIN_SPLITS)] == split
        ]
        title = f"Colors in Context, Mandarin, {split}"
        _write(out / "colors-mandarin" / split, rounds, title, "zh")


def _mandarin_round(game: str, row: dict[str, str], text: str) -> Round:
    shown = sorted(_PATCHES, key=lambda patch: row[f"{patch}LocL"])  # as the listener saw them
    patches = [_rgb(row, f"{patch}Col{{}}") for patch in shown]
    target = [row[f"{patch}Status"] for patch in shown].index("target")
    return _round(game, row, patches, text, str(target), row["outcome"] == "true")


def _rgb(row: dict[str, str], column: str) -> list[int]:
    """The colour in the three columns that are named so, with H, L and S for the braces."""
    hls = (float(row[column.format(letter)]) / top for letter, top in _HLS_RANGES.items())
    return [round(255 * value) for value in colorsys.hls_to_rgb(*hls)]


def _round(
    game: str, row: dict[str, str], patches: list[list[int]], text: str, target: str, won: bool
) -> Round:
    name = f"{game}/{row['roundNum']}"
    objects = [{"id": str(i), "rgb": rgb} for i, rgb in enumerate(patches)]
    utterance = {
        "scene": name,
        "speaker": game,
        "text": text,
        "target": {"object": target},
        "condition": row["condition"],
        "human_accuracy": int(won),
    }
    return {"id": name, "objects": objects}, utterance


def _write(folder: Path, rounds: list[Round], title: str, language: str) -> None:
    scenes, utterances = ([each[part] for each in rounds] for part in (0, 1))
    write_recording(folder, scenes, utterances, title=title, language=language)
