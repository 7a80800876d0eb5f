"""Spoken versions of the simulated block experiment, for `benchmarks.speech`."""

import hashlib
import json
import subprocess
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import gettempdir

import numpy as np
import soundfile

from benchmarks._corpora import DATA
from grounding._example import Example
from grounding._files import replacing
from grounding.simulation import COLORS, SHAPES, SIZES, Saying, lessons, requests, to_examples

BLOCK_WORDS = (*SIZES, *COLORS, *SHAPES)
DIGITS_RATE = 8000
PIPER_VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
}
SYNTHESIZED = Path(gettempdir(), "grounding-benchmark-speech")  # kept from run to run


@dataclass(frozen=True)
class Spoken:
    """An example with only audio, and what its speaker said."""

    example: Example
    text: str
    ends: tuple[int, ...] = ()  # the sample at which each word ends, where that is known

    @property
    def typed(self) -> Example:
        return replace(self.example, text=self.text, audio=None)


def digit_voices() -> list[str]:
    return sorted({path.stem.split("_")[1] for path in (DATA / "digits").glob("*.wav")})


@cache
def bare_remarks(seed: int, mention: float) -> list[Example]:
    """480 remarks on 120 scenes, with no targets. Each word is said with the chance `mention`."""
    rng = np.random.default_rng(seed)

    def remark(blocks) -> Saying:
        target = int(rng.integers(len(blocks)))
        words = [word for word in blocks[target].words if rng.random() < mention]
        return Saying(" ".join(words), target) if words else remark(blocks)

    episodes = [
        replace(episode, sayings=tuple(remark(episode.blocks) for _ in episode.sayings))
        for episode in lessons(seed=seed)
    ]
    return to_examples(episodes, targets=False)


@cache
def bare_requests(seed: int, count: int) -> list[Example]:
    """Requests for one of three blocks, by one to three words that single it out."""
    episodes = []
    for episode in requests(count, seed=seed):
        text, target = episode.sayings[0].text, episode.sayings[0].target
        said = Saying(" ".join(word for word in text.split() if word in BLOCK_WORDS), target)
        episodes.append(replace(episode, sayings=(said,)))
    return to_examples(episodes)


def in_digits(
    examples: list[Example], voices: list[str], takes: range, folder: Path, seed: int
) -> list[Spoken]:
    """Say each word as a digit, chosen by `seed`, and join the clips with no pause."""
    rng = np.random.default_rng(seed)
    digits = dict(zip(BLOCK_WORDS, rng.permutation(10), strict=True))
    folder.mkdir(parents=True)
    spoken = []
    for number, example in enumerate(examples):
        voice, path = voices[number % len(voices)], folder / f"{number}.wav"
        names = [f"{digits[word]}_{voice}_{rng.choice(takes)}.wav" for word in example.text.split()]
        clips = [soundfile.read(DATA / "digits" / name)[0] for name in names]
        soundfile.write(path, np.concatenate(clips), DIGITS_RATE)
        ends = tuple(np.cumsum([len(clip) for clip in clips]))
        spoken.append(Spoken(replace(example, text="", audio=path), example.text, ends))
    return spoken


def synthesized(examples: list[Example], voices: list[str]) -> list[Spoken]:
    """Have the voices take turns at saying the texts. A voice is Piper's, or "espeak"."""
    spoken = []
    for number, example in enumerate(examples):
        voice = voices[number % len(voices)]
        # Piper never says a sentence the same way twice, so each utterance has its own file.
        key = hashlib.sha256(f"{example.scene_id} {number} {example.text}".encode()).hexdigest()
        path = SYNTHESIZED / f"{voice}-{key[:16]}.wav"
        if not path.exists():
            with replacing(path) as draft:
                _say(example.text, voice, draft)
        spoken.append(Spoken(replace(example, text="", audio=path), example.text))
    return spoken


def _say(text: str, voice: str, path: Path) -> None:
    if voice == "espeak":
        subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", path, text], check=True)
    else:
        chunks = list(_piper(voice).synthesize(text))
        samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
        soundfile.write(path, 0.7 * samples, chunks[0].sample_rate)


@cache
def _piper(voice: str):
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession, SessionOptions
    from piper import PiperConfig, PiperVoice

    model, settings = (
        hf_hub_download("rhasspy/piper-voices", PIPER_VOICES[voice] + end) for end in ("", ".json")
    )
    options = SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(Path(settings).read_text(encoding="utf-8")))
    return PiperVoice(session=InferenceSession(model, options), config=config)
