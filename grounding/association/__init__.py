"""Oates's method: mutual information, permutation tests, and the choice of each word's group.

Read `_equations` beside the paper. `_cells` turns a group's values into counts, `_attributes` and
`_relations` lay them out as `_observations`, `_significance` permutes those, `_word_tests` holds
the results, and `_findings` chooses the groups.
"""

from grounding.association._attributes import AttributeEvidence, attribute_evidence
from grounding.association._cells import sample
from grounding.association._corpus import Corpus
from grounding.association._discovery import Splitter
from grounding.association._findings import Findings
from grounding.association._gaps import Gap, find_gaps
from grounding.association._referents import Referents
from grounding.association._relations import relation_evidence
from grounding.association._table import Association
from grounding.association._word_tests import LEAST_COUNT, GroupEvidence, WordTests

__all__ = [
    "LEAST_COUNT",
    "Association",
    "AttributeEvidence",
    "Corpus",
    "Findings",
    "Gap",
    "GroupEvidence",
    "Referents",
    "Splitter",
    "WordTests",
    "attribute_evidence",
    "find_gaps",
    "relation_evidence",
    "sample",
]
