"""Oates's method: mutual information, permutation tests, and the choice of each word's group."""

from grounding.association._attributes import study_attribute
from grounding.association._cells import sample
from grounding.association._corpus import Corpus
from grounding.association._findings import LEAST_COUNT, Findings, Study
from grounding.association._referents import Referents
from grounding.association._relations import Gap, find_gaps, study_relation
from grounding.association._significance import permutation_test
from grounding.association._table import Association

__all__ = [
    "LEAST_COUNT",
    "Association",
    "Corpus",
    "Findings",
    "Gap",
    "Referents",
    "Study",
    "find_gaps",
    "permutation_test",
    "sample",
    "study_attribute",
    "study_relation",
]
