"""The recent exchanges as clients see them, and which of them are about the present picture."""

from typing import Any

from grounding.live._state import REMEMBERED_TURNS, ConversationState, Step

Exchange = dict[str, Any]


class Transcript:
    """The last utterances, each with its answer and what has come of it since."""

    def __init__(self) -> None:
        self.exchanges: dict[str, Exchange] = {}
        self.current: str | None = None  # the last exchange, if it is about the present picture
        self.question: str | None = None  # the same, while it waits for a reply
        self._present: set[str] = set()  # the exchanges about this picture
        self._given: set[str] = set()  # those whose objects were given, and not perceived

    def add(self, exchange: Exchange, *, given: bool = False) -> None:
        id = exchange["id"]
        self.exchanges[id] = exchange
        self._present.add(id)
        if given:
            self._given.add(id)
        if len(self.exchanges) > REMEMBERED_TURNS:
            oldest = next(iter(self.exchanges))
            del self.exchanges[oldest]
            self._present.discard(oldest)
            self._given.discard(oldest)
        asks = exchange["kind"] == "request" and exchange["status"] == "ambiguous"
        self.current, self.question = id, id if asks else None

    def update(self, id: str, **changes: Any) -> Exchange:
        if id in self.exchanges:  # a new dict, since readers may hold the old one
            self.exchanges[id] = self.exchanges[id] | changes
        return self.exchanges.get(id, {})

    def follow(self, step: Step, conversation: ConversationState) -> None:
        """Show what an event, which the conversation has just applied, has changed."""
        id = step.utterance or ""
        if step.type == "reset":
            self.exchanges = {}
            self.leave_picture()
        elif step.type in ("correct", "undo", "redo"):
            lesson = conversation.lesson_of(id)
            outcome = conversation.outcome(id) or "undone"
            self.update(id, target=lesson and lesson.step.object, lesson=outcome)
            self.update(id, meant=lesson and lesson.step.meant)
            if lesson and self.question == id:
                self.question = None

    def leave_picture(self) -> None:
        self.current, self.question, self._present = None, None, set()

    def is_present(self, id: str) -> bool:
        return id in self._present

    def has_given_objects(self, id: str) -> bool:
        return id in self._given

    def with_key(self, key: str | None) -> Exchange | None:
        """The exchange that a client has already sent under this key."""
        return next((each for each in self.exchanges.values() if key and each["key"] == key), None)
