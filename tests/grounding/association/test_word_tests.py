from types import SimpleNamespace

import numpy as np
import pytest

from grounding.association import WordTests

WORDS, GROUPS = 50, 8


def q_of_a_borderline_word(kind, sure_words):
    p = np.full((GROUPS, WORDS), 0.9)
    p[0, 0], p[0, 1 : 1 + sure_words] = 0.002, 1e-5
    results = {
        str(n): SimpleNamespace(p=row, permutations=np.ones(WORDS)) for n, row in enumerate(p)
    }
    evidence = dict.fromkeys(results, SimpleNamespace(domain=SimpleNamespace(kind=kind)))
    return WordTests(SimpleNamespace(is_guided=False), evidence, results).q["0"][0]


@pytest.mark.parametrize(
    ("kind", "sure_words", "family"),
    [("embedding", 3, WORDS), ("embedding", 2, WORDS * GROUPS), ("linear", 3, WORDS * GROUPS)],
)
def test_only_an_embedding_that_has_some_names_is_adjusted_apart(kind, sure_words, family):
    rank = sure_words + 1
    assert q_of_a_borderline_word(kind, sure_words) == pytest.approx(0.002 * family / rank)
