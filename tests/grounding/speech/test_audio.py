import io

import numpy as np
import pytest
import soundfile

from grounding._errors import InputError
from grounding.speech import read_audio
from grounding.speech._audio import has_speech

FORMATS = ["WAV", "FLAC", "OGG", "MP3"]


def encoded(samples, rate, format="WAV", subtype=None):
    stream = io.BytesIO()
    soundfile.write(stream, samples, rate, subtype, format=format)
    return stream.getvalue()


def tone(seconds, rate, hertz=440):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (22050, 1), (48000, 2)])
def test_every_format_rate_and_channel_count_gives_the_same_sound(format, rate, channels):
    samples = read_audio(encoded(np.tile(tone(1, rate), (channels, 1)).T, rate, format))
    assert len(samples) == 16000
    assert np.abs(np.fft.rfft(samples)).argmax() == 440
    assert samples.std() == pytest.approx(0.5 / np.sqrt(2), rel=0.05)


@pytest.mark.parametrize("format", FORMATS)
def test_a_cut_off_file_is_refused_by_name(format, tmp_path):
    whole = encoded(np.random.default_rng(0).normal(0, 0.1, 80000), 16000, format)
    path = tmp_path / f"half.{format}"
    path.write_bytes(whole[: len(whole) * 2 // 3])
    with pytest.raises(InputError, match=rf"half\.{format}: is cut off"):
        read_audio(path)


@pytest.mark.parametrize("gains", [(0, 1), (1, -1)])
def test_a_dead_or_inverted_channel_takes_nothing_away(gains):
    samples = read_audio(encoded(np.outer(tone(1, 16000), gains), 16000))
    assert samples == pytest.approx(tone(1, 16000), abs=1e-4)


def test_a_flac_written_to_a_pipe_is_said_to_lack_its_length():
    whole = encoded(tone(1, 16000), 16000, "FLAC")
    with pytest.raises(InputError, match="does not state its length"):
        read_audio(whole[:22] + bytes(4) + whole[26:])


def test_a_wav_written_to_a_pipe_is_not_taken_for_cut_off():
    whole = encoded(tone(1, 16000), 16000)
    assert len(read_audio(whole[:40] + b"\xff\xff\xff\xff" + whole[44:])) == 16000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (encoded(np.zeros(0), 8000), "is empty"),
        (b"pick up the red cube", "not WAV, FLAC, OGG or MP3"),
        (encoded(np.zeros(61 * 8000), 8000, "FLAC"), "longer than 60 s"),
        (encoded(np.full(100, np.nan), 8000, subtype="FLOAT"), "not numbers"),
    ],
    ids=["no bytes", "no samples", "text", "too long", "not a number"],
)
def test_unusable_audio_gets_its_own_message(content, message):
    with pytest.raises(InputError, match=message):
        read_audio(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.wav: cannot be read"):
        read_audio(tmp_path / "gone.wav")


NOISE = np.random.default_rng(0).normal(0, 1, 32000)
NOT_SPEECH = {
    "zeros": np.zeros(32000),
    "a moment": NOISE[:100],
    "hiss": 0.1 * NOISE,
    "hiss after a muted start": np.r_[np.zeros(4000), 0.01 * NOISE],
    "hum": sum(tone(2, 16000, hertz) for hertz in (50, 150, 250, 350)) / 10 + 0.001 * NOISE,
    "a rustle": NOISE * np.r_[np.full(12000, 0.001), np.full(8000, 0.2), np.full(12000, 0.001)],
    "clicks": 0.001 * NOISE + (np.arange(32000) % 9000 == 500),
}


@pytest.mark.parametrize("name", NOT_SPEECH)
def test_what_is_not_speech_is_told_apart(name):
    assert not has_speech(NOT_SPEECH[name].astype(np.float32), 16000)


def test_quiet_speech_in_noise_is_speech(speak, tmp_path):
    word = read_audio(speak(tmp_path / "word.wav", "ai", gain=0.05))
    assert has_speech(np.pad(word, 8000) + 0.0003 * NOISE[: len(word) + 16000], 16000)
