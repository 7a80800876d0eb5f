"""Learning what words mean: fields by EM, and the listener's weights."""

from grounding.training._training import train

__all__ = ["train"]
