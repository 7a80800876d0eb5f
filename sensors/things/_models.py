"""Finding, downloading and loading the two pretrained models."""

import errno
import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sensors._errors import PerceiverError

_NO_EXTRA = (
    "the things perceiver needs {}, which is not installed; run: pip install torch transformers "
    '(or, in the project\'s folder: pip install ".[vision]")'
)
_WEIGHTS = "model.safetensors"
_SAMPLED_BYTES = 2**20  # from each end of the weights; enough to tell two models apart


@dataclass(frozen=True)
class Model:
    """A role that a pretrained model plays. An environment variable may name another for it."""

    variable: str
    default: str
    megabytes: int
    checksum: str  # of the default's weights, by which a copy in a folder is recognised
    architecture: str
    files: tuple[str, ...]

    @property
    def source(self) -> str:
        """A name on Hugging Face, or a folder."""
        return os.environ.get(self.variable) or self.default

    @property
    def name(self) -> str:
        """What its outputs are known by, wherever its folder is moved."""
        if not Path(self.source).is_dir():
            return self.source
        checksum = _checksum(self.folder() / _WEIGHTS)
        return self.default if checksum == self.checksum else f"{self.architecture}-{checksum}"

    def folder(self) -> Path:
        """Where its files are. They are downloaded if need be."""
        source, files = self.source, ("config.json", *self.files, _WEIGHTS)
        if Path(source).is_dir():
            if missing := [name for name in files if not Path(source, name).is_file()]:
                raise PerceiverError(f"{self.variable}={source}: it lacks {', '.join(missing)}")
            return Path(source)
        if source.count("/") != 1 or source.startswith((".", "/", "~")):
            raise PerceiverError(f"{self.variable}={source}: no such folder")
        hub = library("huggingface_hub")
        try:
            held = [hub.try_to_load_from_cache(source, name) for name in files]
            if all(isinstance(path, str) for path in held):
                return Path(held[0]).parent
            size = f" ({self.megabytes:,} MB)" if source == self.default else ""
            logging.getLogger("sensors").warning(
                "Downloading %s%s from Hugging Face, once, into %s",
                *(source, size, hub.constants.HF_HUB_CACHE),
            )
            paths = [hub.hf_hub_download(source, name) for name in files]
            return Path(paths[0]).parent
        except Exception as error:  # the hub's errors, its HTTP library's and the disk's
            raise PerceiverError(self._advice(error, hub.constants.HF_HUB_CACHE)) from error

    def load(self, class_name: str) -> Any:
        """The network, or one tower of it, on a GPU where there is one."""
        torch, transformers, folder = library("torch"), library("transformers"), self.folder()
        try:
            with _quiet(transformers.logging):
                found = transformers.AutoConfig.from_pretrained(folder).model_type
                if found != self.architecture:
                    raise ValueError(f"it is a {found} model, not a {self.architecture} model")
                network = getattr(transformers, class_name).from_pretrained(folder)
        except Exception as error:  # safetensors has an error class of its own
            raise PerceiverError(
                f"{self.source}: cannot be loaded: {_first_line(error)}; "
                f"if {folder} is damaged, delete it and fetch it again"
            ) from error
        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        return network.float().requires_grad_(False).to(device)

    def _advice(self, error: Exception, place: str) -> str:
        is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        if is_full or "No space left" in str(error):
            return (
                f"{self.source}: the disk that holds {place} is full; "
                f"free {self.megabytes:,} MB, or set HF_HOME to a folder on another disk"
            )
        if getattr(error, "errno", None) in (errno.EACCES, errno.EROFS, errno.ENOTDIR):
            return f"{self.source}: {place} cannot be written; set HF_HOME to a folder that can"
        return (
            f"{self.source}: cannot be downloaded ({_first_line(error)}); check the name and the "
            f"connection and try again, or set {self.variable} to a folder that holds the model"
        )


DETECTOR = Model(
    "GROUNDING_DETECTOR",
    "google/owlvit-base-patch32",
    610,
    "b1e5e01e8610",
    "owlvit",
    ("vocab.json", "merges.txt", "tokenizer_config.json", "special_tokens_map.json"),
)
ENCODER = Model(
    "GROUNDING_ENCODER",
    "google/siglip-base-patch16-224",
    815,
    "d37475b32da8",
    "siglip",
    ("tokenizer.json", "tokenizer_config.json"),
)


def library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise PerceiverError(_NO_EXTRA.format(name)) from error


def require_libraries() -> None:
    """Without importing them, which takes seconds."""
    for name in ("torch", "transformers"):
        if find_spec(name) is None:
            raise PerceiverError(_NO_EXTRA.format(name))


@cache
def _checksum(weights: Path) -> str:
    with weights.open("rb") as file:
        digest = hashlib.sha256(file.read(_SAMPLED_BYTES))
        with suppress(OSError):  # a shorter file has been read whole
            file.seek(-_SAMPLED_BYTES, os.SEEK_END)
        digest.update(file.read())
    return digest.hexdigest()[:12]


@contextmanager
def _quiet(log: Any) -> Iterator[None]:
    """Loading one tower makes transformers list every weight of the other."""
    level, has_bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    if has_bars:
        log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(level)
        if has_bars:
            log.enable_progress_bar()


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
