"""The CPU time and memory of `grounding learn`, start-up included.

python -m benchmarks.learning [--peer CHECKOUT]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks._corpora import DATA
from benchmarks._talk import crowded
from grounding import Recording

HERE = Path(__file__).parents[1]
IMPORT_TIMER = (
    "import time, grounding.lexicon; start = time.process_time(); import scipy.stats; "
    "print(f'importing scipy.stats would add {time.process_time() - start:.2f} s')"
)


def learning(checkout, recording, folder):
    """Seconds of CPU, and megabytes at the peak."""
    command = [sys.executable, "-m", "grounding", "learn", recording, "-o", folder / "learned.json"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(
        command, cwd=checkout, env=os.environ | {"PYTHONPATH": str(checkout)}, **quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"`grounding learn {recording}` failed in {checkout}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def write_crowd(folder):
    with Recording.create(folder, language="und").writer(durable=False) as writer:
        stored = {}
        for each in crowded(np.random.default_rng(0)):
            if each.scene_id not in stored:
                stored[each.scene_id] = writer.add_scene(objects=each.scene)
            pointed = {"target": each.target, "landmark": each.landmark}
            ids = {role: {"object": str(at)} for role, at in pointed.items() if at is not None}
            writer.add_utterance(stored[each.scene_id], each.text, **ids)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="another version's checkout, to run beside this")
    peer = parser.parse_args().peer
    subprocess.run([sys.executable, "-c", IMPORT_TIMER], check=True)
    with tempfile.TemporaryDirectory() as name:
        folder, pentomino = Path(name), (DATA / "pentomino").resolve()
        write_crowd(folder / "crowd")
        seconds, megabytes = learning(HERE, folder / "crowd", folder)
        print(f"12 scenes of 1,000 objects, 240 utterances: {seconds:.1f} s, {megabytes:.0f} MB")
        seconds, _ = learning(HERE, pentomino, folder)
        print(f"pentomino: {seconds:.1f} s", flush=True)
        if peer:
            theirs, _ = learning(peer.resolve(), pentomino, folder)
            print(f"the peer: {theirs:.1f} s, {theirs / seconds:.1f} times as long")


if __name__ == "__main__":
    main()
