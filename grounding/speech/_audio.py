"""Reading sound, and telling whether anyone speaks in it."""

import io
import os
import re
from pathlib import Path

import numpy as np
import soundfile
from numpy.fft import irfft, rfft, rfftfreq
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from grounding._errors import InputError

Audio = str | os.PathLike[str] | bytes
"""A WAV, FLAC, OGG or MP3 file: its path, or its content."""

Samples = NDArray[np.float32]
"""Mono sound from −1 to 1."""

RATE = 16_000  # Hz; what Whisper takes
MAX_SECONDS = 60  # one utterance is about one scene; anything longer is a whole session

_UNKNOWN_LENGTH = 0x7FFF_0000  # bytes; a WAV written to a pipe declares this much or more
_NO_LENGTH = "does not state its length; save it again, or as WAV"
_MP3_LENGTH_ERROR = 0.05  # share by which an MP3's length may be off, as it can be an estimate
_MP3_TAG_BYTES = 1024  # what may follow the sound

_SPEECH_BAND = (200, 3400)  # Hz; leaves out mains hum and hiss
_QUIETEST_SPEECH = -65.0  # dB of full scale
_SPEECH_RISE = 9.0  # dB above the background; steady noise wanders by about 3
_MUTED = -120.0  # dB of full scale
_PITCHES = (60, 400)  # Hz
_PITCH_WINDOW = 0.05  # s; three periods of the lowest pitch
_PERIODICITY = 0.22  # autocorrelation at the pitch; noise stays under it, a creaky voice just over
_SHORTEST_VOWEL = 0.04  # s


def read_audio(audio: Audio, rate: int = RATE) -> Samples:
    """Read one utterance as mono samples at `rate` Hz."""
    name = "the sound" if isinstance(audio, bytes) else os.fspath(audio)
    try:
        with io.BytesIO(audio) if isinstance(audio, bytes) else Path(audio).open("rb") as stream:
            if not stream.read(1):
                raise InputError(f"{name}: is empty")
            stream.seek(0)
            with soundfile.SoundFile(stream) as file:
                own_rate = file.samplerate
                if file.format == "FLAC" and file.frames > _UNKNOWN_LENGTH:
                    raise InputError(f"{name}: {_NO_LENGTH}")
                channels = file.read(MAX_SECONDS * own_rate + 1, "float32", always_2d=True)
                if len(channels) > MAX_SECONDS * own_rate:
                    raise InputError(
                        f"{name}: is longer than {MAX_SECONDS} s; split it into utterances"
                    )
                is_mp3 = file.format == "MP3"
                if _is_cut_off(file, len(channels)):
                    cause = f"is cut off after {len(channels) / own_rate:.1f} s"
                    raise InputError(f"{name}: {cause}" + f", or {_NO_LENGTH}" * is_mp3)
                # Without a header, a variable bit rate makes libsndfile guess a length and stop.
                if is_mp3 and len(stream.read()) > _MP3_TAG_BYTES:
                    raise InputError(f"{name}: {_NO_LENGTH}")
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror or error}") from error
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"{name}: is cut off, damaged, or not WAV, FLAC, OGG or MP3 ({error.error_string})"
        ) from error
    if not len(channels):
        raise InputError(f"{name}: is empty")
    if not np.isfinite(channels).all():
        raise InputError(f"{name}: is damaged: some samples are not numbers")
    # Not the mean: a balanced microphone in a stereo socket gives channels that cancel.
    return resample(channels[:, channels.var(axis=0).argmax()], own_rate, rate)


def _is_cut_off(file: soundfile.SoundFile, frames_read: int) -> bool:
    """libsndfile reads what there is of a short file, and remarks on it only in its log."""
    if sizes := re.search(r"^data : (\d+) \(should be (\d+)\)", file.extra_info, re.MULTILINE):
        return int(sizes[2]) < int(sizes[1]) < _UNKNOWN_LENGTH
    unfinished_ogg = "end-of-stream" in file.extra_info.lower()
    return unfinished_ogg or frames_read < (1 - _MP3_LENGTH_ERROR) * file.frames


def resample(samples: Samples, rate: int, new_rate: int) -> Samples:
    if rate == new_rate:
        return samples
    from scipy.signal import resample_poly  # slow to import

    return resample_poly(samples, new_rate, rate).astype(np.float32)


def wav_bytes(samples: Samples, rate: int, subtype: str = "PCM_16") -> bytes:
    stream = io.BytesIO()
    soundfile.write(stream, samples, rate, subtype, format="WAV")
    return stream.getvalue()


def has_speech(samples: Samples, rate: int) -> bool:
    """Whether a sound with a pitch rises above the background for as long as a vowel does.

    False for silence, steady noise, hum, knocks and rustling. It does not tell speech from music.
    """
    width, hop = round(_PITCH_WINDOW * rate), rate // 100
    if len(samples) < width:
        return False
    window = np.hanning(width).astype(np.float32)
    power = np.abs(rfft(sliding_window_view(samples, width)[::hop] * window, 2 * width)) ** 2
    hertz = rfftfreq(2 * width, 1 / rate)
    power[:, (hertz < _SPEECH_BAND[0]) | (hertz > _SPEECH_BAND[1])] = 0
    level = 10 * np.log10(power.sum(axis=1) * 2 / width**2 + 1e-20)
    unmuted = level[level > _MUTED]  # a microphone's muted lead-in is not the background
    if not len(unmuted):
        return False
    loud = level > max(np.percentile(unmuted, 3) + _SPEECH_RISE, _QUIETEST_SPEECH)
    # The root flattens the spectrum, so that a rumble's one resonance does not pass for a pitch.
    correlation = irfft(np.sqrt(power[loud]))
    lags = slice(rate // _PITCHES[1], rate // _PITCHES[0])
    voiced = correlation[:, lags].max(axis=1) > _PERIODICITY * correlation[:, 0]
    return bool(voiced.sum() * hop / rate >= _SHORTEST_VOWEL)
