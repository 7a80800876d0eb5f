"""From words to objects and back: reading an utterance, choosing its referent, describing."""

from grounding.reference._choosing import resolve
from grounding.reference._cues import HEAD, Cue
from grounding.reference._describing import describe
from grounding.reference._interpretation import (
    COHERENCES,
    Interpretation,
    Mention,
    interpret,
    target_senses,
)
from grounding.reference._resolution import Candidate, Destination, Resolution, Step, WordEvidence
from grounding.reference._situation import Situation
from grounding.reference._terms import Term, read_terms

__all__ = [
    "COHERENCES",
    "HEAD",
    "Candidate",
    "Cue",
    "Destination",
    "Interpretation",
    "Mention",
    "Resolution",
    "Situation",
    "Step",
    "Term",
    "WordEvidence",
    "describe",
    "interpret",
    "read_terms",
    "resolve",
    "target_senses",
]
