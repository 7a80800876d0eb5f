"""Pictures and words as vectors in one space, by SigLIP (Zhai et al. 2023)."""

import json
import threading
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from sensors.things._models import ENCODER, library
from sensors.things._pictures import squared
from sensors.things._text import unit

_BATCH = 8  # pictures; more would only take memory


class Encoder:
    """Each tower is loaded when it is first needed."""

    def __init__(self) -> None:
        self.name = ENCODER.name
        self._loading = threading.Lock()  # a live session loads the text tower in the background

    def pictures(self, crops: Sequence[np.ndarray]) -> list[np.ndarray]:
        """A unit vector for each RGB picture."""
        torch, vectors = library("torch"), []
        for at in range(0, len(crops), _BATCH):
            side = self._vision.config.image_size
            squares = [squared(crop, side, is_centred=True) for crop in crops[at : at + _BATCH]]
            pixels = torch.from_numpy(np.array(squares)).permute(0, 3, 1, 2) / 127.5 - 1
            pooled = self._vision(pixels.to(self._vision.device)).pooler_output
            vectors += list(unit(pooled.cpu().numpy()))
        return vectors

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""
        with self._loading:
            tokenizer, network = self._text
        tokens = [each.ids for each in tokenizer.encode_batch([text.lower() for text in texts])]
        pooled = network(library("torch").tensor(tokens, device=network.device)).pooler_output
        return unit(pooled.cpu().numpy())

    @cached_property
    def _vision(self) -> Any:
        return ENCODER.load("SiglipVisionModel")

    @cached_property
    def _text(self) -> tuple[Any, Any]:
        network, folder = ENCODER.load("SiglipTextModel"), ENCODER.folder()
        # The tokenizer of transformers would need sentencepiece as well.
        tokenizer = library("tokenizers").Tokenizer.from_file(str(folder / "tokenizer.json"))
        padding = json.loads((folder / "tokenizer_config.json").read_bytes())["pad_token"]
        length = network.config.max_position_embeddings  # the last position gives the embedding
        tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id(padding))
        tokenizer.enable_truncation(length)
        return tokenizer, network


def encoder() -> Encoder:
    return _loaded(ENCODER.source)


@cache
def _loaded(source: str) -> Encoder:
    return Encoder()
