"""Whether the rules account for a move that somebody has shown."""

from grounding._example import Example
from grounding.listener._destinations import choose, truth_at
from grounding.listener._situation import Situation
from grounding.parsing import read_request


def stated_truth(situation: Situation, example: Example) -> float:
    """How true the place that the rules read in the text is of the target at its destination."""
    orders = read_request(situation.vocabulary, example.text, situation.setting).orders
    puts = [order for order in orders if order.acts and order.placements]
    place = choose(situation, puts[0].placements)[1].place if puts else None
    if place is None or example.target is None or example.destination is None:
        return 0.0
    return truth_at(situation, place, example.target, example.destination)
