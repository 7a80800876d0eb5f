"""What the session believes of the words that it is being taught, and forgetting one."""

from typing import Any

from grounding.lexicon import Belief, Lexicon, latest_words
from grounding.live import _requests as wish
from grounding.live._session import Session
from grounding.live.web._endpoints import Endpoint, get, post
from grounding.live.web._replies import Beliefs, ForgottenWord

_MOST_WORDS = 3
_SURE, _PROBABLE, _POSSIBLE = 0.95, 0.5, 0.1  # probabilities
_KINDS = {"color": "a colour", "size": "a size", "place": "a place", "relation": "a relation"}


def belief_routes(session: Session) -> list[Endpoint]:
    def beliefs() -> dict[str, Any]:
        lexicon, scene = session.knowledge.lexicon, session.rig.sight().scene
        return {
            "words": [
                {
                    "word": word,
                    **believed(lexicon, word),
                    "ask_about": lexicon.most_informative(scene, word),
                }
                for word in latest_words(lexicon)[:_MOST_WORDS]
            ]
        }

    return [
        get("beliefs", "What the words taught last may be about.", beliefs, Beliefs),
        post(
            "lexicon/forget",
            "Make a word unknown.",
            lambda asked: session.forget_word(asked.word),
            wish.Word,
            ForgottenWord,
        ),
    ]


def believed(lexicon: Lexicon, word: str) -> dict[str, Any]:
    """Such as "probably a colour, perhaps a shape", with the probabilities behind it."""
    beliefs = lexicon.belief(word)
    evidence = lexicon._vocabulary.evidence.get(word)
    likely = beliefs[:1] + [each for each in beliefs[1:3] if each.probability > _POSSIBLE]
    kinds = list(dict.fromkeys(_kind(lexicon, each) for each in likely))
    first = beliefs[0].probability if beliefs else 0
    if first > _PROBABLE:
        says = "probably " * (first <= _SURE) + kinds[0]
        says += f", perhaps {' or '.join(kinds[1:])}" * bool(kinds[1:])
    else:
        says = f"perhaps {' or '.join(kinds)}" * bool(kinds)
    if evidence and evidence.definition and not evidence.observations:
        says = f"defined as {evidence.definition}"
    return {"says": says, "belief": [each._asdict() for each in beliefs]}


def _kind(lexicon: Lexicon, belief: Belief) -> str:
    if belief.is_thing:
        return "the name of one thing"
    kinds = []
    for domain in (lexicon._vocabulary.spaces[name].domain for name in belief.groups):
        noun = "a shape" if domain.is_ordered else "a kind of thing"
        kinds.append(
            noun if domain.role == "noun" else _KINDS.get(domain.role, f"about {domain.name}")
        )
    return " and ".join(sorted(set(kinds)))
