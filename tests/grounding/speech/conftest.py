import numpy as np
import pytest
import soundfile
from scipy.signal import lfilter

# Invented words: the first two formants in Hz, at the start and at the end of each.
FORMANTS = {
    "ai": ((750, 1200), (300, 2300)),
    "ua": ((300, 800), (750, 1200)),
    "iu": ((300, 2300), (300, 800)),
    "eo": ((500, 1900), (450, 850)),
    "oe": ((450, 850), (500, 1900)),
}


def _word(name, rng, rate, pitch, scale):
    length = int(rng.uniform(0.26, 0.38) * rate)
    phase = np.cumsum(np.linspace(1.1, 0.9, length)) * pitch * rng.uniform(0.9, 1.1) / rate
    sound = np.diff(np.floor(phase), prepend=0) + rng.normal(0, 0.01, length)
    for start, end in zip(*FORMANTS[name], strict=True):
        pieces, state = np.array_split(sound, 30), np.zeros(2)
        glide = np.linspace(start, end, len(pieces)) * scale * rng.uniform(0.97, 1.03)
        for index, hertz in enumerate(glide):
            pole = np.exp((-120 + 2j * hertz) * np.pi / rate)
            poles = np.poly([pole, pole.conjugate()])
            pieces[index], state = lfilter([poles.sum()], poles, pieces[index], zi=state)
        sound = np.concatenate(pieces)
    return 0.3 * sound / np.abs(sound).max() * np.hanning(length) ** 0.7


@pytest.fixture(scope="session")
def speak():
    """Write a WAV file of invented words, with no pause between them."""

    def write(path, text, seed=0, *, rate=8000, pitch=120, scale=1.0, gain=1.0):
        rng = np.random.default_rng(seed)
        words = [_word(name, rng, rate, pitch, scale) for name in text.split()]
        soundfile.write(path, gain * np.concatenate(words), rate)
        return path

    return write
