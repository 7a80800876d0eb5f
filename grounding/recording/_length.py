"""Refusing an utterance that the listener would refuse, while its line is still known."""

from grounding._errors import InputError

_SURELY_SHORT = 300  # characters, in which no text has too many words


def check_length(text: str | None, language: str) -> None:
    if text is None or len(text) <= _SURELY_SHORT:
        return
    # Imported here, so that a worker that only perceives does not wait for the listener.
    from grounding.parsing import MOST_WORDS, Grammar

    if (count := len(Grammar.of(language).split(text))) > MOST_WORDS:
        raise InputError(
            f"{count} words and punctuation marks are over the limit of {MOST_WORDS}; "
            "split the text into several utterances"
        )
