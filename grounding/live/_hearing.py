"""What a session does with sound."""

from dataclasses import dataclass
from typing import Literal

from grounding.lexicon import Lexicon
from grounding.live._refusals import NotNow
from grounding.speech import Transcriber, can_hear, hear, read_audio

Mode = Literal["transcribed", "spotted", "kept"]


@dataclass(frozen=True)
class Hearing:
    start: Lexicon
    transcriber: Transcriber | None
    recorded: bool

    @property
    def mode(self) -> Mode | None:
        if self.transcriber is not None:
            return "transcribed"
        if can_hear(self.start):
            return "spotted"
        return "kept" if self.recorded else None

    def words(self, sound: bytes, lexicon: Lexicon) -> str:
        if self.mode is None:
            raise NotNow(
                "sound needs --transcribe, a --lexicon that was learned from sound, or --record"
            )
        if self.mode == "kept":
            read_audio(sound)  # refuses what could not be learned from later
            return ""
        return hear(sound, lexicon, transcriber=self.transcriber)
