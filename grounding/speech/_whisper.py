"""Speech to text with Whisper, which is the `whisper` extra."""

import hashlib
import json
import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from grounding._errors import InputError, import_extra
from grounding._files import replacing
from grounding.speech._audio import RATE, Audio, Samples, has_speech, read_audio

DEFAULT_MODEL = "openai/whisper-base"

_FORMAT = 1
_WINDOW_SECONDS = 30  # what Whisper hears at once
# Twice a fast talker's; stops a model that repeats itself. Tokens would be no measure: a second
# of Telugu takes ten times as many as one of English.
_LETTERS_A_SECOND = 36
_START_TOKENS = 4  # which name the task and the language
_SHORTEST_HALF = RATE  # samples
_NO_SPEECH = 0.6  # probability of Whisper's own no-speech token; the threshold of its authors
_PROMPT_TOKENS = 160  # of 448; leaves room for 30 s of talk
_MOST_EXPECTED = 30  # words; each one more is a chance to mishear another as it

# A request is too short for Whisper to guess its topic, and "cube" comes out as "queue". So it is
# told that this was said just before, which does not stop it from hearing other words. It copies
# the style as well: after a list of words it would put a comma between any two.
_EARLIER_TALK = {
    "en": "Point to the orange ball next to the purple cylinder. Is the small blue block above the "
    "green cone or below it? Pick up the large red sphere. Put the yellow cube on the left of the "
    "white rectangle and the black one on the right."
}


def transcript_path(audio: str | os.PathLike[str]) -> Path:
    """Where the transcript of an audio file is stored."""
    return Path(f"{os.fspath(audio)}.transcript.json")


