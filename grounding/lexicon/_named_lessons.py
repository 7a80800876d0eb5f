"""Lessons that use a name which the scene can judge already."""

from dataclasses import replace

from grounding._example import Example
from grounding.listener import Situation, resolve
from grounding.meaning import View
from grounding.parsing import Term, Vocabulary, read_terms

_FITS = 0.5  # the applicability from which a name was used as the model would use it


def without_fitting_names(named: Vocabulary, example: Example) -> Example:
    """The lesson with "one" for each listed noun that needs no teaching.

    Whoever points at the answer to "the mug left of the bowl" does not mean to replace both nouns
    by what one example shows. "This is a mug" does teach, as does a noun that did not fit.
    """
    terms = read_terms(named, example.text) if named.names else []
    names = [term for term in terms if term.is_name]
    if not names or example.target is None or any(t.classes & {"copula", "not"} for t in terms):
        return example
    scene = example.scene
    if sum(term.is_grounded for term in terms) == 1:
        answer = resolve(named, scene, example.text, example.listener)
        if scene.objects[example.target].id not in answer.referents:
            return example
    situation = Situation(named, View(scene))

    def fits(term: Term) -> bool:
        if not (term in names and term.attribute and named.names):
            return False
        applies = situation.applicability(term.attribute)
        best = applies[example.target] if len(names) == 1 else applies.max()
        is_landmark = any(each.relation for each in terms[: terms.index(term)])
        return named.names.is_listed(term.key) and (applies.max() if is_landmark else best) > _FITS

    stand_in = named.grammar.say.placeholder
    return replace(example, text=" ".join(stand_in if fits(t) else t.text for t in terms))
