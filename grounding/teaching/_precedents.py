"""Noting which object a lesson's description was shown to mean on its table."""

from dataclasses import replace

from grounding._example import Example
from grounding.listener import Situation, coordinates_of, counterpart, interpret_text
from grounding.meaning import Precedent, View
from grounding.parsing import Phrase, Vocabulary, spell_out

_MOST_PRECEDENTS = 32
_CROWDED = 200  # objects on a table of which none is kept


def with_precedent(
    vocabulary: Vocabulary, reader: Vocabulary, view: View, example: Example, target: int
) -> Vocabulary:
    """`reader` is the vocabulary as it will read requests about this scene."""
    situation = Situation(replace(reader, precedents=()), view, example.listener)
    found = interpret_text(situation, example.text)
    phrase = found.readings[int(found.joint(target).sum(axis=1).argmax())].target
    if not phrase.parts or view.count > _CROWDED:
        return vocabulary
    table = coordinates_of(Situation(vocabulary, view))
    is_denial = not phrase.links and all(len(u.denied) == len(phrase.uses) for u in phrase.uses)
    affirmed = Phrase(tuple(use._replace(denied=()) for use in phrase.uses))
    names = [spell_out(affirmed if is_denial else phrase)]
    # "This is a red blicket" shows which is "the blicket" too.
    for use in phrase.uses:
        evidence = vocabulary.evidence.get(use.term.key)
        if evidence and not (evidence.known or use.denied or use.degree):
            names.append(spell_out(Phrase((use,))))

    def stands(old: Precedent) -> bool:
        if old.phrase not in names:
            return True
        index = counterpart(vocabulary.spaces, old.coordinates, table)
        return index is None or (index != target and (is_denial or old.is_denied))

    precedents = list(filter(stands, vocabulary.precedents))
    if len(example.targets) < 2 or is_denial:
        precedents += [Precedent.of(n, table, target, is_denial) for n in dict.fromkeys(names)]
    return replace(vocabulary, precedents=tuple(precedents[-_MOST_PRECEDENTS:]))
