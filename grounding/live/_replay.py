"""Running a recorded session again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field, ValidationError

from grounding._errors import InputError
from grounding._example import Example
from grounding.lexicon import Lexicon
from grounding.listener import Resolution
from grounding.live._state import ConversationState, Step, Turn
from grounding.live._transcript import Exchange, Transcript
from grounding.recording import Event, Recording, Utterance


class _Stored(Step, frozen=True):
    """What replay reads of an event besides."""

    lexicon: str | None = None
    seed: int = 0
    heard: str | None = None
    status: str | None = None
    ranking: list[dict[str, Any]] = Field(default_factory=list)
    explanation: dict[str, Any] = Field(default_factory=dict)
    key: str | None = None
    latency_ms: float | None = None
    frame_age_ms: float | None = None
    stale: bool = False
    kept: bool = False

    @property
    def answer(self) -> dict[str, Any]:
        """As it was given. Where no steps are stored, `ok` meant to pick the first-ranked."""
        first = [each.get("id") for each in self.ranking[:1] if self.status == "ok"]
        steps = [{"action": "pick", "object": id_, "destination": None} for id_ in first]
        implied = {"referents": first, "destination": None, "steps": steps, "reason": None}
        stored = {key: self.explanation.get(key, value) for key, value in implied.items()}
        return {"status": self.status, "ranking": self.ranking, **stored}


@dataclass(frozen=True)
class Replayed:
    """One utterance, with the answer that it gets and the one that it got."""

    utterance: Utterance
    scene_id: str
    text: str
    resolution: Resolution
    answered: dict[str, Any] | None  # None if the session ended before it could answer

    @property
    def differs(self) -> tuple[str, ...]:
        """The keys in which the answer is not what it was. Of the ranking, the first counts."""
        if self.answered is None:
            return ()
        then, now = _gist(self.answered), _gist(self.resolution.to_dict())
        return tuple(key for key in then if then[key] != now[key])

    @property
    def changed(self) -> bool:
        return bool(self.differs)


def _gist(answer: dict[str, Any]) -> dict[str, Any]:
    """What a robot would do differently. Only for `ok` does that go beyond the first-ranked."""

    def place(destination: dict[str, Any] | None) -> Any:
        return destination and (destination["object"], destination["point"])

    is_ok = answer["status"] == "ok"
    return {
        "status": answer["status"],
        "ranking": [each.get("id") for each in answer["ranking"][:1]],
        "referents": answer["referents"] if is_ok else [],
        "destination": place(answer["destination"]) if is_ok else None,
        "steps": [(s["action"], s["object"], place(s["destination"])) for s in answer["steps"]],
    }


def is_live(recording: Recording) -> bool:
    """Whether a live session wrote this recording, or added to it."""
    return any(event.type == "start" and "lexicon" in event.to_dict() for event in recording.events)


def replay_as_run(recording: Recording, lexicon: Lexicon | None = None) -> Iterator[Replayed]:
    """Answer each utterance in order, with all that was taught, undone and reset in between.

    `lexicon` takes the place of the one that the session started with.
    """
    for conversation, said, event in _walk(recording, lexicon):
        if said is None:
            continue
        turn = _turn(recording, said, event, lexicon)
        conversation.recall(event.tested if event else None)
        resolution = conversation.answer(turn.example, turn.reply_to)
        conversation.note(turn, resolution)
        answered = None if event is None else event.answer
        yield Replayed(said, said.scene, turn.example.text, resolution, answered)


def restore(recording: Recording) -> tuple[ConversationState, Transcript] | None:
    """The conversation as the recording's last session left it, if it has had one."""
    if not is_live(recording):
        return None
    transcript, actions = Transcript(), _first_actions(recording)

    def follow(conversation: ConversationState, event: _Stored) -> None:
        nonlocal transcript
        if event.type == "start":
            transcript = Transcript()
        elif event.type == "answer" and (id := event.utterance):
            kept = transcript.exchanges[id]["lesson"]
            transcript.update(id, lesson=kept or conversation.outcome(id))
        transcript.follow(event, conversation)

    for conversation, said, event in _walk(recording, None, follow):
        if said is not None and event is not None:
            turn = _turn(recording, said, event, None)
            is_reply = event.explanation.get("is_reply", True)
            conversation.note(turn if is_reply else replace(turn, reply_to=None), None)
            extra = {"action": actions.get(turn.id), "lesson": "kept" if event.kept else None}
            transcript.add(_exchange(said, turn.example.text, event) | extra)
    transcript.leave_picture()
    return conversation, transcript


