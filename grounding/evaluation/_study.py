"""Scoring a live session, in which people both taught and asked."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import TYPE_CHECKING

from grounding._example import Example
from grounding.evaluation._corpus import Corpus, Training
from grounding.evaluation._evaluation import Evaluation
from grounding.evaluation._outcomes import Outcome, Progress, Statement, is_scored, meaning_of

if TYPE_CHECKING:
    from grounding.live import Replayed
    from grounding.recording import Recording

AS_ANSWERED = "As answered in the session"


def with_statements_marked(corpus: Corpus, recording: Recording) -> Corpus:
    """The corpus with what was said to teach as `Statement`s, which are never scored."""
    answers = (event.to_dict() for event in recording.events if event.type == "answer")
    taught = {each.get("utterance") for each in answers if each.get("kind") == "statement"} - {None}
    examples = [
        Statement(**{field.name: getattr(example, field.name) for field in fields(example)})
        if example.utterance and example.utterance.id in taught
        else example
        for example in corpus.examples
    ]
    return replace(corpus, examples=examples)


def evaluate_session(
    corpus: Corpus, recording: Recording, training: Training, progress: Progress | None = None
) -> Evaluation:
    """Score the answers that the session gave, with the words that it had been taught by then."""
    from grounding.live import replay_as_run

    turns, examples = [], []
    for example, turn in zip(corpus.examples, replay_as_run(recording), strict=True):
        turns.append(turn)
        examples.append(_as_it_was(example, turn, recording))
        if progress:
            progress(len(turns), len(corpus.examples))
    corpus = replace(corpus, examples=examples).without_clips()
    outcomes = [
        _outcome(index, example, turn)
        for index, (example, turn) in enumerate(zip(corpus.examples, turns, strict=True))
        if is_scored(example)
    ]
    return Evaluation(corpus, AS_ANSWERED, outcomes, training)


def _as_it_was(example: Example, turn: Replayed, recording: Recording) -> Example:
    """With the text and the objects of the session, and the target as it is marked today."""
    scene, said = recording.seen(example.scene_id), turn.utterance
    return replace(example, scene=scene, text=turn.text, **said.meant_in(scene))


def _outcome(index: int, example: Example, turn: Replayed) -> Outcome:
    """The stored answer counts. The replay adds its reading, and stands in where none is stored."""
    answer = turn.answered or turn.resolution.to_dict()
    best = answer["ranking"][0] if answer["ranking"] else {}
    ids = [thing.id for thing in example.scene.objects]
    referents = answer["referents"] or [each.get("id") for each in answer["ranking"][:1]]
    place = answer["destination"] or {}
    return Outcome(
        index=index,
        example=example,
        chosen=ids.index(best["id"]) if best.get("id") in ids else None,
        probability=float(best.get("probability") or 0),
        status=str(answer["status"]),
        unknown=tuple(turn.resolution.unknown),
        reading=turn.resolution.reading,
        **meaning_of(example.scene, referents, place.get("point"), place.get("object")),
    )
