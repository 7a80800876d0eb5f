"""What discovery hears of a sound: mel cepstra of the telephone band, without the long pauses."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.fft import dct, rfft
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from grounding.speech._audio import Samples

Frames = NDArray[np.float32]
"""A row for every 20 ms: cepstra, then their slopes."""

# Stored word models rest on these: a change to the frames needs a new format.
FEATURE_RATE = 8000  # Hz; every microphone and codec covers this band
FRAME_SAMPLES = 160  # 20 ms; two spectra are averaged, which halves the work of decoding
CEPSTRA = 13
_WINDOW_SAMPLES = 200
_FFT_SAMPLES = 256
_HERTZ = np.fft.rfftfreq(_FFT_SAMPLES, 1 / FEATURE_RATE)
_BANDS = 24
_BAND_EDGES = (120.0, 3700.0)  # Hz; clear of hum, and of the roll-off of resamplers
_WARP_KNEE = 0.7  # of the highest frequency; from here a warp fades, so that no band is lost
_PRE_EMPHASIS = 0.95
_FLOOR = 45.0  # dB under the loudest band; hides how quiet the room is
_SLOPE_SPECTRA = 1.5  # standard deviation of the window over which slopes are taken

_PAUSE_DEPTH = 35.0  # dB under the loudest frame
_PAUSE_MARGIN = 5.0  # dB over the background
_BACKGROUND_SHARE = 0.2
_PAUSE_KEPT = 2  # frames on each side of speech, for weak consonants

_VOWEL_BAND = (250.0, 2500.0)  # Hz
_QUIETEST_VOWEL = 25.0  # dB under the loudest
_SYLLABLE_DIP = 4.0  # dB between two vowels


@dataclass(frozen=True)
class Sound:
    """One utterance, with its long pauses taken out."""

    frames: Frames
    loudness: NDArray[np.floating]  # dB in the band of the vowels, for each frame
    offsets: NDArray[np.intp]  # the sample at which each frame begins

    @classmethod
    def of(cls, samples: Samples, warp: float = 1.0) -> "Sound":
        """Analyse samples at `FEATURE_RATE`. The frames do not depend on the gain.

        `warp` multiplies the frequencies, as a vocal tract that many times shorter would.
        """
        power = _power_spectra(samples)
        bands = power @ _mel_filters(warp)
        cepstra = dct(np.log(bands / bands.max() + 10 ** (-_FLOOR / 10)), norm="ortho")[:, :CEPSTRA]
        slopes = gaussian_filter1d(cepstra, _SLOPE_SPECTRA, axis=0, order=1, mode="nearest")
        vowels = slice(*np.searchsorted(_HERTZ, _VOWEL_BAND))
        loudness = 10 * np.log10(_in_pairs(power[:, vowels] @ (1 / _HERTZ[vowels])))
        kept = np.flatnonzero(_near_speech(10 * np.log10(_in_pairs(bands.sum(axis=1)))))
        frames = _in_pairs(np.hstack([cepstra, slopes])).astype(np.float32)
        return cls(frames[kept], loudness[kept], kept * FRAME_SAMPLES)

    def syllables(self) -> list[Frames]:
        """The frames, cut where the loudness dips between two vowels."""
        from scipy.signal import find_peaks  # slow to import

        loudness = gaussian_filter1d(self.loudness, 1.0)
        vowels, _ = find_peaks(
            np.pad(loudness, 1, constant_values=-np.inf),
            height=loudness.max() - _QUIETEST_VOWEL,
            prominence=_SYLLABLE_DIP,
        )
        return np.split(self.frames, [a + loudness[a:b].argmin() for a, b in pairwise(vowels - 1)])


def _power_spectra(samples: Samples) -> NDArray[np.float32]:
    """Two spectra for each frame."""
    emphasized = samples[1:] - np.float32(_PRE_EMPHASIS) * samples[:-1]
    padded = np.pad(emphasized, (_WINDOW_SAMPLES // 2, _WINDOW_SAMPLES))
    windows = sliding_window_view(padded, _WINDOW_SAMPLES)[:: FRAME_SAMPLES // 2]
    windows = windows[: len(windows) // 2 * 2] * np.hamming(_WINDOW_SAMPLES).astype(np.float32)
    return np.abs(rfft(windows, _FFT_SAMPLES)) ** 2 + np.float32(1e-12)


def _near_speech(level: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Which frames are not inside a pause, given their levels in dB."""
    deep = level.max() - _PAUSE_DEPTH
    noisy = np.clip(np.percentile(level, 10) + _PAUSE_MARGIN, deep, deep + _PAUSE_DEPTH / 2)
    # Only a level that many frames share is the room's; otherwise it is that of the consonants.
    pause = noisy if np.mean(level < noisy) >= _BACKGROUND_SHARE else deep
    return maximum_filter1d(level, 2 * _PAUSE_KEPT + 1) > pause


def _in_pairs(rows: NDArray) -> NDArray:
    return (rows[0::2] + rows[1::2]) / 2


@cache
def _mel_filters(warp: float) -> NDArray[np.float32]:
    """Triangular filters, evenly spaced in mel: frequency bins × bands."""
    low, high = np.log1p(np.array(_BAND_EDGES) / 700)
    corners = 700 * np.expm1(np.linspace(low, high, _BANDS + 2))
    knee, top = _WARP_KNEE * _HERTZ[-1], _HERTZ[-1]
    warped = np.interp(_HERTZ, [0, knee, top], [0, knee * warp, top])
    triangles = [np.interp(warped, corners[i : i + 3], [0, 1, 0]) for i in range(_BANDS)]
    return np.array(triangles, dtype=np.float32).T
