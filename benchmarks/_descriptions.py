"""A strict judge of descriptions, which knows the simulator's truth and nothing of the lexicon."""

import re

from grounding.simulation import COLORS, RELATIONS, is_true

SYNONYMS = {
    **dict.fromkeys(("small", "little", "tiny"), "small"),
    **dict.fromkeys(("large", "big", "huge"), "large"),
    **dict.fromkeys(("sphere", "ball", "round", "circle"), "sphere"),
    **dict.fromkeys(("cube", "box", "square"), "cube"),
    **dict.fromkeys(("cone", "triangle"), "cone"),
    **dict.fromkeys(("rectangle", "bar", "brick"), "rectangle"),
    **{color: color for color in COLORS},
}
# The truth has no shades, so a shade rules nothing out: "dark green" fits every green block.
IDLE = {"the", "one", "block", "dark", "light", "bright", "pale", "deep"}
DIRECTIONS = {
    **{relation: relation for relation in RELATIONS},
    "to the left of": "left of",
    "to the right of": "right of",
    "over": "above",
    "behind": "above",
    "under": "below",
    "in front of": "below",
}
EDGES = {"left": (0, 1), "right": (0, -1), "top": (1, 1), "bottom": (1, -1)}  # axis and sign
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")

_RELATED = re.compile(rf"(.+?) ({'|'.join(DIRECTIONS)}) (the .+)")
_COUNTED = re.compile(rf"the ({'|'.join(ORDINALS)}) (.+) from the ({'|'.join(EDGES)})")
_OUTERMOST = re.compile(rf"the ({'|'.join(EDGES)})(?:most)? (.+)")


def denotation(text, blocks):
    """The indices of the blocks that a description is true of. An unknown word is true of none."""
    if found := _RELATED.fullmatch(text):
        relation, landmarks = DIRECTIONS[found[2]], denotation(found[3], blocks)
        return {
            index
            for index in denotation(found[1], blocks)
            if any(is_true(relation, blocks[index], blocks[other]) for other in landmarks)
        }
    if found := _COUNTED.fullmatch(text):
        return _counted(denotation(found[2], blocks), blocks, found[3], ORDINALS.index(found[1]))
    if found := _OUTERMOST.fullmatch(text):
        return _counted(denotation(found[2], blocks), blocks, found[1], 0)
    words = {SYNONYMS.get(word) for word in text.split() if word not in IDLE}
    return {index for index, block in enumerate(blocks) if words <= set(block.words)}


def _counted(members, blocks, edge, place):
    axis, sign = EDGES[edge]
    return set(sorted(members, key=lambda i: sign * blocks[i].position[axis])[place : place + 1])
