"""Spoken words beside typed ones: python -m benchmarks.speech [digits|fluent|whisper|scaling].

The scenes are simulated. `fluent` and `whisper` need the package piper-tts, and `whisper` also
the whisper extra and espeak-ng.
"""

import argparse
import resource
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import combinations
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from benchmarks.speech_corpora import (
    PIPER_VOICES,
    Spoken,
    bare_remarks,
    bare_requests,
    digit_voices,
    in_digits,
    synthesized,
)
from grounding._example import Example
from grounding.cli._output import print_table
from grounding.lexicon import Lexicon, learn_examples
from grounding.simulation import lessons, requests, to_examples
from grounding.speech import Transcriber, hear, learn_spoken, with_text
from grounding.speech._discovery import discover
from grounding.speech._vocabulary import Vocabulary, read_sound

REQUESTS = 200
TAUGHT_TAKES, UNHEARD_TAKES = range(20), range(20, 30)

learn = partial(learn_examples, language="und", from_scratch=True, targets=False)


def accuracy(lexicon: Lexicon, examples: list[Example]) -> float:
    """The percentage of first-ranked objects that are the target. Hearing nothing is wrong."""
    return 100 * np.mean(
        [
            bool(each.text)
            and each.target is not None
            and lexicon.resolve(each.scene, each.text).ranking[0].id
            == each.scene.objects[each.target].id
            for each in examples
        ]
    )


def spoken_accuracy(lexicon: Lexicon, spoken: list[Spoken]) -> float:
    return accuracy(lexicon, with_text([each.example for each in spoken], lexicon))


def purity(vocabulary: Vocabulary, spoken: list[Spoken]) -> float:
    """The percentage of spotted words whose middle lies in their cluster's commonest true word."""
    truths = defaultdict(Counter)
    sounds = [read_sound(each.example.audio) for each in spoken]
    spotted = vocabulary.spot([sound for sound in sounds if sound])
    heard = (each for each, sound in zip(spoken, sounds, strict=True) if sound)
    for said, words in zip(heard, spotted, strict=True):
        for word in words:
            place = np.searchsorted(said.ends[:-1], (word.start + word.end) / 2)
            truths[word.word][said.text.split()[place]] += 1
    commonest = sum(max(counts.values()) for counts in truths.values())
    return 100 * commonest / sum(counts.total() for counts in truths.values())


def digits(options: argparse.Namespace) -> None:
    voices, rows = digit_voices(), []
    pairs = list(combinations(voices, 2))[: options.pairs]
    remarks = bare_remarks(options.seed, options.mention)
    asked = bare_requests(options.seed, REQUESTS)
    typed = accuracy(learn(remarks), asked)
    for seed, pair in enumerate(pairs, len(pairs) * options.seed):
        with TemporaryDirectory() as folder:
            others = [voice for voice in voices if voice not in pair]
            taught = in_digits(remarks, list(pair), TAUGHT_TAKES, Path(folder, "taught"), seed)
            lexicon = learn_spoken([each.example for each in taught], learn)
            takes = in_digits(asked, list(pair), UNHEARD_TAKES, Path(folder, "takes"), seed)
            strangers = in_digits(asked, others, UNHEARD_TAKES, Path(folder, "voices"), seed)
            vocabulary = Vocabulary.from_dict(lexicon.sounds)
            clusters = replace(vocabulary, names=list(map(str, range(len(vocabulary.names)))))
            rows.append(
                [
                    len(vocabulary.names) - 1,
                    purity(clusters, taught),
                    len(set(vocabulary.names)) - 1,
                    purity(vocabulary, taught),
                    spoken_accuracy(lexicon, takes),
                    spoken_accuracy(lexicon, strangers),
                    typed,
                ]
            )
    names = [*map(" + ".join, pairs), "mean"]
    print_table(
        ["voices", "clusters", "purity", "words", "purity", "new takes", "new voices", "typed"],
        (
            [name, *(f"{value:.1f}" for value in row)]
            for name, row in zip(names, [*rows, np.mean(rows, axis=0)], strict=True)
        ),
        f"Real voices, {len(remarks)} remarks, {REQUESTS} requests; percent, chance is 33",
    )


