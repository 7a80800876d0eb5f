"""Does a recorded session lose an answered utterance, or store one twice?

    python -m benchmarks.durability [TRIALS]

A session on simulated tables is asked, taught, corrected, and told to undo and redo. It is killed
at a random moment and continued, and the client sends its unanswered utterance again under the same
key. Then writes are made to fail: by a limit on file size, which cuts them short, or at `fsync`.
Each session is a fork of this process, and is called without HTTP. Three recordings in four have
a frozen lexicon, so that the kills fall among the writes and not mostly within learning.
The peer is the same client without keys, whose retries of stored utterances would be duplicates.
"""

import errno
import logging
import multiprocessing
import os
import random
import resource
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from unittest import mock

from grounding import Recording
from grounding.live import Options, open_session, replay_as_run
from grounding.live._refusals import NotNow, NotStored
from grounding.live._requests import Circumstances, Correction
from tests.fakes.waiting import until
from tests.grounding.live.tables import LEFT, MIDDLE, RIGHT, TWINS, at, record_tables

TRIALS_PER_RECORDING = 5
LONGEST_LIFE = 2.0  # after a session's first new answer, in units of the time that this took


def utterance(session, rng, number):
    """The client's number for an utterance is its key, and its speaker."""
    target = at(rng.choice([LEFT, MIDDLE, RIGHT])) if number % 3 == 0 else None
    said = Circumstances(key=str(number), speaker=str(number), target=target)
    return lambda: session.say("the red dax", said)


def amendment(session, rng):
    target = at(rng.choice([LEFT, MIDDLE, RIGHT]))
    correction = Correction(utterance=session.standing.current or "u1", target=target)
    return rng.choice([lambda: session.correct(correction), session.undo, session.redo])


def converse(source, options, first, seed, client):
    rng = random.Random(seed)
    with open_session(str(source), options) as session:
        utterance(session, rng, first)()  # the retry
        client.send(first)
        for number in count(first + 1):
            utterance(session, rng, number)()
            client.send(number)
            with suppress(NotNow):
                amendment(session, rng)()


def audit(source, options, answered):
    """Compare the utterances' lines with what was answered, and with what the events say."""
    with open_session(str(source), options) as session:
        exchanges = {each["id"]: each for each in session.standing.exchanges}
    recording = Recording.open(options.record)
    stored = Counter(int(said.speaker) for said in recording.utterances)
    replayed = list(replay_as_run(recording))
    return {
        "answered": answered,
        "lost": len(set(range(answered)) - stored.keys()),
        "stored twice": sum(times > 1 for times in stored.values()),
        "stored with no answer": sum(each.answered is None for each in replayed),
        "answers that replay differently": sum(each.changed for each in replayed),
        "targets at odds with the events": sum(
            (said.target and recording.perceive(said.scene).object_at(said.target.point).id)
            != exchanges[said.id]["target"]
            for said in recording.utterances
            if said.id in exchanges
        ),
    }


def kills(source, options, rng):
    tally, answered, forks = Counter(), 0, multiprocessing.get_context("fork")
    for _ in range(TRIALS_PER_RECORDING):
        ours, theirs = forks.Pipe(duplex=False)
        child = forks.Process(
            target=converse, args=(source, options, answered, rng.random(), theirs)
        )
        child.start()
        theirs.close()
        ours.recv()
        began = time.monotonic()
        answered = ours.recv() + 1
        time.sleep(rng.uniform(0, LONGEST_LIFE) * (time.monotonic() - began))
        child.kill()
        child.join()
        assert child.exitcode < 0, "the session ended by itself"
        with suppress(EOFError):
            while True:
                answered = ours.recv() + 1
        recording = Recording.open(options.record)
        last, said = recording.events[-1], {each.id: each for each in recording.utterances}
        tally["kills"] += 1
        tally["between an answer's event and its line"] += bool(
            last.utterance and last.utterance not in said
        )
        tally["peer: retries that would be stored twice"] += len(said) > answered
    tally.update(audit(source, options, answered))
    return tally


@contextmanager
def failing_disk(folder, rng):
    if rng.random() < 0.5:
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        largest = max(path.stat().st_size for path in folder.glob("*.jsonl"))
        resource.setrlimit(resource.RLIMIT_FSIZE, (rng.randrange(largest + 500), limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    else:
        calls, failing, fsync = count(), rng.randrange(5), os.fsync

        def sync(descriptor):
            if next(calls) == failing:
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            fsync(descriptor)

        with mock.patch("os.fsync", sync):
            yield


def failures(source, options, rng):
    tally, answered, folder = Counter(), 0, options.record
    with open_session(str(source), options) as session:

        def everything():
            files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
            return files, session.standing

        until(lambda: any(each.type == "device" for each in session.journal.recording.events))
        while tally["refused writes"] < TRIALS_PER_RECORDING:
            speaks = not answered or rng.random() < 0.5
            request = utterance(session, rng, answered) if speaks else amendment(session, rng)
            before = everything()
            try:
                with suppress(NotNow), failing_disk(folder, rng):
                    request()
            except NotStored:
                tally["refused writes"] += 1
                tally["refusals that changed a byte or the state"] += everything() != before
                request()
            answered += speaks
    tally.update(audit(source, options, answered))
    return tally


def main(trials):
    logging.getLogger("grounding").setLevel(logging.ERROR)  # of lines that the kills cut off
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as temporary:
        source = record_tables(Path(temporary, "tables"), [TWINS])
        with open_session(str(source), Options(record=Path(temporary, "warm"))) as session:
            utterance(session, rng, 0)()
            session.learn()
        for trial in kills, failures:
            total = Counter()
            for number in range(trials // TRIALS_PER_RECORDING):
                folder = Path(temporary, f"{trial.__name__}{number}")
                total.update(trial(source, Options(record=folder, frozen=number % 4 > 0), rng))
            print(f"{trial.__name__}:")
            for name, figure in total.items():
                print(f"  {figure:5}  {name}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
