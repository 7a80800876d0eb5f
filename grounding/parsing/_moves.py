"""The features of a reading, and their weights before anything is learned, in log odds.

A feature is a move of the parser, or "move:prompt" where something in the sentence prompts it. The
prompts here are word classes and positions. Training changes these weights, and adds prompts that
are particular words, as in "swap:'above". A feature that is not listed has the weight 0.

For a word about one object:
  stay     it goes on with the phrase being read (the baseline)
  return   it goes back to the target
  aside    it opens a phrase about some other object
  shift    it opens a phrase about the real target; what came before was an aside
  second   it opens the second landmark of "between"
For a word that may be a relation:
  region   it is about the object alone ("on the left")
  link     it ties the phrase being read to a landmark that follows
  raise    it ties the target to a landmark that follows
  join     it adds to the relation just opened ("above and left of")
  swap     the landmark came first and the target follows
  invert   the target is the landmark of what follows ("above it is a ball")
  refer    its landmark was mentioned before ("left of that one")
  person   its landmark is the speaker or the listener
  skip     it is no relation here
"Preposition" prompts where no article precedes the word and its phrase follows: "left of the ball".
And for a direction, with a listener opposite:
  mirror   it is as the listener sees it
Two features come from the scene:
  coherence  the log odds that the reading's landmarks, or its asides, describe real objects
"""

from collections.abc import Mapping

DEFAULT_READING_WEIGHTS: Mapping[str, float] = {
    "coherence:landmarks": 0.8,
    "coherence:asides": 0.8,
    "return": -2.0,
    "return:copula": 3.5,
    "return:relative": -3.0,
    "return:stop": 4.5,
    "return:comma": 1.5,
    "return:and": 2.0,
    "return:but": 3.0,
    "return:pronoun": 1.0,
    "return:subject": 2.5,
    "return:region": 1.2,
    "return:clash": 1.0,
    "return:empty": -1.5,
    "aside": -4.0,
    "aside:clash": 2.0,
    "aside:article": 0.5,
    "aside:no article": -2.0,
    "aside:with": 1.0,
    "aside:other": 1.0,
    "aside:stop": 0.5,
    "aside:referred": 4.0,
    "shift": -3.0,
    "shift:clash": 1.5,
    "shift:referred": 5.5,
    "shift:copula": -1.5,
    "shift:with": -2.5,
    "second": 4.0,
    "region:linked phrase": -4.0,
    "region:linked pronoun": -4.0,
    "region:linked relation": -0.5,
    "region:preposition": -3.0,
    "region:place": 1.0,
    "region:most": 4.0,
    "region:ordinal": 3.0,
    "link:bare": -3.0,
    "link:linked bare": -1.5,
    "link:clause": -4.0,
    "link:linked clause": -1.5,
    "link:region": -3.0,
    "link:linked region": -1.5,
    "link:relation": -1.0,
    "link:pronoun": -3.0,
    "link:linked pronoun": -3.0,
    "link:unlinked": -3.0,
    "link:most unlinked": -4.0,
    "link:most of": -4.0,
    "link:attributive": -4.0,
    "raise": -1.2,
    "raise:and": 3.0,
    "raise:but": 3.0,
    "raise:stop": 4.5,
    "raise:subject": 3.0,
    "raise:comma": 1.5,
    "raise:relative": -1.0,
    "join": 2.0,
    "swap": -6.0,
    "swap:preposition": -3.0,
    "invert": -4.0,
    "invert:preposition": -6.0,
    "invert:pronoun": 4.0,
    "invert:linked pronoun": 4.0,
    "invert:linked clause": 3.0,
    "refer": 1.0,
    "person:guessed": -1.0,
    "person:me guessed": -1.0,
    "skip": -4.0,
    "skip:preposition": -3.0,
    "skip:in": -2.0,
    "skip:same": -2.0,
    "skip:exactly": 3.5,
    "skip:particle": 6.0,
    "mirror:your": 3.0,
    "mirror:my": -3.0,
    "mirror:bare": -0.7,
    "mirror:addressed": 0.7,
    "mirror:lengthways": -2.0,
}


def is_reading_feature(name: str) -> bool:
    move = name.partition(":")[0]
    return name in DEFAULT_READING_WEIGHTS or (move != "coherence" and move in _MOVES)


_MOVES = {name.partition(":")[0] for name in DEFAULT_READING_WEIGHTS}
