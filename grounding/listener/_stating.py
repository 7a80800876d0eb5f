"""Whether the rules account for a move that somebody has shown."""

from grounding._example import Example
from grounding.listener._destinations import choose, truth_at
from grounding.listener._situation import Situation
from grounding.parsing import Placement, read_request


def stated_placement(situation: Situation, text: str) -> Placement | None:
    """The referent and the place of the text's first move, if it names a place."""
    orders = read_request(situation.vocabulary, text, situation.setting).orders
    puts = [order for order in orders if order.acts and order.placements]
    placement = choose(situation, puts[0].placements)[1] if puts else None
    return placement if placement and placement.place else None


def stated_truth(situation: Situation, example: Example) -> float:
    """How true that place is of the target at its destination, from 0 to 1."""
    placement = stated_placement(situation, example.text)
    place = placement.place if placement else None
    if place is None or example.target is None or example.destination is None:
        return 0.0
    return truth_at(situation, place, example.target, example.destination)
