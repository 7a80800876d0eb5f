"""Who is speaking, and under what condition. A recording keeps both for the next start."""

from dataclasses import dataclass, replace
from typing import Self

from grounding.live._journal import Journal
from grounding.recording import Recording


@dataclass(frozen=True)
class StudySettings:
    speaker: str | None = None
    condition: str | None = None
    blank: bool = False

    @classmethod
    def last_in(cls, recording: Recording | None) -> Self:
        settings = cls()
        for event in recording.events if recording else ():
            if event.type == "study":
                more = event.model_extra or {}
                condition = more.get("condition")
                settings = cls(None, condition and str(condition), bool(more.get("blank")))
            elif event.type == "speaker":
                settings = replace(settings, speaker=event.speaker)
        return settings

    def store(self, journal: Journal) -> None:
        # Removing a speaker takes their event, and must not bring back the one before them.
        with journal.together():
            journal.event("study", condition=self.condition, blank=self.blank)
            if self.speaker is not None:
                journal.event("speaker", speaker=self.speaker)
