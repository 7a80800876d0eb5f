"""The likely readings of an utterance, found by a beam over the moves in `_moves`."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from typing import Any, NamedTuple

from grounding.meaning import Field
from grounding.parsing._phrases import Link, Phrase, Reading, Use
from grounding.parsing._pieces import Piece, cut_into_pieces
from grounding.parsing._terms import Term
from grounding.parsing._vocabulary import Vocabulary

MOST_PHRASES = 12  # in one utterance, which also bounds their nesting
_HOPELESS = 7.0  # log odds behind the best reading, which the scene is unlikely to make up
_PROMPTING_WORDS = 3  # before a piece, whose own weights can be learned


class _Tie(NamedTuple):
    """A link between phrases that are still being read, by their numbers."""

    kind: str
    uses: tuple[Use, ...]
    owner: int
    landmarks: tuple[int, ...]
    inverted: bool = False


class _State(NamedTuple):
    phrases: tuple[Phrase, ...] = (Phrase(),)
    ties: tuple[_Tie, ...] = ()
    target: int = 0
    current: int = 0
    mirrors: tuple[tuple[str, bool], ...] = ()  # whose left each owner's "left" was taken to be
    moves: tuple[str, ...] = ()
    log_prior: float = 0.0

    @property
    def open_tie(self) -> _Tie | None:
        """The last link, if its landmark is the phrase being read."""
        return self.ties[-1] if self.ties and self.current in self.ties[-1].landmarks else None

    def loose(self) -> list[int]:
        """The phrases that are neither the target nor a landmark."""
        tied = {self.target, *(number for tie in self.ties for number in tie.landmarks)}
        return [number for number in range(len(self.phrases)) if number not in tied]

    def opened(self) -> "_State":
        return self._replace(phrases=(*self.phrases, Phrase()), current=len(self.phrases))

    def said(self, number: int, counts: Mapping[str, Any], *uses: Use) -> "_State":
        phrase = self.phrases[number]
        # Saying a thing again is no further evidence.
        new = tuple(use for use in uses if not any(map(use.repeats, phrase.uses)))
        phrase = Phrase(phrase.uses + new, *phrase[1:])
        phrase = phrase._replace(**counts) if counts else phrase
        return _State((*self.phrases[:number], phrase, *self.phrases[number + 1 :]), *self[1:])


def parse(
    vocabulary: Vocabulary,
    terms: Sequence[Term],
    *,
    has_positions: bool,
    opposite: bool,
    width: int,
) -> list[Reading]:
    """The likeliest readings, best first. There is always at least one."""
    pieces, trailing = cut_into_pieces(terms, has_positions)
    addressed = any(term.classes & {"you", "your"} for term in terms)
    beam = [_State()]
    for at, piece in enumerate(pieces):
        referred = any(
            p.term.relation and p.complement.kind == "pronoun" for p in pieces[at : at + 4]
        )
        step = _Step(vocabulary, piece, opposite, addressed, referred)
        beam = nlargest(width, (new for state in beam for new in step.successors(state)), _prior)
        beam = [state for state in beam if state.log_prior > beam[0].log_prior - _HOPELESS]
    counts = _counts(vocabulary, trailing)
    return [_reading(state.said(state.current, counts)) for state in beam]


def _prior(state: _State) -> float:
    return state.log_prior


def _counts(vocabulary: Vocabulary, terms: Sequence[Term]) -> dict[str, int]:
    return {
        name: vocabulary.grammar.value_of(term.key)
        for term in terms
        for name in term.classes & {"ordinal", "number"}
    }


def _reading(state: _State) -> Reading:
    def built(number: int) -> Phrase:
        links = tuple(
            Link(tie.kind, tie.uses, tuple(map(built, tie.landmarks)), tie.inverted)
            for tie in state.ties
            if tie.owner == number
        )
        return state.phrases[number]._replace(links=links)

    asides = tuple(map(built, state.loose()))
    return Reading(built(state.target), asides, state.moves, state.log_prior)


class _Step:
    """The moves that one piece allows."""

    def __init__(
        self, vocabulary: Vocabulary, piece: Piece, opposite: bool, addressed: bool, referred: bool
    ) -> None:
        self.weights = vocabulary.reading_weights
        self._weighed: dict[tuple[str, ...], tuple[tuple[str, ...], float]] = {}
        self.piece, self.term, self.opposite, self.addressed = (
            piece,
            piece.term,
            opposite,
            addressed,
        )
        self.use = Use(
            piece.term, piece.degree, piece.denied, turn=piece.turn, options=piece.options
        )
        self.counts = _counts(vocabulary, piece.gap)
        words = [f"'{term.key}" for term in piece.gap[-_PROMPTING_WORDS:]]
        self.before = [*sorted(piece.classes), *words, *["referred"] * referred]
        self.before += ["region"] * piece.term.is_region
        has_articles = "article" in vocabulary.grammar.classes
        self.before += ["no article"] * (has_articles and "article" not in piece.classes)
        complement = piece.complement
        self.after = ["linked " * complement.linked + complement.kind, f"'{self.term.key}"]
        self.after += [
            f"'{self.term.key} {self.after[0]}",
            *[f"noun '{complement.noun}"] * bool(complement.noun),
        ]
        is_noun = bool(piece.gap) and bool(piece.gap[-1].classes & {"article", "your", "my"})
        if complement.kind == "phrase" and complement.linked and not (is_noun or piece.degree):
            self.after += ["preposition"] * (has_articles and bool(piece.gap or piece.turn))
        if complement.linked and self.term.is_region and piece.degree == "most":
            self.after += ["most of"]  # "the leftmost of the cubes"
        if complement.kind == "phrase" and not complement.linked:
            self.after += ["attributive"] * (is_noun and self.term.is_distance)
            self.after += ["unlinked"] * self.term.is_region
            self.after += ["most unlinked"] * (piece.degree == "most")

    def successors(self, state: _State) -> Iterator[_State]:
        term, complement = self.term, self.piece.complement
        if term.classes & {"you", "me"}:
            yield from self._placed(state, self.use._replace(person=min(term.classes)))
        elif term.operator == "odd":
            yield from self._placed(state, self.use)
        elif term.operator:
            is_denied = (term.operator == "different") != bool(self.use.denied)
            kind = "same" if term.compared else term.operator
            yield from self._linked(state, kind, self.use._replace(denied=(term,) * is_denied))
            yield self._moved(state, "skip", [kind, *self.after])
        elif "between" in term.classes:
            yield from self._linked(state, "between", self.use)
            yield self._moved(state, "skip", self.after)
        elif term.relation is not None:
            yield from self._as_relation(state, term.relation.main)
        else:
            if complement.kind == "than":
                yield from self._linked(state, "than", self.use)
                state = self._moved(state, "skip", self.after)
            for viewed, use in self._viewpoints(
                state, term.attribute.main if term.attribute else None
            ):
                yield from self._placed(viewed, use)

    def _as_relation(self, state: _State, relation: Field) -> Iterator[_State]:
        kind = self.piece.complement.kind
        region = self.term.attribute.main if self.term.attribute else None
        if region is not None and (region.is_sideways or kind not in ("you", "me")):
            prompts = [*self.after, *self.before, self.piece.degree]
            prompts += ["ordinal"] * bool(state.phrases[state.current].ordinal)
            for viewed, use in self._viewpoints(state, region):
                yield from self._placed(self._moved(viewed, "region", prompts), use)
            is_compound = kind == "region" and not self.piece.complement.linked  # "the top corner"
            is_compound &= "article" in self.piece.classes or not self.piece.gap
            if kind in ("you", "me") or is_compound:
                return
            if kind == "relation":  # "right above"
                exactly = ["exactly", *self.term.marks & {"particle"}]
                yield self._moved(state, "skip", [*exactly, *self.after, *self.before])
        elif kind in ("you", "me"):
            yield from self._placed(state, self.use._replace(person=kind))
            return
        else:
            yield self._moved(state, "skip", self.after)
            is_linked = kind == "phrase" and self.piece.complement.linked
            if relation.remoteness and not is_linked and (self.piece.degree or self.addressed):
                for person in ("you", "me") if self.opposite else ("you",):
                    guessed = self._moved(
                        state, "person", ["guessed", f"{person} guessed", *self.after]
                    )
                    yield from self._placed(guessed, self.use._replace(person=person))
        for viewed, use in self._viewpoints(state, relation):
            yield from self._linked(viewed, "relation", use)

    def _viewpoints(self, state: _State, field: Field | None) -> Iterator[tuple[_State, Use]]:
        owner = self.piece.owner or "bare"
        if field and field.is_lengthways:
            owner = f"lengthways '{self.term.key}"
        if not (self.opposite and field and (field.is_sideways or field.is_lengthways)):
            yield state, self.use
        elif owner in (settled := dict(state.mirrors)):
            yield state, self.use._replace(aspect="facing" if settled[owner] else "")
        else:
            yield state._replace(mirrors=(*state.mirrors, (owner, False))), self.use
            prompts = [owner, *["addressed"] * (self.addressed and owner == "bare")]
            prompts += ["lengthways"] * field.is_lengthways
            mirroring = self._moved(state, "mirror", prompts)
            mirroring = mirroring._replace(mirrors=(*state.mirrors, (owner, True)))
            yield mirroring, self.use._replace(aspect="facing")

    def _placed(self, state: _State, use: Use) -> Iterator[_State]:
        """Each phrase that the use could belong to."""
        piece, uses, counts = self.piece, state.phrases[state.current].uses, self.counts
        ordinal = counts.get("ordinal", state.phrases[state.current].ordinal)
        if ordinal == -1 and self.term.is_region and "link" not in piece.classes:
            counts = counts | {"ordinal": 1}  # the last on the right is the first from the right
        yield state.said(state.current, counts, use)
        is_spatial = self.term.is_region or bool(use.person)
        if not piece.gap and not (is_spatial and uses and uses[-1].term.is_quality):
            return
        clash = self._clashes(state.phrases[state.current])
        prompts = [*self.before, *["clash"] * clash, *["empty"] * (not uses)]
        if self._opens_landmark(state):
            return
        if state.current != state.target:
            returned = self._moved(state, "return", prompts)._replace(current=state.target)
            yield returned.said(state.target, self.counts, use)
        if len(state.phrases) >= MOST_PHRASES or not piece.gap:
            return
        new, tie = len(state.phrases), state.open_tie
        opened = state.opened().said(new, self.counts, use)
        if tie and tie.kind == "between" and len(tie.landmarks) == 1 and "and" in piece.classes:
            both = tie._replace(landmarks=(*tie.landmarks, new))
            yield self._moved(opened, "second", ())._replace(ties=(*state.ties[:-1], both))
        if uses and not is_spatial and (clash or "referred" in prompts):
            yield self._moved(opened, "aside", prompts)
        if "stop" in piece.classes and state.phrases[state.target].uses:
            yield self._moved(opened, "shift", prompts)._replace(target=new)

    def _opens_landmark(self, state: _State) -> bool:
        """Whether only an article parts this term from a relation word: "below the left cube"."""
        gap = self.piece.gap
        is_awaited = state.open_tie is not None and not state.phrases[state.current].uses
        return is_awaited and len(gap) == 1 and "article" in gap[0].classes and self._describes

    @property
    def _describes(self) -> bool:
        return self.term.attribute is not None and len(self.term.keys) == 1

    def _clashes(self, phrase: Phrase) -> bool:
        """Whether the phrase has a word about this term's group already."""
        mine = self.term.attribute
        return self.term.is_quality and any(
            use.term.attribute and mine and use.term.attribute.group == mine.group
            for use in phrase.uses
        )

    def _linked(self, state: _State, kind: str, use: Use) -> Iterator[_State]:
        """Each way in which the use could tie two phrases."""
        tie, landmark = state.open_tie, state.phrases[state.current]
        goes_on = not landmark.uses and not self.piece.classes & {"stop", "copula"}
        if tie and tie.kind == kind == "relation" and goes_on:
            if self._opens_landmark(state):
                return
            ties = (*state.ties[:-1], tie._replace(uses=(*tie.uses, use)))
            yield self._moved(state, "join", self.before)._replace(ties=ties)
            return
        if len(state.phrases) >= MOST_PHRASES:
            yield self._moved(state, "skip", self.after)
            return
        new = len(state.phrases)

        def tied(start: _State, owner: int, inverted: bool = False) -> _State:
            link = _Tie(kind, (use,), owner, (new,), inverted)
            return start.said(owner, self.counts).opened()._replace(ties=(*state.ties, link))

        linking = self._moved(state, "link", self.after if kind == "relation" else ())
        yield tied(linking, state.current)
        if state.current != state.target:
            yield tied(self._moved(linking, "raise", self.before), state.target)
        if kind != "relation":
            return
        if self.piece.complement.kind != "bare":
            yield tied(self._moved(state, "invert", self.after), state.target, inverted=True)
        if landmark.uses and state.current == state.target:
            swapped = self._moved(state, "swap", self.after).opened()
            link = _Tie(kind, (use,), new, (state.current,))
            yield swapped._replace(ties=(*state.ties, link), target=new)
        if self.piece.complement.kind == "pronoun":
            yield from self._referring(self._moved(state, "refer", self.after), use)

    def _referring(self, state: _State, use: Use) -> Iterator[_State]:
        if loose := state.loose():
            link = _Tie("relation", (use,), state.target, (loose[-1],), loose[-1] == state.current)
            yield state._replace(ties=(*state.ties, link), current=state.target)
        elif "stop" in self.piece.classes and state.phrases[state.target].uses:
            new = len(state.phrases)  # "Find the ball. Take the one above it."
            link = _Tie("relation", (use,), new, (state.target,))
            yield state.opened()._replace(ties=(*state.ties, link), target=new)

    def _moved(self, state: _State, move: str, prompts: Sequence[str]) -> _State:
        if (known := self._weighed.get(key := (move, *prompts))) is None:
            names = (move, *(f"{move}:{prompt}" for prompt in prompts if prompt))
            known = self._weighed[key] = names, sum(self.weights.get(name, 0.0) for name in names)
        return _State(*state[:-2], state.moves + known[0], state.log_prior + known[1])
