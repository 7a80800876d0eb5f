"""The demonstration: the whole loop on the simulated experiment."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PIL import Image

from grounding._example import Example
from grounding._files import replacing
from grounding.evaluation._corpus import Corpus, Training
from grounding.evaluation._evaluation import Evaluation
from grounding.evaluation._folds import Folds
from grounding.evaluation._outcomes import Progress, score
from grounding.lexicon import Lexicon, learn_examples
from grounding.simulation import REQUEST_KINDS, lessons, requests, to_examples

LESSONS, REMARKS = 120, 4  # the paper has 120 arrangements
REQUESTS = 30  # of each kind


class Demo:
    """Lessons with no targets, then requests about scenes that were never seen."""

    def __init__(self, seed: int = 0) -> None:
        learn = partial(learn_examples, targets=False, from_scratch=True, seed=seed)
        self._training = Training(learn, "en", targets=False, from_scratch=True, seed=seed)
        self._lessons = lessons(LESSONS, REMARKS, seed=seed)
        self._requests = [e for kind in REQUEST_KINDS for e in requests(REQUESTS, kind, seed=seed)]
        self._episodes = {episode.id: episode for episode in self._lessons + self._requests}

    @property
    def introduction(self) -> str:
        remarks = "".join(f'  "{episode.sayings[0].text}"\n' for episode in self._lessons[:3])
        return (
            f"\nThe robot saw {LESSONS} simulated tables of blocks, and heard "
            f"{LESSONS * REMARKS} remarks such as\n{remarks}"
            "It knew no word, and nobody pointed. This is what it found each word to be about:"
        )

    def perceive(self, progress: Progress) -> Corpus:
        """Render and perceive every scene. The lessons' targets are for the baseline alone."""
        examples: list[Example] = []
        truth = {}
        for done, episode in enumerate(self._episodes.values(), 1):
            examples += to_examples([episode])
            truth[episode.id] = episode.view().truth()
            progress(done, len(self._episodes))
        return Corpus(
            title="The 32-block experiment",
            examples=examples,
            image=lambda scene_id: self._episodes[scene_id].view().rgb,
            truth=truth,
            simulated=True,
        )

    def learn(self, corpus: Corpus) -> Lexicon:
        return self._training(corpus.examples[: LESSONS * REMARKS])

    def evaluate(self, corpus: Corpus, lexicon: Lexicon) -> Evaluation:
        unseen = Folds("scene", (tuple(episode.id for episode in self._requests),))
        outcomes = score(lexicon, corpus.examples, unseen.held_out(corpus.examples)[0], fold=0)
        name = "Learned from scratch, with no targets"
        settings = {"lessons": LESSONS, "remarks": REMARKS}
        return Evaluation(corpus, name, outcomes, self._training, lexicon, unseen, settings)

    def blocks_at(self, example: Example, index: int | None) -> Sequence[str]:
        """The true words for a perceived object."""
        thing = None if index is None else example.scene.objects[index]
        blocks = self._episodes[example.scene_id].blocks
        found = (b.words for b in blocks if thing and example.scene.object_at(b.position) is thing)
        return next(found, ())

    def save_scene(self, path: Path) -> str:
        """Write a picture to try `grounding resolve` on, and return a request that fits it."""
        episode = next(each for each in self._requests if each.kind == "relational")
        with replacing(path) as draft:
            Image.fromarray(episode.view().rgb).save(draft)
        # Verbs are said only in requests, so the lexicon has not met them.
        text = episode.sayings[0].text.removesuffix(" please")
        return text[text.index("the ") :]
