"""Learn what words mean from scenes and talk, and pick the object that a request refers to.

The names in ``__all__`` are the public interface. The subpackages are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from grounding._errors import InputError

if TYPE_CHECKING:
    from grounding._conversation import Conversation
    from grounding._evaluate import evaluate
    from grounding._learn import learn
    from grounding.lexicon import Lexicon
    from grounding.listener import Candidate, Destination, Resolution, Step
    from grounding.recording import Recording

__all__ = [
    "Candidate",
    "Conversation",
    "Destination",
    "InputError",
    "Lexicon",
    "Recording",
    "Resolution",
    "Step",
    "evaluate",
    "learn",
]

# Imported on first use, so that `grounding --help` does not wait for numpy and OpenCV.
_HOMES = {
    "Candidate": "listener",
    "Conversation": "_conversation",
    "Destination": "listener",
    "Lexicon": "lexicon",
    "Recording": "recording",
    "Resolution": "listener",
    "Step": "listener",
    "evaluate": "_evaluate",
    "learn": "_learn",
}


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grounding' has no attribute {name!r}")
    return getattr(import_module(f"grounding.{_HOMES[name]}"), name)
