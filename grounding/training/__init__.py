"""Finding which sensor group each word is about, and what it means there."""

from grounding.learning._learn import learn, learn_examples, learner_for
from grounding.learning._learner import Learner

__all__ = ["Learner", "learn", "learn_examples", "learner_for"]