def _exchange(said: Utterance, text: str, event: _Stored) -> Exchange:
    """The answer as it was sent. Earlier releases stored no explanation."""
    return {
        **Resolution("none", []).to_dict(explain=True),
        **event.explanation,
        **event.answer,
        **event.model_dump(include={"kind", "key"}),
        **event.model_dump(include={"latency_ms", "frame_age_ms", "stale"}),
        **said.model_dump(include={"id", "scene", "reply_to", "speaker", "condition"}),
        **{"text": text, "target": event.object},
    }


def _first_actions(recording: Recording) -> dict[str | None, dict[str, Any]]:
    """What the robot first made of each request."""
    return {
        event.utterance: {key: value for key, value in fields.items() if key != "kind"}
        for event in reversed(recording.events)
        if event.type == "robot" and (fields := event.model_extra or {}).get("kind") == "action"
    }


def _walk(
    recording: Recording,
    lexicon: Lexicon | None,
    applied: Callable[[ConversationState, _Stored], None] = lambda *_: None,
) -> Iterator[tuple[ConversationState, Utterance | None, _Stored | None]]:
    """Each utterance with its answer's event, just before that is applied; last, the end state."""
    events = [_read(recording, event) for event in recording.events]
    utterances = list(recording.utterances)
    places = {said.id: index for index, said in enumerate(utterances) if said.id}

    def begin(start: _Stored) -> ConversationState:
        if lexicon is None and start.lexicon is not None:
            return ConversationState(Lexicon.load(recording.file(start.lexicon)), seed=start.seed)
        return ConversationState(lexicon or Lexicon.builtin(), seed=start.seed)

    first = next((event for event in events if event.type == "start"), _Stored())
    conversation, done = begin(first), 0
    for event in events:
        if event.type == "start" and event is not first:
            conversation = begin(event)
        elif event.type == "answer":
            place = places.get(event.utterance or "", -1)
            if place < done:
                continue  # its utterance was taken out by hand, or a kill came before it was stored
            yield from ((conversation, said, None) for said in utterances[done:place])
            yield conversation, utterances[place], event
            done = place + 1
        conversation.apply(event)
        applied(conversation, event)
    yield from ((conversation, said, None) for said in utterances[done:])
    yield conversation, None, None


def _read(recording: Recording, event: Event) -> _Stored:
    try:
        return _Stored.read(event.to_dict())
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f'{recording.path / "events.jsonl"}: the "{event.type}" event at time {event.time}: '
            f"{problem['loc'][0]}: {problem['msg']}"
        ) from None


def _turn(
    recording: Recording, said: Utterance, event: _Stored | None, lexicon: Lexicon | None
) -> Turn:
    text = (said.original or {}).get("text", said.text)  # as it was before anyone edited it
    if text is None and said.audio and lexicon is not None and lexicon.sounds is not None:
        from grounding.speech import hear

        text = hear(recording.file(said.audio), lexicon)  # it numbers its sounds in its own way
    if text is None and event is not None:
        text = event.heard
    example = Example(
        scene_id=said.scene,
        scene=recording.seen(said.scene),
        text=text or "",
        speaker=said.speaker,
        listener=recording.listener,
    )
    return Turn(said.id or "", example, said.reply_to)
