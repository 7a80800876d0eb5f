"""What an utterance asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from grounding.parsing._descriptions import Description, Setting, read_description
from grounding.parsing._terms import Term, read_terms
from grounding.parsing._vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Request:
    terms: Sequence[Term]
    referent: Description  # of the objects that it is first about


def read_request(vocabulary: Vocabulary, text: str, setting: Setting) -> Request:
    terms = read_terms(vocabulary, text, setting.measured)
    return Request(terms, read_description(vocabulary, terms, setting))
