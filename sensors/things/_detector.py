"""Boxes around anything that looks like an object, by OWL-ViT (Minderer et al. 2022)."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from sensors.things._models import DETECTOR, library
from sensors.things._nouns import nouns
from sensors.things._pictures import squared
from sensors.things._selection import Detections
from sensors.things._text import embeddings, unit

# An object's score is the geometric mean of its best score among these and among the listed
# nouns: the first find things that have no common name, the second reject parts and groups.
_GENERAL = (
    *("object", "thing", "item", "tool", "toy", "container", "food", "fruit", "bottle", "box"),
    *("cup", "device", "package", "utensil", "stationery", "small object", "product", "block"),
    *("ball", "card", "cable", "book"),
)
# Things that are open, so that what is seen inside their outline may be another object.
_HOLDERS = (
    *("bowl", "plate", "saucer", "tray", "basket", "bucket", "bin", "pan", "pot", "colander"),
    *("cutting board", "tub", "dish", "cardboard box"),
)
_MEAN = np.array([0.48145466, 0.4578275, 0.40821073], np.float32)  # CLIP's normalisation
_DEVIATION = np.array([0.26862954, 0.26130258, 0.27577711], np.float32)


def queries() -> list[str]:
    return [f"a photo of a {name}" for name in (*_GENERAL, *nouns().names)]


class Detector:
    def __init__(self) -> None:
        self._network = DETECTOR.load("OwlViTForObjectDetection")

    def detect(self, rgb: np.ndarray) -> Detections:
        boxes, scores = self.boxes(rgb, self._queries)
        general, named = scores[:, : len(_GENERAL)], scores[:, len(_GENERAL) :]
        is_holder = np.isin(named.argmax(axis=1), [nouns().index[name] for name in _HOLDERS])
        return Detections(boxes, np.sqrt(general.max(axis=1) * named.max(axis=1)), is_holder)

    def boxes(self, rgb: np.ndarray, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A box (x, y, width, height) for each patch, and its score for each embedded text."""
        torch, network = library("torch"), self._network
        picture = squared(rgb, network.config.vision_config.image_size, is_centred=False)
        pixels = (picture / np.float32(255) - _MEAN) / _DEVIATION
        with torch.inference_mode():
            batch = torch.from_numpy(pixels).permute(2, 0, 1)[None].to(network.device)
            grid = network.image_embedder(batch)[0]
            patches = grid.flatten(1, 2)
            found = network.box_predictor(patches, grid)[0].cpu().numpy()
            asked = torch.from_numpy(texts)[None].to(network.device)
            logits = network.class_predictor(patches, asked)[0][0].cpu().numpy()
        centres, sides = np.hsplit(found * max(rgb.shape[:2]), 2)
        low, high = (
            np.rint(centres + half).clip(0, rgb.shape[1::-1]).astype(int)
            for half in (-sides / 2, sides / 2)
        )
        return np.hstack([low, high - low]), expit(logits)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        both = self._network.owlvit
        tokens = self._tokenizer(list(texts), padding=True, truncation=True, return_tensors="pt")
        pooled = both.text_model(**tokens.to(both.device)).pooler_output
        return unit(both.text_projection(pooled).cpu().numpy())

    @cached_property
    def _queries(self) -> np.ndarray:
        return embeddings(DETECTOR, queries(), self.embed)

    @cached_property
    def _tokenizer(self) -> Any:
        return library("transformers").AutoTokenizer.from_pretrained(DETECTOR.folder())


def detector() -> Detector:
    return _loaded(DETECTOR.source)


@cache
def _loaded(source: str) -> Detector:
    return Detector()
