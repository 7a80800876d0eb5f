"""Removing one utterance, so that no reply or event is left naming it."""

from contextlib import ExitStack, suppress

from grounding._errors import InputError
from grounding._files import replacing
from grounding.recording import _storage
from grounding.recording._contents import EVENTS, UTTERANCES, Contents
from grounding.recording._inventory import TRANSCRIPT_SUFFIX
from grounding.recording._lines import encode, numbered_lines
from grounding.recording._records import Utterance


def remove_utterance(contents: Contents, index: int) -> Utterance:
    """Remove it and return it. The caller holds the lock."""
    gone = contents.utterances[index]
    utterances = {contents.utterance_lines[index]: b""}
    events = {}
    if gone.id is not None:
        events = {line: b"" for line, event in contents.events() if event.utterance == gone.id}
        for line, said in zip(contents.utterance_lines, contents.utterances, strict=True):
            if said.reply_to == gone.id and said is not gone:
                reply = said.model_copy(update={"reply_to": gone.reply_to})
                utterances[line] = encode(reply.to_dict())
    try:
        # Both drafts are written before either is swapped in, so a full disk changes nothing.
        # The utterances go in first: events that a kill leaves behind are passed over.
        with ExitStack() as drafts:
            for name, edits in (EVENTS, events), (UTTERANCES, utterances):
                if edits:
                    path = contents.place(name)
                    with drafts.enter_context(replacing(path)).open("wb") as draft:
                        draft.writelines(edits.get(n, raw) for n, raw in numbered_lines(path))
    finally:
        contents.read()
    if gone.audio and gone.audio not in contents.names():
        for name in gone.audio, gone.audio + TRANSCRIPT_SUFFIX:
            with suppress(InputError, OSError):  # a file that no line names does no harm
                contents.file(name).unlink()
    _storage.sync_folder(contents.folder)
    return gone
