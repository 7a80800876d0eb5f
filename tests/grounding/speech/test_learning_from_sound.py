import io
import json
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import soundfile

from grounding._errors import InputError
from grounding._example import Example
from grounding.lexicon import Lexicon, learn_examples
from grounding.speech import can_hear, clips, hear, learn_spoken, with_text
from grounding.speech._discovery import discover
from grounding.speech._vocabulary import Vocabulary, read_sound
from sensors import Scene, SceneObject

learn = partial(learn_examples, language="und", from_scratch=True)

COLORS = {"ai": (200, 30, 30), "ua": (30, 170, 50), "iu": (30, 50, 200)}
FILLERS = ("eo", "oe")
VOICES = ({"pitch": 110, "scale": 1.0}, {"pitch": 210, "scale": 1.25, "gain": 0.1})
THREE = Scene(tuple(SceneObject(id=word, rgb=rgb) for word, rgb in COLORS.items()))


@pytest.fixture(scope="module")
def remarks(speak, tmp_path_factory):
    """Two voices name the colour of a lone block, among fillers."""
    folder, rng, examples = tmp_path_factory.mktemp("remarks"), np.random.default_rng(0), []
    for number in range(120):
        color = str(rng.choice(list(COLORS)))
        text = " ".join(rng.permutation([color, *(f for f in FILLERS if rng.random() < 0.6)]))
        rgb = tuple((COLORS[color] + rng.integers(-20, 20, 3)).tolist())
        audio = speak(folder / f"{number}.wav", text, number, **VOICES[number % 2])
        examples.append(
            Example(f"s{number}", Scene((SceneObject(id="1", rgb=rgb),)), "", audio=audio)
        )
    return examples


@pytest.fixture(scope="module")
def lexicon(remarks, tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "spoken.json"
    learn_spoken(remarks, learn).save(path)
    return Lexicon.load(path)


@pytest.mark.parametrize("color", COLORS)
@pytest.mark.parametrize("voice", VOICES)
def test_a_new_take_at_another_rate_picks_its_colour(lexicon, speak, tmp_path, color, voice):
    audio = speak(tmp_path / "request.wav", f"eo {color}", 999, rate=44100, **voice)
    assert lexicon.resolve(THREE, hear(audio, lexicon)).ranking[0].id == color


def test_a_voice_higher_than_any_teachers_is_understood(lexicon, speak, tmp_path):
    for color in COLORS:
        audio = speak(tmp_path / "request.wav", color, 999, pitch=250, scale=1.47)
        assert lexicon.resolve(THREE, hear(audio, lexicon)).ranking[0].id == color


def test_the_colours_are_grounded_once_for_both_voices_and_the_fillers_never(lexicon):
    assert Counter(word.group for word in lexicon.words.values() if word.group) == {"hsi": 3}


def test_the_same_seed_gives_the_same_sounds(remarks, lexicon):
    assert learn_spoken(remarks, learn).sounds == lexicon.sounds


def test_a_words_clips_are_heard_as_that_word(lexicon):
    word = next(word.word for word in lexicon.words.values() if word.group)
    assert [hear(clip, lexicon) for clip in clips(lexicon, word)] == [word] * 3
    assert soundfile.info(io.BytesIO(clips(lexicon, word)[0])).subtype == "PCM_16"
    assert clips(lexicon, "red") == []


def test_silence_and_a_siren_are_heard_as_nothing(lexicon, tmp_path):
    siren = 0.3 * np.sin(np.cumsum(np.linspace(2000, 3500, 6000)) * 2 * np.pi / 8000)
    for samples in (np.zeros(8000), np.pad(siren, 4000) + 1e-4 * np.sin(np.arange(14000) ** 2)):
        soundfile.write(tmp_path / "sound.wav", samples, 8000)
        assert hear(tmp_path / "sound.wav", lexicon) == ""


def test_typed_utterances_are_learned_beside_spoken_ones_and_keep_their_text(remarks):
    reds = [each for each in remarks if each.scene.objects[0].rgb[0] > 150]
    mixed = [*remarks, *(replace(each, text="dax") for each in reds)]
    lexicon = learn_spoken(mixed, learn)
    assert lexicon.resolve(THREE, "dax").ranking[0].id == "ai"
    first, last = with_text([mixed[0], mixed[-1]], lexicon)
    assert first.text.startswith("w")
    assert last.text == "dax"


def test_too_little_sound_is_said_to_be_so(remarks):
    with pytest.raises(InputError, match="no sound recurs"):
        learn_spoken(remarks[:1], learn)


def test_a_lexicon_without_sounds_points_to_transcription(remarks):
    assert not can_hear(Lexicon.empty())
    with pytest.raises(InputError, match="--transcribe"):
        hear(remarks[0].audio, Lexicon.empty())


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "upgrade"), ({"models": []}, "damaged"), ({"covariance": "AAAA"}, "damaged")],
)
def test_newer_or_damaged_sounds_are_refused(lexicon, remarks, change, message):
    with pytest.raises(InputError, match=message):
        hear(remarks[0].audio, lexicon.with_sounds({**lexicon.sounds, **change}))


def test_sounds_stored_in_format_1_still_spot_their_words(speak, tmp_path):
    stored = json.loads(Path(__file__).with_name("sounds-format-1.json").read_text())
    audio = speak(tmp_path / "request.wav", "iu ai oe ua eo")
    assert hear(audio, Lexicon.empty().with_sounds(stored)) == "iu ai oe ua eo"


def test_digits_joined_without_pauses_fall_into_pure_clusters(data, tmp_path):
    rng, sounds, said = np.random.default_rng(0), [], []
    for number in range(160):
        digits, voice = rng.integers(10, size=3), ("jackson", "nicolas")[number % 2]
        files = [data / "digits" / f"{digit}_{voice}_{rng.integers(30)}.wav" for digit in digits]
        parts = [soundfile.read(file)[0] for file in files]
        soundfile.write(tmp_path / "remark.wav", np.concatenate(parts), 8000)
        sounds.append(read_sound(tmp_path / "remark.wav"))
        said.append(np.repeat(digits, [len(part) for part in parts]))
    models = discover(sounds, rng)
    clusters = defaultdict(Counter)
    spotted = Vocabulary(models, [str(k) for k in range(len(models.templates))]).spot(sounds)
    for truth, words in zip(said, spotted, strict=True):
        for word in words:
            clusters[word.word][truth[min((word.start + word.end) // 2, len(truth) - 1)]] += 1
    assert len(clusters) <= 40
    assert sum(max(counts.values()) for counts in clusters.values()) >= 0.9 * 3 * len(sounds)
    assert sum(counts.total() for counts in clusters.values()) <= 1.1 * 3 * len(sounds)