def fluent(options: argparse.Namespace) -> None:
    voices = list(PIPER_VOICES)
    taught = synthesized(to_examples(lessons(seed=options.seed), targets=False), voices)
    minutes = sum(soundfile.info(each.example.audio).duration for each in taught) / 60
    start = time.process_time()
    lexicon = learn_spoken([each.example for each in taught], learn)
    seconds = time.process_time() - start
    typed = learn([each.typed for each in taught])
    rows = []
    for kind in ("plain", "relational"):
        asked = to_examples(requests(REQUESTS // 2, kind, seed=options.seed))
        scores = (
            spoken_accuracy(lexicon, synthesized(asked, voices)),
            spoken_accuracy(lexicon, synthesized(asked, ["espeak"])),
            accuracy(typed, asked),
        )
        rows.append([kind, len(asked), *(f"{score:.1f}" for score in scores)])
    grounded = Counter(word.group for word in lexicon.words.values() if word.group)
    print_table(
        ["requests", "n", "same voices", "new voice (espeak-ng)", "typed"],
        rows,
        f"Fluent synthetic speech, {len(taught)} remarks; percent, chance is 33\n"
        f"{minutes:.1f} minutes of sound were learned in {seconds:.0f} CPU s\n"
        f"{len(lexicon.sounds['models']) - 1} clusters; grounded words: {dict(grounded)}",
    )


def whisper(options: argparse.Namespace) -> None:
    lexicon, transcriber, rows = Lexicon.builtin(), Transcriber(options.model), []
    for kind in ("plain", "relational"):
        asked = to_examples(requests(REQUESTS // 4, kind, seed=options.seed))
        for voices in (list(PIPER_VOICES), ["espeak"]):
            # As bytes, so that no stored transcript is used.
            files = [each.example.audio.read_bytes() for each in synthesized(asked, voices)]
            transcriber.load()
            start = time.process_time()
            texts = [hear(file, lexicon, transcriber=transcriber) for file in files]
            seconds = (time.process_time() - start) / len(files)
            heard = [replace(each, text=text) for each, text in zip(asked, texts, strict=True)]
            scores = (f"{accuracy(lexicon, examples):.1f}" for examples in (heard, asked))
            rows.append([kind, " + ".join(voices), len(asked), *scores, f"{seconds:.2f}"])
    print_table(
        ["requests", "voices", "n", "spoken", "typed", "CPU s a request"],
        rows,
        f"Through {options.model}, with the built-in lexicon; percent",
    )


def measure_discovery(files: list[Path]) -> tuple[float, float, int]:
    """CPU seconds, peak megabytes and clusters, from reading the files to spotting their words."""
    start = time.process_time()
    sounds = [sound for file in files if (sound := read_sound(file))]
    models = discover(sounds, np.random.default_rng(0))
    models.decode([sound.frames for sound in sounds])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return time.process_time() - start, peak, len(models.templates) - 1


def scaling(options: argparse.Namespace) -> None:
    rows, before = [], None
    with TemporaryDirectory() as folder:
        remarks = bare_remarks(options.seed, mention=1) * 10
        spoken = in_digits(remarks, digit_voices(), range(30), Path(folder, "all"), options.seed)
        files = [each.example.audio for each in spoken]
        elapsed = np.cumsum([soundfile.info(file).duration for file in files]) / 60
        for minutes in (5, 10, 20, 40, 80):
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                enough = files[: np.searchsorted(elapsed, minutes) + 1]
                seconds, peak, clusters = fresh.submit(measure_discovery, enough).result()
            growth, before = f"{seconds / before:.1f}×" if before else "", seconds
            share = f"{seconds / 60 / minutes:.4f}"
            rows.append([minutes, clusters, f"{seconds:.1f}", share, growth, f"{peak:.0f}"])
    print_table(
        ["minutes", "clusters", "CPU s", "× real time", "growth", "peak MB"],
        rows,
        "Discovery on four real voices; comparing all pairs would grow 4× a row",
    )


def main() -> None:
    parts = {part.__name__: part for part in (digits, fluent, whisper, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, default="digits")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pairs", type=int, help="digits: only this many pairs of voices")
    parser.add_argument("--mention", type=float, default=0.6, help="digits: share of words said")
    parser.add_argument("--model", default="openai/whisper-tiny", help="whisper: name or folder")
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
