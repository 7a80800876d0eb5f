"""A place that something is to go to, and reading one from the words that name it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from grounding.meaning import Field
from grounding.parsing._descriptions import Description, Setting, read_description, text_of
from grounding.parsing._place_words import PREPOSITIONS, REGIONS, Token, terms_of
from grounding.parsing._terms import Term
from grounding.parsing._vocabulary import Vocabulary

Kind = Literal[
    "on", "in", "to", "near", "far", "direction", "between", "region", "spot", "shift", "along",
    "learned", "unread",
]  # fmt: skip

_BIT = 0.75  # object lengths in "a bit"
_TO_EDGE = 0.42  # of the workspace, from its middle
_NAMES_PLACE = (*PREPOSITIONS, *REGIONS, "direction")


class Distance(NamedTuple):
    """How far, along a heading; in object lengths unless it is in millimetres."""

    amount: float
    is_metric: bool = False
    is_rough: bool = False
    heading: tuple[float, float] = (0, 0)

    def reversed(self) -> "Distance":
        return self._replace(amount=-self.amount)


@dataclass(frozen=True, eq=False)
class Anchor:
    """One thing that is said of a place: "left of [the ball]", "in the corner", "5 cm up".

    A "shift" is measured from the object that moves, and so is a move "along" the line to a
    landmark. Any other kind is measured from its landmarks, or from the table if it has none.
    An "unread" one names a place in words that the rules cannot follow.
    """

    kind: Kind
    landmarks: tuple[Description, ...] = ()
    heading: tuple[int, int] = (0, 0)  # (right, down)
    distances: tuple[Distance, ...] = ()
    part: str = ""  # of a region: "middle", "corner" or "edge"
    spot: tuple[float, float] = (0.5, 0.5)  # shares of the workspace's width and height
    field: Field | None = None  # a learned meaning that is neither a heading nor a distance
    contexts: tuple[str, ...] = ()  # the words around it, under which weights are learned


@dataclass(frozen=True, eq=False)
class Place:
    terms: Sequence[Term]
    anchors: tuple[Anchor, ...]  # all of which hold
    certainty: float = 1.0  # that these words name the place, once a scene has been consulted

    @property
    def text(self) -> str:
        return text_of(self.terms)

    @property
    def is_read(self) -> bool:
        return all(anchor.kind != "unread" for anchor in self.anchors)

    @property
    def is_learned(self) -> bool:
        return bool(self.anchors[0].contexts)

    @property
    def head(self) -> list[Term]:
        """Its words apart from the landmarks'."""
        described = {term for landmark in self.landmarks for term in landmark.terms}
        return [term for term in self.terms if term not in described]

    @property
    def landmarks(self) -> list[Description]:
        return [each for anchor in self.anchors for each in anchor.landmarks]


