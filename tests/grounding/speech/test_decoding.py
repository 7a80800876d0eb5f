import numpy as np
import pytest

from grounding.speech._decoding import WordModels

# A pause and three words of four states, each state far out along an axis of its own.
STATES = 20 * np.eye(13, dtype=np.float32)
MODELS = WordModels(np.split(STATES, [1, 5, 9]), [0, 10, 10, 10], np.eye(13))


def test_a_path_is_recovered_through_stays_skips_pauses_and_repeated_words():
    path = [0, 1, 1, 2, 3, 4, 1, 3, 4, 0, 0, 9, 10, 10, 12]
    (alignment,) = MODELS.decode([STATES[path]])
    assert alignment.states.tolist() == path
    assert alignment.tokens == [(1, 1, 6), (1, 6, 9), (3, 11, 15)]


def test_sounds_of_different_lengths_decode_together_as_they_do_alone():
    rng = np.random.default_rng(0)
    sounds = [rng.normal(0, 8, (length, 13)).astype(np.float32) for length in (1, 40, 7, 23)]
    for sound, together in zip(sounds, MODELS.decode(sounds), strict=True):
        (alone,) = MODELS.decode([sound])
        assert together.tokens == alone.tokens
        assert together.cost == pytest.approx(alone.cost, rel=1e-4)


def test_a_barred_word_is_not_heard():
    barred = np.array([[False, False, True, False], [False] * 4])
    without, with_it = MODELS.decode([STATES[5:9]] * 2, barred)
    assert 2 not in [token.word for token in without.tokens]
    assert with_it.tokens == [(2, 0, 4)]
