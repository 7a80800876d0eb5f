"""Learning what words mean: fields by EM, and the listener's weights."""

from grounding.training._training import train
from grounding.training._unknown import with_harmless_unknown

__all__ = ["train", "with_harmless_unknown"]
