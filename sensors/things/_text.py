"""Embeddings of the listed nouns: shipped for the default models, and kept on disk for others."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from sensors._errors import InputError
from sensors._files import replacing
from sensors.things._models import Model

SHIPPED = Path(__file__).parents[1] / "weights"
_BATCH = 16  # texts; more would only take memory

Embed = Callable[[Sequence[str]], np.ndarray]


def file_name(model: Model, texts: Sequence[str]) -> str:
    return f"nouns-{hashlib.sha256(repr((model.name, list(texts))).encode()).hexdigest()[:12]}.npz"


def embeddings(model: Model, texts: Sequence[str], embed: Embed) -> np.ndarray:
    """A unit vector for each text."""
    name = file_name(model, texts)
    kept = user_cache_path("lux-grounding") / "nouns" / name
    for path in (SHIPPED / name, kept):
        with suppress(OSError, ValueError, BadZipFile), np.load(path) as stored:
            return unit(stored["vectors"])
    vectors = computed(texts, embed)
    with suppress(InputError), replacing(kept, InputError, durable=False) as draft:
        np.savez(draft, vectors=vectors)
    return unit(vectors)


def computed(texts: Sequence[str], embed: Embed) -> np.ndarray:
    batches = [embed(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)]
    return np.vstack(batches).astype(np.float16)


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
