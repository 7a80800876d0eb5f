"""From words to objects and back: scoring a request in a scene, answering it, and describing."""

from grounding.listener._answering import resolve
from grounding.listener._claims import MODES, OTHER_KINDS, Claim
from grounding.listener._describing import describe
from grounding.listener._equation import (
    absolute_weights,
    context_weights,
    contexts_of,
    feature_names,
    feature_values,
    is_condition,
    loosened,
)
from grounding.listener._features import FEATURES
from grounding.listener._interpretation import (
    Interpretation,
    Mention,
    interpret,
    interpret_text,
    target_senses,
)
from grounding.listener._layout import Layout, layout_of
from grounding.listener._learned_moves import CHOICES, NO_MOVE, Mentioned
from grounding.listener._offsets import Grid, offset_features
from grounding.listener._precedents import coordinates_of, counterpart
from grounding.listener._putting import offset_weights
from grounding.listener._resolution import (
    Calculation,
    Candidate,
    Destination,
    Resolution,
    Step,
    WordEvidence,
)
from grounding.listener._situation import Situation
from grounding.listener._stating import stated_placement, stated_truth
from grounding.listener._verdicts import SURE

__all__ = [
    "CHOICES",
    "FEATURES",
    "MODES",
    "NO_MOVE",
    "OTHER_KINDS",
    "SURE",
    "Calculation",
    "Candidate",
    "Claim",
    "Destination",
    "Grid",
    "Interpretation",
    "Layout",
    "Mention",
    "Mentioned",
    "Resolution",
    "Situation",
    "Step",
    "WordEvidence",
    "absolute_weights",
    "context_weights",
    "contexts_of",
    "coordinates_of",
    "counterpart",
    "describe",
    "feature_names",
    "feature_values",
    "interpret",
    "interpret_text",
    "is_condition",
    "layout_of",
    "loosened",
    "offset_features",
    "offset_weights",
    "resolve",
    "stated_placement",
    "stated_truth",
    "target_senses",
]