class PlaceReader:
    """Reads tokens that are in the order head, landmark: "to the left of", "the ball"."""

    def __init__(self, vocabulary: Vocabulary, setting: Setting) -> None:
        self.vocabulary, self.setting = vocabulary, setting
        self._described: dict[tuple[Term, ...], Description] = {}

    def description(self, tokens: Sequence[Token]) -> Description:
        terms = tuple(terms_of(tokens))
        if terms not in self._described:
            self._described[terms] = read_description(self.vocabulary, terms, self.setting)
        return self._described[terms]

    def anchor(self, head: Sequence[Token], landmark: Sequence[Token]) -> Anchor | None:
        """None if the head names no place."""
        roles = {role for token in head for role in token.roles}
        distances, heading = self._bearings(head)
        field = next((token.field for token in head if token.field), None)
        if any(token.has("on") and token.has("direction") for token in head):
            # One word for "on" and "up", as 上 is: the first of an object, the second of the table.
            is_on = bool(landmark) and not distances and not heading[0]
            roles, heading = (roles, (0, 0)) if is_on else (roles - {"on"}, heading)
        if not landmark and (spots := [token.spot for token in head if token.spot]):
            return Anchor("spot", spot=spots[0])
        if not landmark:
            part = min(roles & {"corner", "edge", "middle"}, default="")
            is_away = any(t.has("far") and t.terms[-1].keys[1:] for t in head)
            if (is_away and "me" not in roles) or (distances and part):  # "2 cm from the edge"
                return Anchor("unread")
            if {"middle", "edge"} <= roles and any(heading):
                return Anchor(
                    "spot", spot=(0.5 + _TO_EDGE * heading[0], 0.5 + _TO_EDGE * heading[1])
                )
            if distances and any(heading):
                return Anchor("shift", (), heading, distances)
            is_region = part or field or roles & {"on", "in", "to", "side", "surface", "most"}
            if any(heading) and not (is_region and "more" not in roles):
                return Anchor("shift", (), heading)
            if any(heading) or part or "region" in roles or "surface" in roles:
                return Anchor("region", (), heading, part=part, field=field)
            return None
        if _hides_a_head(landmark):
            return Anchor("unread")
        if "between" in roles or ("middle" in roles and any(t.has("and") for t in landmark)):
            ends = [at for at, token in enumerate(landmark) if token.has("and")]
            both = [landmark[: ends[0]], landmark[ends[0] + 1 :]] if ends else [landmark]
            return Anchor("between", tuple(map(self.description, both)))
        landmarks = (self.description(landmark),)
        degrees = {term.degree for term in terms_of(head)}
        if {"in", "corner"} <= roles:
            return Anchor("in", landmarks, heading)
        if any(heading):
            return Anchor("direction", landmarks, heading, distances)
        if distances and "far" in roles and (distances[0].is_rough or "more" in degrees):
            return Anchor("along", landmarks, distances=(distances[0].reversed(),))
        if distances and roles & {"to", "near"} and not roles & {"far", "of"}:
            return Anchor("along", landmarks, distances=distances[:1])
        if distances and roles & {"far", "of"}:
            return Anchor("near", landmarks, distances=distances)
        if "far" in roles:
            return Anchor("unread") if "side" in roles else Anchor("far", landmarks)
        if roles & {"near", "side", "edge", "corner"}:
            return Anchor("near", landmarks, field=field)
        if roles & {"on", "middle"}:
            return Anchor("on", landmarks)
        if roles & {"in", "to"}:
            return Anchor("in" if "in" in roles else "to", landmarks)
        return None

    def _bearings(self, head: Sequence[Token]) -> tuple[tuple[Distance, ...], tuple[int, int]]:
        """The distances, and the heading of all the directions together."""
        distances: list[Distance] = []
        total = (0, 0)
        is_mirrored = self.setting.opposite and any(token.has("your") for token in head)
        for leg in _legs(head):
            x, y = (_sign(sum(t.heading[i] for t in leg if t.has("direction"))) for i in (0, 1))
            x, y = (-x, -y) if is_mirrored else (x, y)
            if person := next((t for t in leg if t.has("me", "you")), None):
                seat = -1 if person.has("you") and self.setting.opposite else 1
                is_away = any(token.has("far") for token in leg)
                x, y = x * seat, 0 if x else -seat if is_away else seat
            total = (_sign(total[0] + x), _sign(total[1] + y))
            if amounts := [token.value for token in leg if token.has("amount")]:
                unit = max((token.millimetres for token in leg if token.has("unit")), default=0)
                distances.append(Distance(sum(amounts) * (unit or 1), bool(unit), False, (x, y)))
            elif any(token.has("bit") for token in leg):
                distances.append(Distance(_BIT, False, True, (x, y)))
        return tuple(distances), total

    def place(self, tokens: Sequence[Token]) -> Place | None:
        """None unless the tokens start with the head of a place."""
        anchors: list[Anchor] = []
        for head, landmark in conjuncts(tokens):
            if anchor := self.anchor(head, landmark):
                anchors.append(anchor)
            elif landmark or not anchors:
                return None
        return Place(terms_of(tokens), tuple(anchors)) if anchors else None