class Transcriber:
    """Whisper, by its name on Hugging Face or from a folder, loaded when it is first needed.

    `language` is a code such as "en" or "de-AT", or "und" to let Whisper detect it.
    """

    def __init__(self, model: str | os.PathLike[str] = DEFAULT_MODEL, language: str = "en"):
        self.model = os.fspath(model)
        self.language = language.replace("_", "-").split("-")[0].lower()
        self._lock = threading.RLock()
        self._processor: Any = None
        self._network: Any = None

    def load(self) -> None:
        """Load the model ahead of the first utterance."""
        with self._lock:
            if self._network is not None:
                return
            import_extra("torch", "whisper")
            transformers = import_extra("transformers", "whisper")
            transformers.logging.set_verbosity_error()
            try:
                self._processor = transformers.WhisperProcessor.from_pretrained(self.model)
                network = transformers.WhisperForConditionalGeneration.from_pretrained(self.model)
            except (OSError, ValueError) as error:
                cause = str(error).splitlines()[0]
                raise InputError(f"{self.model}: cannot be loaded as Whisper: {cause}") from error
            spoken = getattr(network.generation_config, "lang_to_id", None) or {"<|en|>"}
            if self.language != "und" and f"<|{self.language}|>" not in spoken:
                raise InputError(f'{self.model}: does not know the language "{self.language}"')
            self._network = network.float()

    def transcribe(self, audio: Audio, expected: Sequence[str] = ()) -> str:
        """The words spoken, or "" for silence. A file's transcript is stored beside it.

        `expected` are words to favour where the sound is unclear, the most important first.
        """
        samples = read_audio(audio)
        if not has_speech(samples, RATE):
            return ""
        if isinstance(audio, bytes):
            return self._recognize(samples, expected)
        source = {
            "format": _FORMAT,
            "sha256": hashlib.sha256(Path(audio).read_bytes()).hexdigest(),
            "model": self.model,
            "language": self.language,
        }
        stored = _read_transcript(transcript_path(audio))
        is_corrected = stored.get("text") != stored.get("heard")
        if source.items() <= stored.items() or (
            is_corrected and stored.get("sha256") == source["sha256"]
        ):
            return stored["text"]
        text = self._recognize(samples, expected)
        if transcript_path(audio).is_symlink():  # it could lead out of the recording
            return text
        # A read-only recording is transcribed again the next time.
        with suppress(InputError), replacing(transcript_path(audio)) as draft:
            stored = {**source, "heard": text, "text": text}
            content = json.dumps(stored, ensure_ascii=False, indent=1)
            draft.write_text(content + "\n", encoding="utf-8")
        return text

    def _recognize(self, samples: Samples, expected: Sequence[str]) -> str:
        listed = " ".join(expected[:_MOST_EXPECTED]) + "." * bool(expected)
        prompt = f"{listed} {_EARLIER_TALK.get(self.language, '')}".strip()
        with self._lock:
            self.load()
            texts = [self._recognize_window(window, prompt) for window in _windows(samples)]
        return " ".join(filter(None, texts))

    def _recognize_window(self, samples: Samples, prompt: str) -> str:
        import torch
        from transformers import StoppingCriteriaList

        network, settings = self._network, self._network.generation_config
        options: dict[str, Any] = {}
        if getattr(settings, "is_multilingual", False):
            language = None if self.language == "und" else self.language
            options = {"task": "transcribe", "language": language}
        if prompt:
            options["prompt_ids"] = self._processor.get_prompt_ids(prompt, "pt")[:_PROMPT_TOKENS]
        given = len(options.get("prompt_ids", ())) + _START_TOKENS
        room = network.config.max_target_positions - given
        most_letters = _LETTERS_A_SECOND * (2 + len(samples) / RATE)

        def is_too_long(tokens: Any, _scores: Any, **_: Any) -> Any:
            letters = len(self._processor.tokenizer.decode(tokens[0, given:]))
            return torch.tensor([letters > most_letters])

        features = self._processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
        with torch.inference_mode():
            encoded = network.get_encoder()(features)
            # Asked without the prompt, which would make silence look like more of the same.
            start = torch.tensor([[settings.decoder_start_token_id]])
            first = network(encoder_outputs=encoded, decoder_input_ids=start).logits[0, 0]
            if first.softmax(0)[settings.no_timestamps_token_id - 1] > _NO_SPEECH:
                return ""
            tokens = network.generate(
                encoder_outputs=encoded,
                max_new_tokens=room,
                stopping_criteria=StoppingCriteriaList([is_too_long]),
                **options,
            )
        if tokens.shape[1] >= room - 1 and len(samples) >= 2 * _SHORTEST_HALF:
            cut = _quietest(samples, len(samples) // 3, len(samples) * 2 // 3)
            halves = (self._recognize_window(part, prompt) for part in np.split(samples, [cut]))
            return " ".join(filter(None, halves))
        text = self._processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()
        return text if any(map(str.isalnum, text)) else ""


def _windows(samples: Samples) -> list[Samples]:
    """Cut long sound into pieces that Whisper can take, each at a quiet moment near its end."""
    longest = _WINDOW_SECONDS * RATE
    if len(samples) <= longest:
        return [samples]
    cut = _quietest(samples, longest * 2 // 3, longest)
    return [part for part in (samples[:cut], *_windows(samples[cut:])) if has_speech(part, RATE)]


def _quietest(samples: Samples, earliest: int, latest: int) -> int:
    step = RATE // 10
    stretches = samples[earliest : latest - (latest - earliest) % step].reshape(-1, step)
    return earliest + int(stretches.var(axis=1).argmin()) * step + step // 2


def _read_transcript(path: Path) -> dict[str, Any]:
    """People correct transcripts, so one that cannot be read is never overwritten."""
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path}: is not JSON in UTF-8 ({error}); mend or delete it") from error
    if isinstance(stored, dict) and (found := stored.get("format", _FORMAT)) != _FORMAT:
        raise InputError(
            f"{path}: has format {json.dumps(found)}, not {_FORMAT}; "
            "mend it, or upgrade lux-grounding"
        )
    if not isinstance(stored, dict) or not isinstance(stored.get("text"), str):
        raise InputError(f'{path}: has no "text"; mend or delete it')
    return stored
