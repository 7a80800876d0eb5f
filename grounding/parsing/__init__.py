"""What is known of a language before learning: how text splits, and its closed-class words."""

from grounding.language._grammar import COMMA, STOP, Grammar

__all__ = ["COMMA", "STOP", "Grammar"]