def conjuncts(tokens: Sequence[Token]) -> list[tuple[Sequence[Token], Sequence[Token]]]:
    """The head and the landmark of each part of "below the ball and left of the cube"."""
    head, rest = cut_head(tokens)
    for at, token in enumerate(rest):
        if at and token.has("and", "comma"):
            following, landmark = cut_head(rest[at + 1 :])
            is_another = landmark and "subject" not in landmark[0].terms[0].classes
            if is_another and any(each.has(*_NAMES_PLACE) for each in following):
                return [(head, rest[:at]), *conjuncts(rest[at + 1 :])]
    # "Left of the ball by 5 cm" has its distance last.
    for at, token in enumerate(rest):
        if at and token.has("amount") and all(each.roles for each in rest[at:]):
            return [((*head, *rest[at:]), rest[: at - rest[at - 1].has("near")])]
    # So have "to the ball's left" and "next to the ball, on its left" their directions.
    for at, token in enumerate(rest[:-1]):
        if is_owner(token) and rest[at + 1].has("direction"):
            is_repeated = at > 1 and "subject" in token.terms[0].classes
            return [((*head, *rest[at + 1 :]), rest[: at - 1 if is_repeated else at + 1])]
    return [(head, rest)]


def is_owner(token: Token) -> bool:
    """As "its" and "ball's" are."""
    term = token.terms[0]
    return "subject" in term.classes or "'" in term.text[1:]


def _hides_a_head(landmark: Sequence[Token]) -> bool:
    """Whether it starts with more words for a place, as in "on [the other side of the ball]"."""
    for token in landmark:
        term = token.terms[0]
        if token.has("of", "surface") or term.classes & {"link", "with"} or "same" in term.marks:
            return True
        if token.is_noun or (
            not token.roles and (term.is_grounded or "placeholder" in term.classes)
        ):
            break
    return False


def cut_head(tokens: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]]:
    """The words for a place, and the description of a landmark that follows them."""
    ends = (at for at, token in enumerate(tokens) if not token.roles or token.has("boundary"))
    end = next(ends, len(tokens))
    if not any(map(_describes, tokens[end:])) and (
        end in (0, len(tokens)) or not tokens[end - 1].has("article")
    ):
        return tokens[:end], ()  # "to the left, please"
    # In "on the top left block", the region words belong to the landmark.
    start = end
    while start and _may_describe(tokens[start - 1]):
        start -= 1
    if start and tokens[start - 1].has("article", "my", "your"):
        start -= 1
    elif not any(token.has(*_NAMES_PLACE) for token in tokens[:start]):
        start = end
    else:
        start = next((at for at in range(start, end) if tokens[at].terms[0].is_region), end)
    return tokens[:start], tokens[start:]


def _describes(token: Token) -> bool:
    """Whether it could be about an object. An unknown word could."""
    term = token.terms[0]
    refers = {"pronoun", "pointer", "placeholder", "other", "number", "ordinal", "article"}
    refers |= {"subject"}
    may_name = token.is_noun or term.is_grounded or not term.known
    return not token.roles and bool(may_name or term.classes & refers)


def _may_describe(token: Token) -> bool:
    term = token.terms[0]
    is_single = len(token.terms) == len(term.keys) == 1
    return is_single and (term.is_region or token.has("far", "most", "side", "middle", "corner"))


def _legs(head: Sequence[Token]) -> list[list[Token]]:
    """The parts of "two up and one left", each with its own distance."""
    legs: list[list[Token]] = [[]]
    for at, token in enumerate(head):
        has_both = all(any(t.has(role) for t in legs[-1]) for role in ("direction", "amount"))
        goes_on = token.has("and", "comma", "amount") and any(t.has("amount") for t in head[at:])
        if has_both and goes_on and not legs[-1][-1].has("amount"):
            legs.append([])
        legs[-1].append(token)
    return legs


def _sign(value: int) -> int:
    return (value > 0) - (value < 0)
