"""Oates's method: mutual information, permutation tests, and the choice of each word's group."""

from grounding.association._attributes import attribute_evidence
from grounding.association._cells import sample
from grounding.association._corpus import Corpus
from grounding.association._findings import LEAST_COUNT, Evidence, Findings
from grounding.association._gaps import Gap, find_gaps
from grounding.association._referents import Referents
from grounding.association._relations import relation_evidence
from grounding.association._table import Association

__all__ = [
    "LEAST_COUNT",
    "Association",
    "Corpus",
    "Evidence",
    "Findings",
    "Gap",
    "Referents",
    "attribute_evidence",
    "find_gaps",
    "relation_evidence",
    "sample",
]
