"""Writing a run of the experiment as a recording."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

from grounding.recording import Recording
from grounding.recording._storage import new_folder
from grounding.simulation._blocks import GROUPS_OF_WORD
from grounding.simulation._episodes import Episode
from grounding.simulation._speakers import ENGLISH, Language

JPEG_QUALITY = 85  # about what a webcam delivers


def write_recording(
    path: Path,
    episodes: Sequence[Episode],
    language: Language = ENGLISH,
    progress: Callable[[int, int], None] | None = None,
) -> Recording:
    """Write a new recording, marked as simulated. Requests have targets, and lessons have none."""
    meanings = {language.say(word): word for word in GROUPS_OF_WORD}
    glossary: dict[str, Any] = {"glossary": meanings} if language.replacements else {}
    with new_folder(path) as draft, TemporaryDirectory() as scratch:
        frame = Path(scratch, "frame.jpg")
        recording = Recording.create(
            draft, title="Simulated blocks", language=language.code, simulated=True, **glossary
        )
        with recording.writer(durable=False) as writer:
            for done, episode in enumerate(episodes, 1):
                view = episode.view()
                Image.fromarray(view.rgb).save(frame, quality=JPEG_QUALITY, optimize=True)
                writer.add_scene(frame, id=episode.id, truth=view.truth())
                for utterance in episode.utterances(targets=episode.kind != "lesson"):
                    writer.add_utterance(**utterance.to_dict())
                if progress:
                    progress(done, len(episodes))
    return Recording.open(path)
